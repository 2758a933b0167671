// The cases in which a rival is faster, for the manual; and those that miss a target of ours, for the terminal alone.
import { type CaseResult, speedup } from '../harness/run.js';
import { formatRatio, isRival, targetsOf } from './figures.js';

const OWN_MEMORY = 'Each result gets memory of its own, and the JS fills the same memory again';
const CHECKS_BOXES = 'kinevox copies and checks every box, and copies the results out, which the JS does not';
const FINDS_LEAVES = 'kinevox also finds the voxels in a tree, where the JS reads a dense bitmap';
const ONLY_PARSES = 'The JS is `JSON.parse` alone, which is the first step of loading';

/**
 * Only what a measurement has shown, by the name of the case. A loss without one is reported without one.
 * They are printed beside any machine's figures, so none may state a share or a ratio.
 */
const CAUSES: Record<string, string> = {
  'packets/read-velocities-64k': OWN_MEMORY,
  'packets/read-velocities-1400': OWN_MEMORY,
  'packets/read-mixed-1400': OWN_MEMORY,
  'packets/track': OWN_MEMORY,
  'packets/rewrite':
    'kinevox gives a callback its rows in memory of their own, and the JS has the scaling built in. `reuse` also saves the new output that the JS makes',
  'packets/write-one': 'It is the fixed cost of a call. packets/write-velocities has the figures in bulk',
  'animation/crowd-wgsl':
    "A software adapter runs the shader on the processor. The case names its adapter, and gives the shader's own time",
  'voxel/sweeps': CHECKS_BOXES,
  'voxel/sweeps-crowded': CHECKS_BOXES,
  'voxel/sweeps-sparse': `${CHECKS_BOXES}. ${FINDS_LEAVES}`,
  'voxel/walkers': CHECKS_BOXES,
  'voxel/walkers-sparse': `${CHECKS_BOXES}. ${FINDS_LEAVES}`,
  'voxel/moving-instances':
    'kinevox checks each pose and stores it on its instance in JavaScript, before a kernel refits the tree',
  'beatmap/load': ONLY_PARSES,
  'beatmap/load-corpus': ONLY_PARSES,
};

/** Case, loss and cause, under a header. A loss is followed by what an arena or `reuse` made of it in the same run. */
export function lossRows(results: CaseResult[]): string[][] {
  const rows = results.flatMap((result) => {
    const faster = result.timings.filter((rival) => isRival(rival) && speedup(result, rival) < 1);
    const optIns = result.timings.filter(({ role }) => role === 'optIn');
    const losses = faster.flatMap((rival) => [
      `${formatRatio(speedup(result, rival))} ${rival.label}`,
      ...optIns.map(({ label, nanoseconds }) => `${label} is ${formatRatio(rival.nanoseconds / nanoseconds)}`),
    ]);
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
