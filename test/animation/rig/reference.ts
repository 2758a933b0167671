// Rigs in f64, straight from the glTF 2.0 specification: no tables, whole 4 x 4 matrices, and a climb for each joint.

const WIDTHS = { translation: 3, rotation: 4, scale: 3 };
const REST = { translation: 'translations', rotation: 'rotations', scale: 'scales' };
const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

const item = (array, width, index) => Array.from(array.subarray(index * width, (index + 1) * width));
const normalise = (q) => q.map((value) => value / Math.hypot(...q));
const lerp = (a, b, t) => a.map((value, i) => (1 - t) * value + t * b[i]);
const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);

function slerp(a, b, t) {
  const sign = dot(a, b) < 0 ? -1 : 1;
  const angle = Math.acos(Math.min(1, Math.abs(dot(a, b))));
  if (angle < 1e-7) return a;
  return a.map((value, i) => (Math.sin(angle * (1 - t)) * value + sign * Math.sin(angle * t) * b[i]) / Math.sin(angle));
}

function sampleChannel({ times, values, interpolation, path }, time) {
  const isCubic = interpolation === 'CUBICSPLINE';
  const width = values.length / times.length / (isCubic ? 3 : 1);
  const finish = path === 'rotation' ? normalise : (value) => value;
  const keyAt = (key) => item(values, width, isCubic ? 3 * key + 1 : key);
  const key = times.findLastIndex((keyTime) => keyTime <= time);
  if (key < 0 || key === times.length - 1 || interpolation === 'STEP') return finish(keyAt(Math.max(key, 0)));
  const duration = times[key + 1] - times[key];
  const t = (time - times[key]) / duration;
  const [from, to] = [keyAt(key), keyAt(key + 1)];
  if (!isCubic) return (path === 'rotation' ? slerp : lerp)(finish(from), finish(to), t);
  const [leaving, arriving] = [item(values, width, 3 * key + 2), item(values, width, 3 * key + 3)];
  return finish(
    from.map(
      (_, i) =>
        (2 * t ** 3 - 3 * t ** 2 + 1) * from[i] +
        duration * (t ** 3 - 2 * t ** 2 + t) * leaving[i] +
        (-2 * t ** 3 + 3 * t ** 2) * to[i] +
        duration * (t ** 3 - t ** 2) * arriving[i],
    ),
  );
}

export function durationOf({ channels }) {
  return channels.length === 0 ? 0 : Math.max(...channels.map(({ times }) => times.at(-1)));
}

function playedValue(options, { clips, times }, loop, character, node, path, rest) {
  const clip = options.clips[clips[character]];
  const channel = clip.channels.find((candidate) => candidate.node === node && candidate.path === path);
  if (channel === undefined) return rest;
  const duration = durationOf(clip);
  let time = times[character];
  if (loop) time = duration > 0 ? Math.fround((time % duration) + (time % duration < 0 ? duration : 0)) : 0;
  return sampleChannel(channel, time);
}

function blendedValue(options, crowd, character, node, path, rest) {
  const value = playedValue(options, crowd, crowd.loop, character, node, path, rest);
  if (crowd.blend === undefined) return value;
  const other = playedValue(options, crowd.blend, crowd.loop, character, node, path, rest);
  return (path === 'rotation' ? slerp : lerp)(value, other, Math.min(1, Math.max(0, crowd.blend.weights[character])));
}

export function multiply(a, b) {
  return a.map((_, at) => [0, 1, 2, 3].reduce((sum, k) => sum + a[4 * k + (at % 4)] * b[at - (at % 4) + k], 0));
}

/** Each axis is turned as q v q*, rather than by the usual table of products. */
export function compose(translation, [x, y, z, w], scale) {
  const cross = ([a, b, c]) => [y * c - z * b, z * a - x * c, x * b - y * a];
  const column = (axis) => {
    const v = [0, 1, 2].map((i) => (i === axis ? scale[axis] : 0));
    return [...v.map((value, i) => value + 2 * w * cross(v)[i] + 2 * cross(cross(v))[i]), 0];
  };
  return [...column(0), ...column(1), ...column(2), ...translation, 1];
}

export function referencePose(options, crowd) {
  const { parents, joints = parents.map((_, node) => node), inverseBindMatrices } = options;
  return Array.from(crowd.clips).flatMap((_, character) => {
    const locals = Array.from(parents, (_, node) => {
      const [translation, rotation, scale] = Object.entries(WIDTHS).map(([path, width]) => {
        const rest = item(options[REST[path]], width, node);
        return blendedValue(options, crowd, character, node, path, path === 'rotation' ? normalise(rest) : rest);
      });
      return compose(translation, rotation, scale);
    });
    return Array.from(joints).flatMap((jointNode, joint) => {
      let matrix = inverseBindMatrices ? item(inverseBindMatrices, 16, joint) : IDENTITY;
      for (let node = jointNode; node >= 0; node = parents[node]) matrix = multiply(locals[node], matrix);
      return matrix;
    });
  });
}

export function referenceMorphWeights(options, crowd, node, count) {
  const rest = Array.from(options.weights?.[node] ?? new Float32Array(count));
  return Array.from(crowd.clips).flatMap((_, character) =>
    blendedValue(options, crowd, character, node, 'weights', rest),
  );
}

/** The largest difference, relative to the largest magnitude in its group of `group` numbers, or to 1. NaN counts. */
export function worstError(actual, expected, group = 16) {
  if (actual.length !== expected.length) return Infinity;
  let worst = 0;
  for (let start = 0; start < expected.length; start += group) {
    let magnitude = 1;
    for (let i = start; i < start + group; i++) magnitude = Math.max(magnitude, Math.abs(expected[i]));
    for (let i = start; i < start + group; i++) worst = Math.max(worst, Math.abs(actual[i] - expected[i]) / magnitude);
  }
  return worst;
}
