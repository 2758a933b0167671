import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Arena, compileTracks, Rig } from '../../../bindings/animation/index.js';
import { planBands } from '../../../bindings/animation/rig/compile/bands.js';
import { readClips } from '../../../bindings/animation/rig/compile/read-clips.js';

import { runLength } from '../../../bindings/animation/rig/job.js';
import { guarded } from '../../support/arrays.js';
import {
  at,
  chain,
  channel,
  crowdShapes,
  dice,
  MANY_BANDS,
  mapArrays,
  randomChannel,
  randomCrowd,
  randomRig,
  randomTimes,
  rigShapes,
} from './random-rigs.js';
import { compose, durationOf, referenceMorphWeights, referencePose, worstError } from './reference.js';

const TOLERANCE = 1e-5;
const arena = new Arena(2 ** 25);

const placed = (crowd, where) => mapArrays(crowd, (array) => guarded(array.constructor, array, where).array);
const slice = (crowd, start, end) =>
  mapArrays(crowd, (all, width) => (width ? all.slice(start * width, end * width) : all));

const xOf = (matrices) => Array.from(matrices.filter((_, i) => i % 16 === 12));
const slide = (times, xs, interpolation) =>
  channel(
    0,
    'translation',
    times,
    xs.flatMap((x) => [x, 0, 0]),
    interpolation,
  );

describe('random rigs', () => {
  test('matrices and morph weights match the reference, on any mix of arrays', () => {
    const mixes = fc.array(fc.constantFrom(arena, undefined), { minLength: 3, maxLength: 3 });
    fc.assert(
      fc.property(rigShapes, crowdShapes, mixes, (rigShape, crowdShape, [forRig, forCrowd, forOut]) => {
        arena.reset();
        const options = randomRig(rigShape);
        const crowd = randomCrowd(options, crowdShape);
        const rig = new Rig({ ...options, arena: forRig });
        expect(Array.from(rig.durations)).toEqual(options.clips.map(durationOf));
        const check = (fill, expected, group) => {
          const out = guarded(Float32Array, expected.length + 5, forOut);
          const result = fill(placed(crowd, forCrowd), out.array);
          expect(worstError(result, expected, group)).toBeLessThan(TOLERANCE);
          expect(result.byteOffset).toBe(out.array.byteOffset);
          out.expectIntact(expected.length);
          expect(worstError(fill(crowd), result, group)).toBe(0);
        };
        check((given, out) => rig.pose(given, out), referencePose(options, crowd), 16);
        for (const [node, count] of rig.morphCounts.entries()) {
          if (count === 0) continue;
          const expected = referenceMorphWeights(options, crowd, node, count);
          check((given, out) => rig.morphWeights(given, node, out), expected, count);
        }
      }),
      { numRuns: 100 },
    );
  });

  test('a character is posed the same whoever stands beside it', () => {
    fc.assert(
      fc.property(rigShapes, crowdShapes, (rigShape, crowdShape) => {
        const options = randomRig(rigShape);
        const crowd = randomCrowd(options, crowdShape);
        const rig = new Rig(options);
        const alone = Array.from(crowd.clips).flatMap((_, i) => [...rig.pose(slice(crowd, i, i + 1))]);
        expect(worstError(rig.pose(crowd), alone)).toBe(0);
      }),
      { numRuns: 30 },
    );
  });

  test('a channel has the values of the same keys in compileTracks', () => {
    const interpolations = fc.constantFrom('LINEAR', 'STEP', 'CUBICSPLINE');
    fc.assert(
      fc.property(fc.integer(), interpolations, interpolations, (seed, ofMove, ofTurn) => {
        const roll = dice(seed);
        const move = randomChannel(roll, 0, 'translation', randomTimes(roll, 1 + roll.below(40)), ofMove);
        const turn = randomChannel(roll, 0, 'rotation', randomTimes(roll, 1 + roll.below(40)), ofTurn);
        const options = chain(1, [{ channels: [move, turn] }]);
        const crowd = randomCrowd(options, { seed, count: 30 });
        const curves = compileTracks([
          { ...move, kind: 'vec3' },
          { ...turn, kind: 'quaternion' },
        ]);
        const expected = Array.from(crowd.times).flatMap((time) => {
          const values = Array.from(curves.sampleAll(time));
          return compose(values.slice(0, 3), values.slice(4), [1, 1, 1]);
        });
        expect(worstError(new Rig(options).pose(crowd), expected)).toBeLessThan(TOLERANCE);
      }),
      { numRuns: 40 },
    );
  });
});

