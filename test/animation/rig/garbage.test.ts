import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { ROOT } from '../../support/cli.js';

/**
 * Prints the bytes that a call allocates. The smaller crowd's results reach an ordinary array in three parts, and the
 * larger one's own arrays are staged in two runs.
 */
const SCRIPT = `
import { getHeapSpaceStatistics } from 'node:v8';
import { Arena, Rig } from './dist/animation.js';

const CALLS = 500;
const used = () => getHeapSpaceStatistics().find((space) => space.space_name === 'new_space').space_used_size;
for (const [COUNT, JOINTS] of [[101, 60], [801, 1]]) for (const arena of [new Arena(2 ** 20), undefined]) {
  const floats = (length) => arena?.f32(length) ?? new Float32Array(length);
  const playing = { clips: arena?.u32(COUNT) ?? new Uint32Array(COUNT), times: floats(COUNT) };
  const layer = { ...playing, weights: floats(COUNT).fill(0.5) };
  const placements = floats(16 * COUNT);
  for (let at = 15; at < placements.length; at += 16) placements[at] = 1;
  const turns = [{ node: 0, rotations: floats(4 * COUNT).fill(1) }];
  const crowd = { ...playing, loop: true, blend: [layer, { ...layer, mask: floats(1).fill(1) }], turns, placements };
  const rest = { translations: floats(3), rotations: floats(4).fill(0.5), scales: floats(3), weights: [floats(2)] };
  const rig = new Rig({ parents: Int32Array.of(-1), joints: new Int32Array(JOINTS), ...rest, clips: [{ channels: [] }], arena });
  const [matrices, weights, motions] = [floats(COUNT * JOINTS * 16), floats(COUNT * 2), floats(COUNT * 7)];
  const bytesPerCall = () => {
    gc();
    const before = used();
    for (let call = 0; call < CALLS; call++) {
      rig.pose(crowd, matrices);
      rig.morphWeights(crowd, 0, weights);
      rig.rootMotion(crowd, 0.25, 0, motions);
    }
    return (used() - before) / CALLS;
  };
  bytesPerCall();
  console.log(bytesPerCall());
}`;

test('posing into `out` allocates nothing, even before V8 optimises it', () => {
  const flags = ['--expose-gc', '--no-opt', '--min-semi-space-size=16', '--input-type=module'];
  const output = execFileSync(process.execPath, [...flags, '-e', SCRIPT], { cwd: ROOT, encoding: 'utf8' });
  // Measuring takes a few bytes itself, and the smallest object takes 16.
  const isNothing = expect.toSatisfy((bytes) => bytes >= 0 && bytes < 12);
  expect(output.trim().split('\n').map(Number)).toEqual(Array(4).fill(isNothing));
});
