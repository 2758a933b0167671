// The cases in which a rival is faster, for the manual; and those that miss a target of ours, for the terminal alone.
import { type CaseResult, speedup } from '../harness/run.js';
import { formatRatio, isRival, targetsOf } from './figures.js';

const OWN_MEMORY = 'Each result gets memory of its own, and the JS fills the same memory again';
const AHEAD_WITH_REUSE = `${OWN_MEMORY}. With \`reuse\`, kinevox is level or ahead`;
const CHECKS_BOXES =
  'kinevox copies and checks every box, and copies the results out, which the JS does not. In a profile that is about the gap';
const FINDS_LEAVES = 'kinevox also finds the voxels in a tree, where the JS reads a dense bitmap';
const ONLY_PARSES = 'The JS is `JSON.parse` alone, which is the first step of loading';

/** Only what a measurement has shown, by the name of the case. A loss without one is reported without one. */
const CAUSES: Record<string, string> = {
  'packets/read-velocities-64k': AHEAD_WITH_REUSE,
  'packets/read-velocities-1400': AHEAD_WITH_REUSE,
  'packets/read-mixed-1400': `${OWN_MEMORY}. \`reuse\` closes most of the gap`,
  'packets/track': AHEAD_WITH_REUSE,
  'packets/rewrite': AHEAD_WITH_REUSE,
  'packets/write-one': 'It is the fixed cost of a call. In bulk, as packets/write-velocities shows, kinevox is ahead',
  'animation/crowd-wgsl':
    'The adapter is software. By timestamp queries nearly all of the time is the shader, which it runs on the processor',
  'voxel/sweeps': CHECKS_BOXES,
  'voxel/sweeps-crowded': CHECKS_BOXES,
  'voxel/sweeps-sparse': `${CHECKS_BOXES}. ${FINDS_LEAVES}`,
  'voxel/walkers': CHECKS_BOXES,
  'voxel/walkers-sparse': `${CHECKS_BOXES}. ${FINDS_LEAVES}`,
  'beatmap/load': ONLY_PARSES,
  'beatmap/load-corpus': ONLY_PARSES,
};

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
