// The cases in which a rival is faster, for the manual; and those that miss a target of ours, for the terminal alone.
import { type CaseResult, speedup } from '../harness/run.js';
import { formatRatio, isRival, targetsOf } from './figures.js';

/** Only what a measurement has shown, by the name of the case. A loss without one is reported without one. */
const CAUSES: Record<string, string> = {};

/** Case, loss and cause, under a header. */
export function lossRows(results: CaseResult[]): string[][] {
  const rows = results.flatMap((result) => {
    const faster = result.timings.filter((rival) => isRival(rival) && speedup(result, rival) < 1);
    const losses = faster.map((rival) => `${formatRatio(speedup(result, rival))} ${rival.label}`);
    return losses.length === 0 ? [] : [[result.name, losses.join('; '), CAUSES[result.name] ?? 'Not measured']];
  });
  return [['Case', 'kinevox is', 'Cause'], ...rows];
}

/** Case, result and target, under a header. */
export function missRows(results: CaseResult[]): string[][] {
  const rows = results.flatMap((result) =>
    targetsOf(result)
      .filter(({ ratio, target }) => ratio < target)
      .map(({ ours, rival, ratio, target }) => [
        result.name,
        `${ours.label} is ${formatRatio(ratio)} ${rival.label}`,
        formatRatio(target),
      ]),
  );
  return [['Case', 'Result', 'Target'], ...rows];
}
