import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { Argument, program } from 'commander';
import { integerParser, parsePositive } from '../../bindings/cli/flags.js';
import { inputAt } from './inputs.js';

const HANG_SECONDS = 30;
/** An input that needs more than this should have been refused. */
const HEAP_CAP = '--max-old-space-size=512';
const FOLDER = 'out/fuzz';

const allNames = readdirSync(new URL('targets', import.meta.url)).map((file) => file.replace(/\.ts$/, ''));
program
  .name('npm run fuzz --')
  .addArgument(new Argument('[target...]', 'the parsers to fuzz; all by default').choices(allNames))
  .option('--seconds <n>', 'time for each target', parsePositive, 5)
  .option('--seed <n>', 'picks the inputs', integerParser(0, 2 ** 31), 1)
  .parse();
const { seconds, seed } = program.opts();

async function saveInput(name: string, index: number) {
  const { default: target } = await import(`./targets/${name}.js`);
  const path = `${FOLDER}/${name}-${seed}-${index}.bin`;
  writeFileSync(path, inputAt(target.format, await target.seeds(), seed, index));
  return path;
}

async function fuzz(name: string) {
  const progressPath = `${FOLDER}/${name}-${seed}.progress`;
  writeFileSync(progressPath, '');
  const readProgress = () => readFileSync(progressPath, 'utf8');
  const child = fork(new URL('child.ts', import.meta.url), [JSON.stringify({ name, seed, seconds, progressPath })], {
    execArgv: [...process.execArgv, HEAP_CAP],
  });
  let lastProgress: string;
  const watchdog = setInterval(() => {
    if (readProgress() === lastProgress) child.kill('SIGKILL');
    lastProgress = readProgress();
  }, HANG_SECONDS * 1000);
  const [status] = await once(child, 'exit');
  clearInterval(watchdog);
  if (status === 0) return;
  const place = readProgress() === '' ? 'its seeds' : await saveInput(name, Number(readProgress()));
  console.error(`${name}: ${child.killed ? 'hung' : 'failed'} on ${place}`);
  process.exitCode = 1;
}

mkdirSync(FOLDER, { recursive: true });
for (const name of program.args.length > 0 ? program.args : allNames) await fuzz(name);
