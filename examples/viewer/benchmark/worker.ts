// Runs the project's own benchmark suites, without peers, off the page's thread.
import { QUICK_EFFORT } from '../../../bench/harness/measure.js';
import { BARE_ENVIRONMENT, runCase } from '../../../bench/harness/run.js';
import { cases } from '../../../bench/suites/index.js';

export interface BenchmarkResult {
  name: string;
  description: string;
  unit: string;
  /** Nanoseconds for one unit. */
  wasm: number;
  js: number;
}

export type Report = { running: string } | { result: BenchmarkResult } | { finished: string };

const report = (message: Report) => postMessage(message);

async function run(filter: string): Promise<string> {
  let count = 0;
  const words = filter.toLowerCase().split(/\s+/);
  for (const benchCase of cases.filter(({ name }) => words.every((word) => name.toLowerCase().includes(word)))) {
    const { name, description, unit } = benchCase;
    report({ running: name });
    const result = await runCase(benchCase, BARE_ENVIRONMENT, { effort: QUICK_EFFORT });
    const [wasm, js] = ['kinevox', 'js'].map((role) => result?.timings.find((each) => each.role === role)?.nanoseconds);
    if (wasm === undefined || js === undefined) continue;
    report({ result: { name, description, unit, wasm, js } });
    count++;
  }
  return count === 0 ? 'No case matches the filter.' : 'Done.';
}

self.onmessage = async ({ data }: MessageEvent<string>) => report({ finished: await run(data).catch(String) });
