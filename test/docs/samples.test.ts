import { spawnSync } from 'node:child_process';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { findGpu, NO_ADAPTER_ADVICE } from '../../bindings/cli/webgpu/adapter.js';
import { CLI, ROOT, scratchFolder } from '../support/cli.js';
import { skipWithout } from '../support/gpu.js';
import { pages, readPage } from './pages.js';

const sampleModules = Object.values(import.meta.glob('../**/sample-files.ts', { eager: true }));
const files = Object.assign({}, ...(await Promise.all(sampleModules.map((module) => module.sampleFiles()))));
const importFlag = (path) => ['--import', pathToFileURL(join(ROOT, path)).href];

/** A user's project: the sample files, with the built package installed. */
function project() {
  const folder = scratchFolder({ 'package.json': '{ "type": "module" }' });
  const place = (name) => {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    return join(folder, name);
  };
  for (const [name, content] of Object.entries(files)) writeFileSync(place(name), content);
  symlinkSync(ROOT, place('node_modules/kinevox'), 'junction');
  for (const name of ['wgpu-matrix', 'fflate', 'fast-png', 'three', '@gltf-transform', '@webgpu', '@types']) {
    symlinkSync(join(ROOT, 'node_modules', name), place(`node_modules/${name}`), 'junction');
  }
  return folder;
}

function expectStatus(command, args, options, status = 0) {
  const result = spawnSync(command, args, { encoding: 'utf8', timeout: 100_000, ...options });
  expect(result.status, `${args.at(-1)}\n${result.stdout}${result.stderr}`).toBe(status);
}

async function runScript(code, context) {
  const needsGpu = code.includes('navigator.gpu');
  if (needsGpu && (await findGpu()) === undefined) return skipWithout(context, NO_ADAPTER_ADVICE);
  const cwd = project();
  const checked = code.replace(/^(\s*)(.+); \/\/ => (.+)$/gm, '$1expectSame($2, $3);');
  writeFileSync(join(cwd, 'sample.js'), `${checked}\nawait globalThis.finishGpu?.();`);
  const flags = [...(needsGpu ? importFlag('scripts/loader/register.js') : []), ...importFlag('test/docs/prelude.js')];
  const env = { ...process.env, SAMPLE_NEEDS_GPU: needsGpu ? '1' : '' };
  expectStatus(process.execPath, [...flags, 'sample.js'], { cwd, env });
}

function checkTypes(code) {
  const cwd = project();
  writeFileSync(join(cwd, 'sample.ts'), code);
  const flags = '--noEmit --strict --skipLibCheck --module nodenext --target es2022 --types node,@webgpu/types';
  expectStatus(process.execPath, [join(ROOT, 'node_modules/typescript/bin/tsc'), ...flags.split(' '), 'sample.ts'], {
    cwd,
  });
}

// Without -o, `view` serves until it is stopped; the viewer's own tests run it.
const commandsOf = (code) => code.split('\n').filter((line) => /^npx kinevox (?!view(?!.* -o ))/.test(line));

function runCommands(code) {
  const cwd = project();
  for (const line of commandsOf(code)) {
    const command = line.replaceAll('npx kinevox', `"${process.execPath}" "${CLI}"`);
    expectStatus('bash', ['-o', 'pipefail', '-c', command], { cwd }, line.endsWith('# exits 1') ? 1 : 0);
  }
}

// What the manual still shows has run already.
const released = readPage('test/api/release/programs.md');
released.blocks = released.blocks.filter(({ code }) => !pages.some(({ text }) => text.includes(`${code}\`\`\``)));

for (const { name, blocks } of [...pages, released]) {
  describe(name, () => {
    test('every block says its language', () => {
      const known = ['js', 'ts', 'sh', 'wgsl', 'json', 'text'];
      expect(blocks.filter(({ language }) => !known.includes(language)).map(({ line }) => line)).toEqual([]);
    });
    for (const { language, code, line } of blocks) {
      // These need the peers and a server, so test/interop/manual.test.ts runs them.
      if (/from '(minecraft-protocol|mineflayer)'/.test(code)) continue;
      if (language === 'js') test(`line ${line} runs`, (context) => runScript(code, context));
      if (language === 'ts') test(`line ${line} compiles`, () => checkTypes(code));
      if (language === 'sh' && commandsOf(code).length > 0) test(`line ${line} runs`, () => runCommands(code));
    }
  });
}
