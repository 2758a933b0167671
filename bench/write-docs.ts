// `npm run bench:docs`: measures everything, and writes docs/performance.md, its chart and the README's figures.
import { readFileSync, writeFileSync } from 'node:fs';
import { cpus, machine, type } from 'node:os';
import { FULL_EFFORT } from './harness/measure.js';
import type { CaseResult } from './harness/run.js';
import { openBrowserHost } from './hosts/browser.js';
import type { Host } from './hosts/host.js';
import { nodeHost } from './hosts/node.js';
import { chartOf } from './report/chart.js';
import { caseSection, markdownTable, shortfalls, summaryTable } from './report/markdown.js';
import { startupRows } from './report/startup.js';
import { cases } from './suites/index.js';

const HEADLINES: Record<string, string> = {
  'lpvec3/encode-f64': 'Encode LpVec3',
  'lpvec3/decode-f64': 'Decode LpVec3',
  'packets/read-velocities-64k': 'Read a velocity stream',
  'packets/write-velocities': 'Write velocity packets',
  'points/mix': 'Sample a real mix of curves',
  'points/rotation-tracks': 'Sample rotation tracks',
  'beatmap/frame-10k': 'A frame of 10,000 objects',
  'voxel/chunk-build': 'Build a chunk with its mips',
  'voxel/rays': 'Cast rays in WASM',
};

async function runAll(host: Host, names: string[], sweep: boolean): Promise<CaseResult[]> {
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
  return results;
}

function versionsIn(folder: string, packages: string[]): string[] {
  const versionOf = (name: string) => JSON.parse(readFileSync(`${folder}/${name}/package.json`, 'utf8')).version;
  return packages.map((name) => `${name} ${versionOf(name)}`);
}

const versions = [
  ...versionsIn('node_modules', ['assemblyscript', 'tinybench', 'webgpu']),
  ...versionsIn('bench/node_modules', ['minecraft-protocol', 'three', 'fast-voxel-raycast']),
];
const results = await runAll(
  nodeHost,
  cases.map(({ name }) => name),
  true,
);
const browserHost = await openBrowserHost();
const browserResults = await runAll(browserHost, Object.keys(HEADLINES), false);
const computer = `${cpus()[0].model}, ${cpus().length} cores, ${type()} ${machine()}`;

const fields: Record<string, string> = {
  machine: `${computer}, ${nodeHost.runtime}`,
  versions: versions.join(', '),
  rounds: String(FULL_EFFORT.rounds),
  summary: summaryTable(results),
  shortfalls: shortfalls(results),
  startup: markdownTable(await startupRows()),
  browser: browserHost.runtime,
  browserSummary: summaryTable(browserResults),
  cases: results.map(caseSection).join('\n\n'),
};
const template = readFileSync('bench/report/performance.template.md', 'utf8');
writeFileSync(
  'docs/performance.md',
  template.replace(/\{\{(\w+)\}\}/g, (_, field) => fields[field]),
);
writeFileSync('docs/images/performance.svg', chartOf(results));

const headlines = summaryTable(
  results.filter(({ name }) => name in HEADLINES),
  (name) => HEADLINES[name],
);
const figures = `<!-- figures -->\n${headlines}\n\nOne core of: ${computer}, Node ${process.versions.node}.\n<!-- /figures -->`;
writeFileSync('README.md', readFileSync('README.md', 'utf8').replace(/<!-- figures -->.*<!-- \/figures -->/s, figures));
