import { Bench, now } from 'tinybench';
import { labelOf } from './agreement.js';
import type { Contender, Role, Workload } from './case.js';

export interface Effort {
  warmupMs: number;
  /** Contenders take turns this many times, so that a slow spell of the machine falls on all of them. */
  rounds: number;
  turnMs: number;
}

export const FULL_EFFORT: Effort = { warmupMs: 300, rounds: 15, turnMs: 20 };
export const QUICK_EFFORT: Effort = { warmupMs: 100, rounds: 5, turnMs: 12 };

/** A turn of a whole process takes seconds. */
export const PROCESS_ROUNDS = 7;

/** Browsers round their clock to 0.1 ms, so one sample repeats the work until it is this long. */
const SAMPLE_MS = 4;

export interface Timing {
  role: Role;
  label: string;
  /** Per item. `timingOf` says how it is found. */
  nanoseconds: number;
  /** Half the distance between the quartiles, as a fraction of the median. */
  spread: number;
}

interface Runner {
  contender: Contender;
  isAsync: boolean;
  repeats: number;
  /** Runs the next `repeats` batches. */
  sample(): unknown;
  /** Of a sample, one for each round. */
  milliseconds: number[];
}

async function createRunner(contender: Contender, batches: number): Promise<Runner> {
  const first = contender.run(0);
  await first;
  let batch = 0;
  const nextBatch = () => {
    batch = batch + 1 < batches ? batch + 1 : 0;
    return batch;
  };
  const runner: Runner = {
    contender,
    isAsync: first instanceof Promise,
    repeats: 1,
    milliseconds: [],
    sample:
      first instanceof Promise
        ? async () => {
            for (let left = runner.repeats; left > 0; left--) await contender.run(nextBatch());
          }
        : () => {
            for (let left = runner.repeats; left > 0; left--) contender.run(nextBatch());
          },
  };
  return runner;
}

/** Lets the optimising compilers finish, and finds how many batches make a sample. */
async function warmUp(runner: Runner, warmupMs: number): Promise<void> {
  const end = now() + warmupMs;
  for (let isShort = true; isShort || now() < end; ) {
    const start = now();
    await runner.sample();
    isShort = now() - start < SAMPLE_MS;
    if (isShort) runner.repeats *= 2;
  }
}

export function quantile(values: readonly number[], fraction: number): number {
  const sorted = [...values].sort((a, b) => a - b);
  const place = (sorted.length - 1) * fraction;
  const below = sorted[Math.floor(place)];
  return below + (sorted[Math.ceil(place)] - below) * (place % 1);
}

async function takeTurn(runner: Runner, turnMs: number): Promise<void> {
  const bench = new Bench({ time: turnMs, iterations: 1, warmup: false, throws: true });
  bench.add(labelOf(runner.contender), runner.sample, { async: runner.isAsync });
  const [{ result }] = await bench.run();
  if (result.state !== 'completed') throw new Error(`${labelOf(runner.contender)} ended as ${result.state}`);
  runner.milliseconds.push(result.latency.p50);
}

/** Such a run is long enough to be a sample by itself. */
async function takeOwnTime(runner: Runner): Promise<void> {
  runner.milliseconds.push(Number(await runner.contender.run(0)));
}

type Figure = Pick<Timing, 'nanoseconds' | 'spread'>;

function medianOf(values: number[]): Figure {
  const median = quantile(values, 0.5);
  return { nanoseconds: median, spread: (quantile(values, 0.75) - quantile(values, 0.25)) / 2 / median };
}

/**
 * A shared machine changes its speed by half within seconds, so two medians may come from different spells. Each of
 * a contender's times is therefore held against kinevox's of the same round, and the median ratio gives its figure.
 */
export function timingOf(times: number[], ours: number[]): Figure {
  const { nanoseconds: ratio, spread } = medianOf(times.map((time, round) => time / ours[round]));
  return { nanoseconds: ratio * quantile(ours, 0.5), spread };
}

export async function measure(
  { contenders, items, batches, isSelfTimed }: Workload,
  effort: Effort,
): Promise<Timing[]> {
  const take = isSelfTimed ? takeOwnTime : takeTurn;
  const runners: Runner[] = [];
  for (const contender of contenders) runners.push(await createRunner(contender, batches));
  // The runs for the check of the outputs, and the first above, have warmed up another process.
  if (!isSelfTimed) for (const runner of runners) await warmUp(runner, effort.warmupMs);
  for (let round = 0; round < (isSelfTimed ? PROCESS_ROUNDS : effort.rounds); round++) {
    for (const [turn] of runners.entries()) await take(runners[(turn + round) % runners.length], effort.turnMs);
  }
  const perItem = ({ repeats, milliseconds }: Runner) => milliseconds.map((time) => (time * 1e6) / (repeats * items));
  const ours = perItem(runners.find(({ contender }) => contender.role === 'kinevox') ?? runners[0]);
  return runners.map((runner) => {
    const { role } = runner.contender;
    const timing = role === 'kinevox' ? medianOf(ours) : timingOf(perItem(runner), ours);
    return { role, label: labelOf(runner.contender), ...timing };
  });
}
