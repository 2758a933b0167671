// Rigs in f64, straight from the glTF 2.0 specification: no tables, whole 4 x 4 matrices, and a climb for each joint.
import { product } from '../../support/quaternions.js';
import { sampleKeyframes, slerp, unit } from '../tracks/reference.js';

const WIDTHS = { translation: 3, rotation: 4, scale: 3 };
const REST = { translation: 'translations', rotation: 'rotations', scale: 'scales' };
const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

const item = (array, width, index) => Array.from(array.subarray(index * width, (index + 1) * width));
const lerp = (a, b, t) => a.map((value, i) => (1 - t) * value + t * b[i]);

function sampleChannel(channel, time) {
  const { times, values, interpolation, path } = channel;
  const width = values.length / times.length / (interpolation === 'CUBICSPLINE' ? 3 : 1);
  return sampleKeyframes(channel, width, path === 'rotation', time);
}

const conjugate = ([x, y, z, w]) => [-x, -y, -z, w];

const turned = (q, v) => product(product(q, [...v, 0]), conjugate(q)).slice(0, 3);

export function durationOf({ channels, duration }) {
  if (duration !== undefined) return Math.fround(duration);
  return channels.length === 0 ? 0 : Math.max(...channels.map(({ times }) => times.at(-1)));
}

const loops = (clip, crowd) => (clip.loop ?? crowd.loop) && durationOf(clip) > 0;

function timeIn(clip, crowd, time) {
  const duration = durationOf(clip);
  if (loops(clip, crowd)) return Math.fround((time % duration) + (time % duration < 0 ? duration : 0));
  return (clip.loop ?? crowd.loop) ? duration : Math.min(time, duration);
}

/** What a clip's channels make of `otherwise`. */
function clipValue(clip, time, node, path, otherwise) {
  return clip.channels
    .filter((channel) => channel.node === node && channel.path === path)
    .reduce((value, channel) => {
      const sample = sampleChannel(channel, time);
      return channel.index === undefined ? sample : value.with(channel.index, sample[0]);
    }, otherwise);
}

function mix(value, other, weight, isRotation, isAdditive) {
  if (isRotation) return slerp(value, isAdditive ? product(value, other) : other, weight);
  return isAdditive ? value.map((own, i) => own + weight * other[i]) : lerp(value, other, weight);
}

function playOver(value, clip, time, weight, node, path, rest) {
  const neutral = path === 'rotation' ? [0, 0, 0, 1] : rest.map(() => 0);
  const other = clipValue(clip, time, node, path, clip.additive ? neutral : rest);
  if (weight === 1 && !clip.additive) return other;
  return mix(value, other, weight, path === 'rotation', clip.additive);
}

/** The crowd's own clip, and then those of its layers. */
function playedBy(options, crowd, character, node) {
  return [crowd, ...[crowd.blend ?? []].flat()].map(({ clips, times, weights, mask }) => ({
    clip: options.clips[clips[character]],
    time: times[character],
    weight: Math.min(1, Math.max(0, weights?.[character] ?? 1)) * (mask?.[node] ?? 1),
  }));
}

function blendedValue(options, crowd, character, node, path, rest) {
  return playedBy(options, crowd, character, node).reduce(
    (value, { clip, time, weight }) => playOver(value, clip, timeIn(clip, crowd, time), weight, node, path, rest),
    rest,
  );
}

function restOf(options, node, path) {
  const rest = item(options[REST[path]], WIDTHS[path], node);
  return path === 'rotation' ? unit(rest) : rest;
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
      const [translation, rotation, scale] = Object.keys(WIDTHS).map((path) =>
        blendedValue(options, crowd, character, node, path, restOf(options, node, path)),
      );
      const turns = (crowd.turns ?? []).filter((turn) => turn.node === node);
      const last = turns.reduce((q, { rotations }) => product(q, unit(item(rotations, 4, character))), rotation);
      return multiply(Array.from(options.matrices?.[node] ?? IDENTITY), compose(translation, last, scale));
    });
    return Array.from(joints).flatMap((jointNode, joint) => {
      let matrix = inverseBindMatrices ? item(inverseBindMatrices, 16, joint) : IDENTITY;
      for (let node = jointNode; node >= 0; node = parents[node]) matrix = multiply(locals[node], matrix);
      return crowd.placements ? multiply(item(crowd.placements, 16, character), matrix) : matrix;
    });
  });
}

export function referenceMorphWeights(options, crowd, node, count) {
  const rest = Array.from(options.weights?.[node] ?? new Float32Array(count));
  return Array.from(crowd.clips).flatMap((_, character) =>
    blendedValue(options, crowd, character, node, 'weights', rest),
  );
}

/** Walks through the clip lap by lap, and adds up each stretch in the node's own frame. */
function clipMotion(options, crowd, clip, time, seconds, node) {
  const at = (moment) =>
    ['translation', 'rotation'].map((path) => {
      const rest = restOf(options, node, path);
      return playOver(rest, clip, Math.fround(moment), 1, node, path, rest);
    });
  let [move, turn] = [
    [0, 0, 0],
    [0, 0, 0, 1],
  ];
  const walk = (from, to) => {
    const [[start, facing], [end, laterFacing]] = [at(from), at(to)];
    const back = product(turn, conjugate(facing));
    const stretch = turned(
      back,
      end.map((value, i) => value - start[i]),
    );
    [move, turn] = [move.map((value, i) => value + stretch[i]), product(back, laterFacing)];
  };
  let from = timeIn(clip, crowd, time);
  if (loops(clip, crowd)) {
    const duration = durationOf(clip);
    let to = from + seconds;
    for (; to >= duration; [from, to] = [0, to - duration]) walk(from, duration);
    for (; to < 0; [from, to] = [duration, to + duration]) walk(from, 0);
    walk(from, to);
  } else walk(from, timeIn(clip, crowd, time + seconds));
  const [, first] = at(0);
  return [turned(first, move), product(product(first, turn), conjugate(first))];
}

/** For a node without a parent or a matrix. `seconds` has a number for each character. */
export function referenceRootMotion(options, crowd, seconds, node) {
  return Array.from(crowd.clips, (_, character) =>
    playedBy(options, crowd, character, node).reduce(
      (total, { clip, time, weight }) =>
        clipMotion(options, crowd, clip, time, seconds[character], node).map((part, i) =>
          mix(total[i], part, weight, i === 1, clip.additive),
        ),
      [
        [0, 0, 0],
        [0, 0, 0, 1],
      ],
    ),
  ).flat(2);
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
