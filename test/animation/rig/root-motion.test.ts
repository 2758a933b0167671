import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Arena, Rig } from '../../../bindings/animation/index.js';
import { guarded } from '../../support/arrays.js';
import { at, chain, channel, crowdShapes, dice, randomCrowd, randomRig, rigShapes } from './random-rigs.js';
import { compose, durationOf, multiply, referenceRootMotion, worstError } from './reference.js';

const aboutY = (angle) => [0, Math.sin(angle / 2), 0, Math.cos(angle / 2)];
/** Motions as matrices, in which a quaternion and its negative are the same. */
const matricesOf = (motions) =>
  Array.from({ length: motions.length / 7 }, (_, i) => {
    const motion = Array.from(motions.slice(7 * i, 7 * i + 7));
    return compose(motion.slice(0, 3), motion.slice(3), [1, 1, 1]);
  }).flat();

/** In one second, 2 along z and a quarter turn. */
const cornerOf = (node) => ({
  channels: [
    channel(node, 'translation', [0, 1], [0, 0, 0, 0, 0, 2]),
    channel(node, 'rotation', [0, 1], [...aboutY(0), ...aboutY(Math.PI / 2)]),
  ],
});

test('random layered crowds match the reference, on either kind of array', () => {
  const arena = new Arena(2 ** 24);
  fc.assert(
    fc.property(rigShapes, crowdShapes, fc.constantFrom(arena, undefined), (rigShape, crowdShape, where) => {
      arena.reset();
      const options = { ...randomRig({ ...rigShape, nodeCount: 3, hasSkin: false }), matrices: undefined };
      const crowd = randomCrowd(options, crowdShape);
      const node = options.parents.indexOf(-1);
      const roll = dice(crowdShape.seed);
      const shortest = Math.min(1, ...options.clips.map(durationOf).filter((duration) => duration > 0));
      const seconds = crowd.times.map(() => shortest * roll.between(-5, 5));
      const out = guarded(Float32Array, 7 * seconds.length, where);
      const motions = new Rig({ ...options, arena: where }).rootMotion(crowd, seconds, node, out.array);
      out.expectIntact();
      expect(
        worstError(matricesOf(motions), matricesOf(referenceRootMotion(options, crowd, seconds, node))),
      ).toBeLessThan(5e-5);
    }),
    { numRuns: 60 },
  );
});

test('a walk goes on across loops, in either direction, and stops where a clip ends', () => {
  const rig = new Rig(chain(1, [{ channels: [channel(0, 'translation', [0, 1], [5, 0, 0, 7, 0, 0])] }]));
  const way = (seconds, loop) => Array.from(rig.rootMotion({ ...at(0.75), loop }, seconds, 0));
  expect(way(0.5, true)).toEqual([1, 0, 0, 0, 0, 0, 1]);
  expect([-2, 0, 1000].map((seconds) => way(seconds, true)[0])).toEqual([-4, 0, 2000]);
  expect(way(0.5, false)[0]).toBe(0.5);
});

test('frame by frame, a placement goes round a square and comes home', () => {
  const rig = new Rig(chain(1, [{ ...cornerOf(0), loop: true }]));
  const home = compose([0, 0, 0], aboutY(0), [1, 1, 1]);
  let placement = home;
  for (let frame = 0; frame < 25; frame++)
    placement = multiply(placement, matricesOf(rig.rootMotion(at(0.16 * frame), 0.16, 0)));
  expect(worstError(placement, home)).toBeLessThan(1e-5);
  const twoSides = compose([2, 0, 2], aboutY(Math.PI), [1, 1, 1]);
  expect(worstError(matricesOf(rig.rootMotion(at(0), 2, 0)), twoSides)).toBeLessThan(1e-6);
});

test.each([0.01, -3])('below a turned parent of scale %f, the motion leads from one pose to the next', (scale) => {
  const options = { ...chain(2, [cornerOf(1)]), joints: Int32Array.of(1) };
  options.rotations.set([0.6, 0, 0, 0.8]);
  options.scales.set([scale, Math.abs(scale), Math.abs(scale)]);
  const rig = new Rig(options);
  const placements = Float32Array.from(matricesOf(rig.rootMotion(at(0), 0.7, 1)));
  expect(worstError(rig.pose({ ...at(0), placements }), rig.pose(at(0.7)))).toBeLessThan(1e-6);
});

test("the manual's steps carry hips that rest off the origin and tilt, as the clip does", () => {
  const hips = [0.2, 1, -0.3];
  const channels = [
    channel(0, 'translation', [0, 1], [...hips, 0.5, 0.8, 2]),
    channel(0, 'rotation', [0, 1], [0, 0, 0, 1, 0.36, 0.48, 0, 0.8]),
  ];
  const options = chain(2, [{ channels }, { channels: [] }]);
  options.translations.set([...hips, 0, 0.5, 0]);
  const rig = new Rig(options);
  const moveBy = (sign) =>
    compose(
      hips.map((part) => sign * part),
      aboutY(0),
      [1, 1, 1],
    );
  const blend = { ...at(0), clips: Uint32Array.of(1), weights: Float32Array.of(1), mask: Float32Array.of(1, 0) };
  let placement = moveBy(0);
  for (let time = 0; time < 1; time += 0.125) {
    const motion = matricesOf(rig.rootMotion(at(time), 0.125, 0));
    placement = [placement, moveBy(1), motion, moveBy(-1)].reduce((a, b) => multiply(a, b));
    const carried = rig.pose({ ...at(time + 0.125), blend, placements: Float32Array.from(placement) });
    expect(worstError(carried, rig.pose(at(time + 0.125)))).toBeLessThan(1e-5);
  }
});