describe('bands', () => {
  const bandsOf = (options) => {
    const properties = readClips(options).nodes.flatMap(({ translation, rotation }) => [translation, rotation]);
    return planBands(properties);
  };

  test('channels with the same key times are searched once, though each has its own copy of them', () => {
    const roll = dice(1);
    const times = randomTimes(roll, 2000);
    const channels = [0, 1, 2, 3].map((node) => randomChannel(roll, node, 'rotation', times.slice()));
    expect(bandsOf(chain(4, [{ channels }]))).toHaveLength(1);
  });

  test('channels with many times of their own are kept apart, and still match', () => {
    const options = randomRig(MANY_BANDS);
    expect(bandsOf(options).length).toBeGreaterThan(2);
    const crowd = randomCrowd(options, { seed: 1, count: 40, loop: true, isBlended: true });
    expect(worstError(new Rig(options).pose(crowd), referencePose(options, crowd))).toBeLessThan(TOLERANCE);
  });

  test('memory follows the count of keys, not its square', () => {
    const roll = dice(2);
    const [nodeCount, keyCount] = [200, 50];
    const channels = Array.from({ length: nodeCount }, (_, node) => {
      const times = Float32Array.from({ length: keyCount }, (_, key) => key + roll.between(0, 1));
      return randomChannel(roll, node, 'rotation', times);
    });
    arena.reset();
    new Rig({ ...chain(nodeCount, [{ channels }]), arena });
    expect(arena.used).toBeLessThan(nodeCount * keyCount * 32 * 20);
  });

  test('every key of a timeline of any length is found', () => {
    for (const length of [...Array(70).keys(), 1000].slice(1)) {
      const keys = [...Array(length).keys()];
      const rig = new Rig(chain(1, [{ channels: [slide(keys, keys, 'STEP')] }]));
      expect(xOf(rig.pose(at(-1, ...keys, ...keys.map((key) => key + 0.9))))).toEqual([0, ...keys, ...keys]);
    }
  });
});

describe('time', () => {
  const rig = () => new Rig(chain(1, [{ channels: [slide([1, 4], [10, 40])] }, { channels: [] }]));

  test('the ends hold, and a loop starts from 0, whenever the first key is', () => {
    const crowd = at(-3e38, -1, 0.5, 2, 4, 7, 2 ** 100);
    expect(xOf(rig().pose(crowd))).toEqual([10, 10, 10, 20, 40, 40, 40]);
    expect(xOf(rig().pose({ ...crowd, loop: true }))).toEqual([10, 30, 10, 20, 10, 30, 10]);
  });

  test('a clip without channels is the rest pose, also in a loop', () => {
    expect(xOf(rig().pose({ clips: Uint32Array.of(1), times: Float32Array.of(5), loop: true }))).toEqual([0]);
  });

  test('changing `durations` does not change the loop', () => {
    const changed = rig();
    changed.durations[0] = 2;
    expect(xOf(changed.pose({ ...at(7), loop: true }))).toEqual([30]);
  });
});

describe('rotations', () => {
  const aboutZ = (angle) => [0, 0, Math.sin(angle / 2), Math.cos(angle / 2)];
  const matrixOf = (angle) => compose([0, 0, 0], aboutZ(angle), [1, 1, 1]);
  const shares = [0, 0.1, 0.25, 0.5, 0.8, 1];

  test.each([0, 1e-7, 1e-3, 0.5, 2, 3.14, 3.15, 6])('keys and blends %f apart turn evenly, the short way', (angle) => {
    const turn = (...angles) => ({ channels: [channel(0, 'rotation', angles.keys(), angles.flatMap(aboutZ))] });
    const rig = new Rig(chain(1, [turn(1, 1 + angle), turn(1 + angle)]));
    const short = angle > Math.PI ? angle - 2 * Math.PI : angle;
    const expected = shares.flatMap((share) => matrixOf(1 + share * short));
    expect(worstError(rig.pose(at(...shares)), expected)).toBeLessThan(2e-6);
    const start = at(...shares.map(() => 0));
    const blend = { ...start, clips: start.clips.map(() => 1), weights: Float32Array.from(shares) };
    expect(worstError(rig.pose({ ...start, blend }), expected)).toBeLessThan(4e-6);
  });

  test('a spline that just misses zero stays accurate there', () => {
    const flat = [0, 0, 0, 0];
    const values = [flat, aboutZ(1), flat, flat, aboutZ(1.001).map((value) => -value), flat].flat();
    const options = chain(1, [{ channels: [channel(0, 'rotation', [0.1, 0.8], values, 'CUBICSPLINE')] }]);
    const crowd = at(...Array.from({ length: 101 }, (_, i) => 0.45 + 0.35 * (i / 50 - 1) ** 5));
    expect(worstError(new Rig(options).pose(crowd), referencePose(options, crowd))).toBeLessThan(TOLERANCE);
  });

  test('a spline from q to -q keeps its rotation where it passes through zero', () => {
    const flat = [0, 0, 0, 0];
    const values = [flat, aboutZ(1), flat, flat, aboutZ(1).map((value) => -value), flat].flat();
    const rig = new Rig(chain(1, [{ channels: [channel(0, 'rotation', [0, 1], values, 'CUBICSPLINE')] }]));
    const expected = [1, 1, 1].flatMap(matrixOf);
    expect(worstError(rig.pose(at(0.25, 0.5, 0.75)), expected)).toBeLessThan(TOLERANCE);
  });
});

