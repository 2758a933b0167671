// Random rigs and crowds. fast-check picks their shapes, and a seed fills in numbers that differ in every lane.
import fc from 'fast-check';
import { seededRandom } from '../../../bench/harness/random.js';
import { compose } from './reference.js';

export function dice(seed) {
  const random = seededRandom(seed);
  const between = (min, max) => min + (max - min) * random();
  const below = (count) => Math.floor(count * random());
  return { between, below, pick: (list) => list[below(list.length)], chance: (share) => random() < share };
}

function randomValue({ between, chance }, path, morphCount) {
  const numbers = (length, min, max) => Array.from({ length }, () => between(min, max));
  if (path === 'translation') return numbers(3, -1, 1);
  if (path === 'scale') return numbers(3, 0.7, 1.3).map((value) => (chance(0.1) ? -value : value));
  if (path === 'weights') return numbers(morphCount, -0.5, 1.5);
  const rotation = numbers(4, -1, 1);
  const length = Math.hypot(...rotation) * between(0.98, 1.02);
  return rotation.map((value) => value / length);
}

/** Eighths, so that characters often stand exactly on a key, and some times repeat. */
export function randomTimes(roll, count) {
  const isOnGrid = roll.chance(0.5);
  let time = roll.pick([0, 0, -0.5, 0.25]);
  return Float32Array.from({ length: count }, (_, key) => {
    if (key > 0 && !roll.chance(0.05)) time += isOnGrid ? (1 + roll.below(3)) / 8 : roll.between(0.01, 0.4);
    return time;
  });
}

export function randomChannel(roll, node, path, times, interpolation, morphCount = 0) {
  const isConstant = roll.chance(0.15);
  let value = randomValue(roll, path, morphCount);
  const values = Array.from(times).flatMap(() => {
    const next = randomValue(roll, path, morphCount);
    const isNear = path === 'rotation' && roll.chance(0.3);
    const step = roll.pick([1e-6, 1e-3, 0.1]);
    if (!isConstant) value = isNear ? value.map((part, i) => part / Math.hypot(...value) + step * next[i]) : next;
    const tangent = () => value.map(() => roll.between(-1, 1));
    return interpolation === 'CUBICSPLINE' ? [...tangent(), ...value, ...tangent()] : value;
  });
  return { node, path, times, values: Float32Array.from(values), interpolation };
}

function randomMatrix(roll) {
  const matrix = compose(...['translation', 'rotation', 'scale'].map((path) => randomValue(roll, path)));
  return matrix.with(4, matrix[4] + roll.between(-0.3, 0.3));
}

/** Gives clips durations and loops of their own, makes some additive, keys single morph weights, and fixes matrices. */
function withExtras(roll, options) {
  const single = (channel) => {
    const count = options.weights[channel.node]?.length;
    if (channel.path !== 'weights' || !count || roll.chance(0.5)) return channel;
    return [...Array(count).keys()]
      .filter(() => roll.chance(0.5))
      .map((index) => ({ ...channel, index, values: channel.values.filter((_, i) => i % count === index) }));
  };
  const clips = options.clips.map(({ channels }) => ({
    channels: channels.flatMap(single),
    duration: roll.pick([undefined, undefined, 0, 0.5, roll.between(0.1, 4)]),
    loop: roll.pick([undefined, true, false]),
    additive: roll.chance(0.35),
  }));
  const matrices = Array.from(options.parents, () =>
    roll.chance(0.15) ? Float32Array.from(randomMatrix(roll)) : undefined,
  );
  return { ...options, clips, matrices };
}

export function randomRig({ hasExtras = false, ...shape }) {
  const options = plainRig(shape);
  return hasExtras ? withExtras(dice(shape.seed + 1), options) : options;
}

function plainRig({ seed, nodeCount, clipCount, maxKeys, density, interpolations, hasSkin, sharing = 0.6 }) {
  const roll = dice(seed);
  const order = Array.from({ length: nodeCount }, (_, node) => [roll.between(0, 1), node]).sort();
  const nodes = order.map(([, node]) => node);
  const parents = new Int32Array(nodeCount);
  for (const [i, node] of nodes.entries()) parents[node] = i === 0 || roll.chance(0.1) ? -1 : nodes[roll.below(i)];
  const rest = (path) => Float32Array.from(nodes.flatMap(() => randomValue(roll, path)));
  const morphCounts = nodes.map(() => (roll.chance(0.3) ? 1 + roll.below(11) : 0));
  const clips = Array.from({ length: clipCount }, () => {
    const newTimes = () => randomTimes(roll, 1 + roll.below(maxKeys));
    const sharedTimes = newTimes();
    const channels = nodes.flatMap((node) =>
      ['translation', 'rotation', 'scale', ...(morphCounts[node] ? ['weights'] : [])]
        .filter(() => roll.chance(density))
        .map((path) => {
          const times = roll.chance(sharing) ? sharedTimes : newTimes();
          return randomChannel(roll, node, path, times, roll.pick(interpolations), morphCounts[node]);
        }),
    );
    return { channels };
  });
  const options = {
    parents,
    translations: rest('translation'),
    rotations: rest('rotation'),
    scales: rest('scale'),
    weights: morphCounts.map((count) =>
      count && roll.chance(0.5) ? Float32Array.from(randomValue(roll, 'weights', count)) : undefined,
    ),
    clips,
  };
  if (!hasSkin) return options;
  const joints = Int32Array.from({ length: 1 + roll.below(nodeCount + 1) }, () => roll.below(nodeCount));
  const bind = () => randomMatrix(roll);
  return { ...options, joints, inverseBindMatrices: Float32Array.from(Array.from(joints).flatMap(bind)) };
}

