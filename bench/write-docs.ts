// `npm run bench:docs`: measures everything, and writes the two pages of figures, the chart and the README's table.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { cpus, machine, type } from 'node:os';
import { parseArgs } from 'node:util';
import { FULL_EFFORT, PROCESS_ROUNDS } from './harness/measure.js';
import type { CaseResult } from './harness/run.js';
import { openBrowserHost } from './hosts/browser.js';
import type { Host } from './hosts/host.js';
import { nodeHost } from './hosts/node.js';
import peers from './package.json' with { type: 'json' };
import { chartOf } from './report/chart.js';
import { HEADLINES } from './report/headlines.js';
import { lossRows } from './report/losses.js';
import { caseSection, markdownTable, summarySection } from './report/markdown.js';
import { startupRows } from './report/startup.js';
import { cases } from './suites/index.js';

const MEASURED_PATH = 'out/measured.json';

async function runAll(host: Host, names: string[], sweep: boolean) {
  const results: CaseResult[] = [];
  try {
    for (const name of names) {
      const result = await host.run({ name, effort: FULL_EFFORT, sweep });
      console.log(`${host.runtime}: ${name}${result ? '' : ' was skipped'}`);
      if (result) results.push(result);
    }
  } finally {
    await host.close?.();
  }
  return { runtime: host.runtime, results };
}

function versionsIn(folder: string, packages: string[]): string[] {
  const versionOf = (name: string) => JSON.parse(readFileSync(`${folder}/${name}/package.json`, 'utf8')).version;
  return packages.map((name) => `${name} ${versionOf(name)}`);
}

async function measureAll() {
  const versions = [
    ...versionsIn('node_modules', ['assemblyscript', 'tinybench', 'webgpu', 'three']),
    ...versionsIn(
      'bench/node_modules',
      Object.keys(peers.dependencies).filter((name) => !name.endsWith('-oldest')),
    ),
  ];
  const withTargets = cases.filter(
    ({ name, targets }) => targets?.js !== undefined || name in HEADLINES || name.startsWith('three/'),
  );
  return {
    versions,
    computer: `${cpus()[0].model}, ${cpus().length} cores, ${type()} ${machine()}`,
    node: await runAll(
      nodeHost,
      cases.map(({ name }) => name),
      true,
    ),
    browser: await runAll(
      await openBrowserHost(),
      withTargets.map(({ name }) => name),
      false,
    ),
    startup: await startupRows(),
  };
}

// --reword writes the pages again from the last measurement, after a change to the template or to a reason.
const { reword } = parseArgs({ options: { reword: { type: 'boolean' } } }).values;
if (!reword || !existsSync(MEASURED_PATH)) {
  mkdirSync('out', { recursive: true });
  writeFileSync(MEASURED_PATH, JSON.stringify(await measureAll()));
}
const measured: Awaited<ReturnType<typeof measureAll>> = JSON.parse(readFileSync(MEASURED_PATH, 'utf8'));
const { versions, computer, node, browser, startup } = measured;
const headlines = Object.keys(HEADLINES).flatMap((name) => node.results.filter((result) => result.name === name));

function lossTable(results: CaseResult[]): string {
  const rows = lossRows(results);
  return rows.length > 1 ? markdownTable(rows) : 'No rival was faster in any case.';
}

const fields: Record<string, string> = {
  machine: `${computer}, ${node.runtime}`,
  versions: versions.join(', '),
  rounds: String(FULL_EFFORT.rounds),
  processRounds: String(PROCESS_ROUNDS),
  losses: lossTable(node.results),
  headlineCommands: markdownTable([
    ['Job', 'Command'],
    ...headlines.map(({ name }) => [HEADLINES[name], `\`npm run bench -- ${name} --no-sweep\``]),
  ]),
  startup: markdownTable(startup),
  browser: browser.runtime,
  browserSummary: summarySection(browser.results),
  browserLosses: lossTable(browser.results),
  cases: node.results.map(caseSection).join('\n\n'),
};
for (const page of ['performance', 'benchmarks']) {
  const template = readFileSync(`bench/report/${page}.template.md`, 'utf8');
  writeFileSync(
    `docs/${page}.md`,
    template.replace(/\{\{(\w+)\}\}/g, (_, field) => fields[field]),
  );
}
writeFileSync('docs/images/performance.svg', chartOf(headlines, HEADLINES));

const table = summarySection(headlines, HEADLINES);
const figures = `<!-- figures -->\n${table}\n\nMeasured on: ${computer}, ${node.runtime}.\n<!-- /figures -->`;
writeFileSync('README.md', readFileSync('README.md', 'utf8').replace(/<!-- figures -->.*<!-- \/figures -->/s, figures));
