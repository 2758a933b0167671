import { describe, expect, test } from 'vitest';
import { Rig } from '../../../bindings/animation/index.js';
import { at, chain, channel, randomCrowd, randomRig } from './random-rigs.js';
import { compose, referencePose, worstError } from './reference.js';

const aboutZ = (angle) => [0, 0, Math.sin(angle / 2), Math.cos(angle / 2)];
const xOf = (matrices) => Array.from(matrices.filter((_, i) => i % 16 === 12));
const slide = (node, x) => channel(node, 'translation', [0, 1], [0, 0, 0, x, 0, 0]);
const layer = (clip, weight, mask) => ({
  clips: Uint32Array.of(clip),
  times: Float32Array.of(1),
  weights: Float32Array.of(weight),
  mask,
});

describe('layers', () => {
  const roots = (clips) => new Rig({ ...chain(2, clips), parents: Int32Array.of(-1, -1) });

  test('each is blended over the result so far, by its weight times its mask', () => {
    const rig = roots([8, 16, 64].map((x) => ({ channels: [slide(0, x), slide(1, x)] })));
    const blend = [layer(1, 0.5), layer(2, 0.5, Float32Array.of(0, 0.5))];
    expect(xOf(rig.pose({ ...at(1), blend }))).toEqual([12, 25]);
    expect(xOf(rig.pose({ ...at(1), blend: [...blend].reverse() }))).toEqual([12, 19]);
  });

  test('where it has no channel, an ordinary clip blends to the rest pose, and an additive one changes nothing', () => {
    const other = { channels: [slide(0, 2)] };
    const rig = roots([{ channels: [slide(0, 8), slide(1, 8)] }, other, { ...other, additive: true }]);
    expect(xOf(rig.pose({ ...at(1), blend: layer(1, 0.5) }))).toEqual([5, 4]);
    expect(xOf(rig.pose({ ...at(1), blend: layer(2, 0.5) }))).toEqual([9, 8]);
  });

  test('an additive first clip adds to the rest pose, so a scale of zero changes nothing', () => {
    const channels = [
      slide(0, 2),
      channel(0, 'scale', [0, 1], Array(6).fill(0)),
      channel(0, 'rotation', [0], aboutZ(0.5)),
    ];
    const options = chain(1, [{ channels, additive: true }]);
    options.translations[0] = 3;
    options.rotations.set(aboutZ(1));
    expect(worstError(new Rig(options).pose(at(1)), compose([5, 0, 0], aboutZ(1.5), [1, 1, 1]))).toBeLessThan(1e-6);
  });

  test('the most layers and turns match the reference', () => {
    const shape = { seed: 5, nodeCount: 6, clipCount: 4, maxKeys: 6, density: 0.5, interpolations: ['LINEAR'] };
    const options = randomRig({ ...shape, hasExtras: true });
    const crowd = randomCrowd(options, { seed: 5, count: 6, layers: 16, turns: 64, isPlaced: true });
    expect(worstError(new Rig(options).pose(crowd), referencePose(options, crowd))).toBeLessThan(3e-5);
  });

  test('a subtree mask has the node and all below it, in whatever order they come', () => {
    const rig = new Rig({ ...chain(7), parents: Int32Array.of(4, 5, 1, 5, 2, -1, -1) });
    expect(Array.from(rig.subtreeMask(1))).toEqual([1, 1, 1, 0, 1, 0, 0]);
    expect(Array.from(rig.subtreeMask(5))).toEqual([1, 1, 1, 1, 1, 1, 0]);
    expect(Array.from(rig.subtreeMask(0))).toEqual([1, 0, 0, 0, 0, 0, 0]);
  });
});

test('turns and placements reach nodes that no clip moves, and leave no trace for the next call', () => {
  const options = { ...chain(3), joints: Int32Array.of(1) };
  options.translations[3] = 2;
  const rig = new Rig(options);
  const half = Float32Array.of(0, 0, 1, 0);
  const turns = [0, 2].map((node) => ({ node, rotations: half }));
  const placements = Float32Array.from(compose([10, 0, 0], aboutZ(0), [3, 3, 3]));
  expect([{ turns }, {}, { placements }, {}].flatMap((more) => xOf(rig.pose({ ...at(0), ...more })))).toEqual([
    -2, 2, 16, 2,
  ]);
});

describe('clips', () => {
  const played = (clip, loop, ...times) =>
    xOf(new Rig(chain(1, [{ channels: [slide(0, 8)], ...clip }])).pose({ ...at(...times), loop }));

  test('a clip loops or ends at its duration, wherever its last key is', () => {
    expect(played({ duration: 3 }, true, 0.5, 2.5, 3.25)).toEqual([4, 8, 2]);
    expect(played({ duration: 0.5 }, true, 0.25, 0.75)).toEqual([2, 2]);
    expect(played({ duration: 0.5 }, false, 0.25, 0.75)).toEqual([2, 4]);
    expect(played({ duration: 0 }, true, 0.25)).toEqual([0]);
  });

  test("a clip's own loop wins over the crowd's", () => {
    expect([played({ loop: true }, false, 1.5), played({ loop: false }, true, 1.5)]).toEqual([[4], [8]]);
  });

  test('a channel that is there twice counts once', () => {
    expect(played({ channels: [slide(0, 8), slide(0, 8)] }, false, 0.5)).toEqual([4]);
  });

  test('a channel for one morph weight leaves the others at rest', () => {
    const one = { channels: [{ ...channel(0, 'weights', [0, 1], [0, 1]), index: 1 }] };
    const all = { channels: [channel(0, 'weights', [0], [1, 2, 3])] };
    const rig = new Rig({ ...chain(1, [one, all]), weights: [Float32Array.of(0.25, 0, 0.75)] });
    const crowd = { ...at(0.5, 0.5), clips: Uint32Array.of(0, 1) };
    expect(Array.from(rig.morphWeights(crowd, 0))).toEqual([0.25, 0.5, 0.75, 1, 2, 3]);
  });
});

test('inverse bind matrices past the last joint are ignored', () => {
  const inverseBindMatrices = Float32Array.of(...compose([7, 0, 0], aboutZ(0), [1, 1, 1]), ...Array(16).fill(NaN));
  expect(xOf(new Rig({ ...chain(1), inverseBindMatrices }).pose(at(0)))).toEqual([7]);
});

test('the arrays of a large crowd are read anew at every call, whatever layers it has', () => {
  const rig = new Rig(chain(1, [{ channels: [channel(0, 'translation', [0, 16384], [0, 0, 0, 16384, 0, 0])] }]));
  const playing = { clips: new Uint32Array(10_000), times: new Float32Array(10_000) };
  const layer = { ...playing, weights: new Float32Array(10_000).fill(1) };
  for (const [frame, blend] of [[], [layer], [], [layer]].entries()) {
    playing.times.set(playing.times.map((_, character) => character + frame));
    expect(rig.pose({ ...playing, blend }).filter((_, i) => i % 16 === 12)).toEqual(playing.times);
  }
});
