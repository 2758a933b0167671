import { expect, test } from 'vitest';
import { checkAgreement } from '../../bench/harness/agreement.js';
import { quantile, timingOf } from '../../bench/harness/measure.js';
import { breakEvenSize, formatRatio } from '../../bench/report/figures.js';
import { lossRows, missRows } from '../../bench/report/losses.js';

function workload(ours, theirs, tolerance = undefined) {
  const contender = (role, values) => ({ role, run() {}, output: () => values });
  return { items: 1, batches: 1, tolerance, contenders: [contender('kinevox', ours), contender('js', theirs)] };
}

test('contenders must give the same output', async () => {
  await expect(checkAgreement(workload([1, Number.NaN], [1, Number.NaN]))).resolves.toBeUndefined();
  await expect(checkAgreement(workload([100], [100.05], 1e-3))).resolves.toBeUndefined();
  await expect(checkAgreement(workload([1, 0], [1, -0]))).rejects.toThrow('tuned JS disagrees in batch 0: 0 at 1');
  await expect(checkAgreement(workload([1], [Number.NaN], 1))).rejects.toThrow('NaN at 0');
  await expect(checkAgreement(workload([1], [1, 2]))).rejects.toThrow('2 values, not 1');
  await expect(checkAgreement(workload([], []))).rejects.toThrow('nothing was compared');
});

test('figures do not flatter', () => {
  expect(quantile([4, 1, 3, 2], 0.5)).toBe(2.5);
  expect(formatRatio(2.999)).toBe('2.99x');
  const step = (items, nanoseconds) => ({
    items,
    timings: [
      { role: 'kinevox', nanoseconds },
      { role: 'js', nanoseconds: 10 },
    ],
  });
  expect(breakEvenSize([step(1, 5), step(10, 20), step(100, 5)])).toBe(100);
  expect(breakEvenSize([step(1, 5), step(10, 20)])).toBeUndefined();
});

test('the manual gets every loss and no target, and the terminal every missed target', () => {
  const timings = Object.entries({ kinevox: 10, optIn: 5, js: 9.9, peer: 100, copy: 1 });
  const result = {
    name: 'part/work',
    targets: { peer: 11 },
    optInTargets: { js: 1.5, peer: 21 },
    timings: timings.map(([role, nanoseconds]) => ({ role, label: role, nanoseconds })),
  };
  expect(lossRows([result]).slice(1)).toEqual([['part/work', '0.99x js; optIn is 1.98x', 'Not measured']]);
  expect(missRows([result]).slice(1)).toEqual([
    ['part/work', 'kinevox is 10.0x peer', '11.0x'],
    ['part/work', 'optIn is 20.0x peer', '21.0x'],
  ]);
});

test('a ratio holds when the machine slows down in the middle of a round', () => {
  // The rival takes four times as long. In the third round only kinevox met the slow spell, so the medians are 20 and 40.
  const ours = [10, 10, 20, 20, 20];
  expect(timingOf([40, 40, 40, 80, 80], ours)).toEqual({ nanoseconds: 80, spread: 0 });
});
