// Runs one case. Safe in a browser or a worker.
import { checkAgreement } from './agreement.js';
import type { Case, Environment, Role } from './case.js';
import { type Effort, measure, QUICK_EFFORT, type Timing } from './measure.js';

const SWEEP_SIZES = [1, 2, 4, 8, 16, 32, 100, 1000, 10_000, 100_000, 1_000_000];

/** No peers, no files and no GPU: kinevox against pure JS on generated input. */
export const BARE_ENVIRONMENT: Environment = {
  peer: async () => undefined,
  corpus: async () => new Map(),
  device: async () => undefined,
};

export interface Measurement {
  /** Items in one batch. */
  items: number;
  note?: string;
  timings: Timing[];
}

export interface CaseResult extends Omit<Case, 'size' | 'sweep' | 'prepare'>, Measurement {
  /** By rising batch size. */
  sweep?: Measurement[];
  /** JavaScript heap taken by kinevox, where the runtime can tell. */
  allocatedBytesPerItem?: number;
}

export interface RunOptions {
  /** Absent: outputs are checked and nothing is timed. */
  effort?: Effort;
  sweep?: boolean;
  /** Absent: every contender runs. */
  roles?: Role[];
  /** Reads the bytes in use on the JavaScript heap. */
  heapUsed?: () => number;
}

/** The least of several calls, since a collection or a compilation can fall into any one of them. */
function allocatedBytes(run: () => unknown, heapUsed: () => number): number {
  const growths = Array.from({ length: 9 }, () => {
    const before = heapUsed();
    run();
    return heapUsed() - before;
  });
  return Math.min(...growths.filter((growth) => growth >= 0));
}

async function runSize(
  benchCase: Case,
  size: number,
  environment: Environment,
  { effort, roles, heapUsed }: RunOptions,
) {
  const workload = await benchCase.prepare(size, environment);
  if (workload === undefined) return undefined;
  workload.contenders = workload.contenders.filter(({ role }) => roles?.includes(role) ?? true);
  try {
    await checkAgreement(workload);
    const timings = effort === undefined ? [] : await measure(workload, effort);
    const ours = workload.contenders.find(({ role }) => role === 'kinevox');
    const first = ours?.run(0);
    await first;
    const bytes = heapUsed && !(first instanceof Promise) ? allocatedBytes(() => ours?.run(0), heapUsed) : undefined;
    const allocatedBytesPerItem = bytes === undefined ? undefined : bytes / workload.items;
    return { items: workload.items, note: workload.note, timings, allocatedBytesPerItem };
  } catch (cause) {
    throw new Error(`${benchCase.name} at size ${size}: ${cause instanceof Error ? cause.message : cause}`, { cause });
  } finally {
    workload.dispose?.();
  }
}

/** Undefined where the case needs something that `environment` lacks. */
export async function runCase(
  benchCase: Case,
  environment: Environment,
  options: RunOptions,
): Promise<CaseResult | undefined> {
  const headline = await runSize(benchCase, benchCase.size, environment, options);
  if (headline === undefined) return undefined;
  const { name, description, caveat, unit, targets, optInTargets } = benchCase;
  const result: CaseResult = { name, description, caveat, unit, targets, optInTargets, ...headline };
  if (options.sweep && benchCase.sweep) {
    result.sweep = [];
    for (const size of SWEEP_SIZES) {
      const step = await runSize(benchCase, size, environment, { effort: options.effort && QUICK_EFFORT });
      if (step !== undefined) result.sweep.push(step);
    }
  }
  return result;
}

/** How many times as fast as `rival` kinevox is. */
export function speedup({ timings }: Measurement, rival: Timing): number {
  return rival.nanoseconds / (timings.find(({ role }) => role === 'kinevox')?.nanoseconds ?? Number.NaN);
}