export function randomCrowd({ clips, parents }, { seed, count, loop, isBlended, layers, turns = 0, isPlaced }) {
  const roll = dice(seed);
  const playing = () => {
    const chosen = Uint32Array.from({ length: count }, () => roll.below(clips.length));
    const times = Float32Array.from(chosen, (clip) => {
      const keyTimes = roll.pick(clips[clip].channels)?.times ?? [0];
      if (roll.chance(0.1)) return roll.pick([-1e30, -77.7, 1234.5, 3e38]);
      return roll.chance(0.3) ? roll.pick(keyTimes) : roll.between(-1, keyTimes.at(-1) + 1);
    });
    return { clips: chosen, times };
  };
  const weight = () => (roll.chance(0.3) ? roll.pick([0, 0, 1, -2, 3]) : roll.between(0, 1));
  const forEach = (make) => Float32Array.from(Array.from({ length: count }, make).flat());
  const share = () => roll.pick([0, 0, 1, 1, 0.5, roll.between(0, 1)]);
  const layer = () => ({
    ...playing(),
    weights: forEach(roll.chance(0.1) ? () => 0 : weight),
    mask: roll.chance(0.5) ? Float32Array.from(parents, share) : undefined,
  });
  const turn = () => ({
    node: roll.below(parents.length),
    rotations: forEach(() => randomValue(roll, 'rotation').map((value) => 3 * value)),
  });
  return {
    ...playing(),
    loop,
    blend:
      layers === undefined
        ? isBlended
          ? { ...layer(), mask: undefined }
          : undefined
        : Array.from({ length: layers }, layer),
    turns: Array.from({ length: turns }, turn),
    placements: isPlaced ? forEach(() => randomMatrix(roll)) : undefined,
  };
}

/** The same crowd with each array replaced. `change` is told the numbers that a character has there, or 0 for a mask. */
export function mapArrays(crowd, change) {
  const WIDTHS = { mask: 0, rotations: 4, placements: 16 };
  const map = (value, key) => {
    if (ArrayBuffer.isView(value)) return change(value, WIDTHS[key] ?? 1);
    if (Array.isArray(value)) return value.map(map);
    if (typeof value !== 'object') return value;
    return Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, map(inner, name)]));
  };
  return map(crowd);
}

const seed = fc.noShrink(fc.noBias(fc.integer()));

export const rigShapes = fc.record({
  seed,
  nodeCount: fc.integer({ min: 1, max: 12 }),
  clipCount: fc.integer({ min: 1, max: 4 }),
  maxKeys: fc.constantFrom(2, 6, 20, 70),
  density: fc.constantFrom(0.15, 0.5, 1),
  interpolations: fc.subarray([undefined, 'LINEAR', 'STEP', 'CUBICSPLINE'], { minLength: 1 }),
  hasSkin: fc.boolean(),
  hasExtras: fc.constantFrom(true, true, false),
});

export const crowdShapes = fc.record({
  seed,
  count: fc.integer({ min: 0, max: 13 }),
  loop: fc.constantFrom(undefined, false, true),
  isBlended: fc.boolean(),
  layers: fc.constantFrom(2, 1, 4, undefined, 0, 9),
  turns: fc.constantFrom(0, 1, 4),
  isPlaced: fc.boolean(),
});

/** A chain of nodes at the origin, in which each is the child of the one before. */
export function chain(nodeCount, clips = [{ channels: [] }]) {
  return {
    parents: Int32Array.from({ length: nodeCount }, (_, node) => node - 1),
    translations: new Float32Array(3 * nodeCount),
    rotations: Float32Array.from({ length: 4 * nodeCount }, (_, i) => Number(i % 4 === 3)),
    scales: new Float32Array(3 * nodeCount).fill(1),
    clips,
  };
}

export function channel(node, path, times, values, interpolation = undefined) {
  return { node, path, times: Float32Array.from(times), values: Float32Array.from(values), interpolation };
}

/** Characters that play clip 0. */
export function at(...times) {
  return { clips: new Uint32Array(times.length), times: Float32Array.from(times) };
}

/** Every channel has many key times of its own, so that they cannot share one band. */
export const MANY_BANDS = {
  seed: 7,
  nodeCount: 14,
  clipCount: 2,
  maxKeys: 300,
  density: 0.9,
  interpolations: ['LINEAR', 'LINEAR', 'STEP', 'CUBICSPLINE'],
  hasSkin: false,
  sharing: 0.1,
};

/** Each of many clips moves a few nodes, so that it stores only some of the sections. */
export const MANY_SECTIONS = {
  seed: 11,
  nodeCount: 40,
  clipCount: 40,
  maxKeys: 70,
  density: 0.06,
  interpolations: ['LINEAR', 'LINEAR', 'LINEAR', 'CUBICSPLINE'],
  hasSkin: false,
  hasExtras: true,
  sharing: 1,
};
