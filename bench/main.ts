import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { table } from '../bindings/cli/io/text.js';
import { FULL_EFFORT } from './harness/measure.js';
import type { CaseResult } from './harness/run.js';
import { openBrowserHost } from './hosts/browser.js';
import { checkingHost, nodeHost } from './hosts/node.js';
import { lossRows, missRows } from './report/losses.js';
import { startupRows } from './report/startup.js';
import { caseText } from './report/terminal.js';
import { cases } from './suites/index.js';

const USAGE = `npm run bench -- [FILTER...] [flags]
  FILTER      run only the cases whose name holds one of these
  --check     check that the outputs agree, on smaller batches, and time nothing
  --no-sweep  leave out the tables of batch sizes
  --browser   run in Chromium
  --json      print the results as JSON
The cases: ${cases.map(({ name }) => name).join(', ')}, startup`;

const FLAG = { type: 'boolean' } as const;
const { values: flags, positionals: filters } = parseArgs({
  options: { check: FLAG, 'no-sweep': FLAG, browser: FLAG, json: FLAG, help: FLAG },
  allowPositionals: true,
});
const isChosen = (name: string) => filters.length === 0 || filters.some((text) => name.includes(text));
const chosen = cases.filter(({ name }) => isChosen(name));
if (flags.help || (chosen.length === 0 && !isChosen('startup'))) {
  console.log(USAGE);
  process.exit(flags.help ? 0 : 1);
}

const host = flags.browser ? await openBrowserHost() : flags.check ? checkingHost : nodeHost;
const results: CaseResult[] = [];
try {
  for (const { name } of chosen) {
    const result = await host.run({ name, effort: flags.check ? undefined : FULL_EFFORT, sweep: !flags['no-sweep'] });
    if (result === undefined) console.warn(`${name}: skipped; it needs KINEVOX_CORPUS, a peer or a GPU adapter\n`);
    else if (!flags.json)
      console.log(flags.check ? `${name}: the outputs agree. ${result.note ?? ''}` : caseText(result));
    if (result !== undefined) results.push(result);
  }
} finally {
  await host.close?.();
}
const startup = isChosen('startup') && !flags.check && !flags.browser ? await startupRows() : undefined;
if (flags.json) {
  console.log(JSON.stringify({ runtime: host.runtime, processor: cpus()[0].model, results, startup }, null, 2));
} else {
  if (startup) console.log(table(startup, ['left', 'right', 'right', 'right', 'right']));
  for (const [title, rows] of Object.entries({ Losses: lossRows(results), 'Missed targets': missRows(results) })) {
    if (rows.length > 1) console.log(`${title}\n${table(rows)}`);
  }
}
// A GPU device would keep the process alive.
process.stdout.write('', () => process.exit());