describe('sizes', () => {
  test('a blend of more rotations than one block holds', () => {
    const options = randomRig({ ...MANY_BANDS, nodeCount: 70, maxKeys: 3, density: 1 });
    const crowd = randomCrowd(options, { seed: 4, count: 9, isBlended: true });
    expect(worstError(new Rig(options).pose(crowd), referencePose(options, crowd))).toBeLessThan(TOLERANCE);
  });

  test('a crowd of any length may end where the arena does', () => {
    const tight = new Arena(2 ** 20 - 256);
    for (let count = 1; count <= 12; count++) {
      tight.reset();
      const rig = new Rig({ ...chain(50, [{ channels: [slide([0], [3])] }]), arena: tight });
      tight.u8(tight.capacity - tight.used - count * 50 * 64);
      expect(xOf(rig.pose(at(...Array(count).keys()), tight.f32(count * 50 * 16)))).toEqual(Array(count * 50).fill(3));
    }
  });

  test.each([arena, undefined])('a crowd of several runs is posed as its parts are', (where) => {
    arena.reset();
    const options = randomRig({ ...MANY_BANDS, nodeCount: 3, maxKeys: 6 });
    const count = 1503;
    const crowd = randomCrowd(options, { seed: 3, count, loop: true, layers: 3, turns: 2, isPlaced: true });
    expect(count).toBeGreaterThan(2 * runLength(crowd));
    const rig = new Rig({ ...options, arena: where });
    const out = guarded(Float32Array, count * 48, where);
    expect(rig.pose(placed(crowd, where), out.array)).toBe(out.array);
    out.expectIntact();
    for (let start = 0; start < count; start += 301) {
      const part = rig.pose(slice(crowd, start, start + 301));
      expect(worstError(out.array.subarray(48 * start, 48 * start + part.length), part)).toBe(0);
    }
  });

  test('the deepest rig works, though one character is larger than the window', () => {
    const options = chain(16384, [{ channels: [slide([0, 8], [0, 8])] }]);
    for (let node = 1; node < 16384; node++) options.translations[3 * node] = 1;
    const xs = xOf(new Rig(options).pose(at(0, 1, 2, 3, 4)));
    expect(xs.findIndex((x, i) => x !== (i % 16384) + Math.floor(i / 16384))).toBe(-1);
    expect(xs).toHaveLength(5 * 16384);
  });

  test('morph weights may outnumber what the window holds', () => {
    const count = 50_001;
    const values = Array.from({ length: 2 * count }, (_, i) => (i < count ? i : i - count + 8));
    const rig = new Rig(chain(1, [{ channels: [channel(0, 'weights', [0, 8], values)] }]));
    const weights = rig.morphWeights(at(0, 1, 2, 3, 4), 0);
    expect(weights.findIndex((weight, i) => weight !== (i % count) + Math.floor(i / count))).toBe(-1);
    expect(weights).toHaveLength(5 * count);
  });

  test('a rig keeps working after its arrays are changed, and after the cache has dropped it', () => {
    const options = chain(2, [{ channels: [slide([0, 2], [0, 6])] }]);
    const rig = new Rig(options);
    options.clips[0].channels[0].values.fill(9);
    options.scales.fill(9);
    expect(xOf(rig.pose(at(1)))).toEqual([3, 3]);
    const filler = { ...chain(1), weights: [new Float32Array(150_000)] };
    for (let i = 0; i < 3; i++) new Rig(filler).pose(at(0));
    expect(xOf(rig.pose(at(2)))).toEqual([6, 6]);
  });
});
