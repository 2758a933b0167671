import { expect, test } from 'vitest';
import { compileTracks, Rig } from '../../bindings/animation/index.js';
import { tablesByRig } from '../../bindings/animation/rig/tables.js';
import { Image } from '../../bindings/core/image.js';
import { setsByCurves } from '../../bindings/points/curve-set.js';
import { at, chain, channel } from './rig/random-rigs.js';

test('rigs and curves give the right values after they have moved to another memory', () => {
  const slide = channel(0, 'translation', [0, 8], [0, 0, 0, 8, 0, 0]);
  const rig = new Rig(chain(1, [{ channels: [slide] }]));
  const curves = compileTracks([{ ...slide, kind: 'vec3' }]);
  const valuesAt = (time) => [rig.pose(at(time))[12], curves.sample(Uint32Array.of(0), Float32Array.of(time))[0]];
  const heaps = () => [tablesByRig.get(rig), setsByCurves.get(curves)].map(({ image }) => image.heap);
  expect(valuesAt(1)).toEqual([1, 1]);
  const before = heaps();
  const others = [0, 1, 2].map(() => new Image(Uint8Array.of(1), 9 * 2 ** 20));
  for (const other of [...others, ...others, ...others]) other.address();
  expect(valuesAt(2)).toEqual([2, 2]);
  expect(heaps().map((heap, i) => heap === before[i])).toEqual([false, false]);
});
