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

export type Report =
  | { running: string; left: number }
  | { result: BenchmarkResult }
  /** `names` are the cases to choose from, if the filter matched none. */
  | { finished: string; names?: string[] };

const report = (message: Report) => postMessage(message);

async function run(filter: string): Promise<Report> {
  const words = filter.toLowerCase().split(/\s+/);
  const chosen = cases.filter(({ name }) => words.every((word) => name.toLowerCase().includes(word)));
  if (chosen.length === 0) {
    return { finished: 'No case matches the filter. Choose one of these:', names: cases.map(({ name }) => name) };
  }
  let skipped = 0;
  for (const [index, benchCase] of chosen.entries()) {
    const { name, description, unit } = benchCase;
    report({ running: name, left: chosen.length - index - 1 });
    const result = await runCase(benchCase, BARE_ENVIRONMENT, { effort: QUICK_EFFORT });
    const [wasm, js] = ['kinevox', 'js'].map((role) => result?.timings.find((each) => each.role === role)?.nanoseconds);
    if (wasm === undefined || js === undefined) skipped++;
    else report({ result: { name, description, unit, wasm, js } });
  }
  return {
    finished: skipped === 0 ? 'Done.' : `Done. Left out, for want of real files or other libraries: ${skipped}.`,
  };
}

self.onmessage = async ({ data }: MessageEvent<string>) =>
  report(await run(data).catch((error) => ({ finished: String(error) })));
