import type { Contender, Workload } from './case.js';

/** Small batches are checked until this many items have been compared. */
const CHECKED_ITEMS = 4096;

export function labelOf({ role, name }: Pick<Contender, 'role' | 'name'>): string {
  const labels = {
    kinevox: 'kinevox',
    optIn: 'kinevox in an arena',
    variant: 'kinevox, another way',
    single: 'kinevox, one at a time',
    js: 'tuned JS',
    peer: 'peer',
    copy: 'plain copy',
  };
  return name ?? labels[role];
}

async function outputOf(contender: Contender, batch: number): Promise<ArrayLike<number>> {
  if (contender.output === undefined) throw new Error(`${labelOf(contender)} has no output to check`);
  await contender.run(batch);
  return contender.output();
}

function firstDifference(expected: number[], actual: ArrayLike<number>, tolerance?: number): string | undefined {
  if (actual.length !== expected.length) return `${actual.length} values, not ${expected.length}`;
  const agrees = (value: number, index: number) =>
    Object.is(value, actual[index]) ||
    (tolerance !== undefined && Math.abs(value - actual[index]) <= tolerance * Math.max(1, Math.abs(value)));
  const index = expected.findIndex((value, at) => !agrees(value, at));
  return index < 0 ? undefined : `${actual[index]} at ${index}, not ${expected[index]}`;
}

/** Throws unless every contender gives what kinevox gives. */
export async function checkAgreement({ contenders, items, batches, tolerance }: Workload): Promise<void> {
  const ours = contenders.filter(({ role }) => role === 'kinevox');
  if (ours.length !== 1) throw new Error(`A workload needs one kinevox contender, not ${ours.length}`);
  const rivals = contenders.filter(
    ({ role, isApproximate }) => role !== 'kinevox' && role !== 'copy' && !isApproximate,
  );
  let compared = 0;
  for (let batch = 0; batch < Math.min(batches, Math.ceil(CHECKED_ITEMS / items) + 1); batch++) {
    const expected = Array.from(await outputOf(ours[0], batch));
    compared += expected.length;
    for (const rival of rivals) {
      const difference = firstDifference(expected, await outputOf(rival, batch), tolerance);
      if (difference !== undefined) throw new Error(`${labelOf(rival)} disagrees in batch ${batch}: ${difference}`);
    }
  }
  if (compared === 0) throw new Error('The output is empty, so nothing was compared');
}
