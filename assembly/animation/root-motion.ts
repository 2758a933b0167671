// Finds how far one node moves and turns in some time. Here a vector is one translation or one quaternion, and the
// sampler's lanes are four moments of one clip: its start, its end, and the two ends of that time.
import { addProduct, firstLanes, fourthLanes, secondLanes, thirdLanes } from '../core/lanes';
import { add, conjugate, mul, NO_ROTATION, splatX, splatY, splatZ, sub } from '../core/vectors';
import { multiplyQuaternions } from '../points/quaternion';
import { loopedTime, recordOf, timeInClip } from './clips';
import { loadWeights, playClip } from './layers';
import {
  AXES_BYTES,
  CLIP_DURATION,
  CLIP_FLAGS,
  HEADER_REST_AXES,
  HEADER_STEPS,
  IS_ADDITIVE,
  JOB_LAYERS,
  JOB_LOOP_FLAG,
  JOB_SECONDS,
  JOB_TARGET,
  JOB_TURNS,
  LAYER_BYTES,
  LAYER_CLIPS,
  LAYER_SPANS,
  LAYER_TIMES,
  NO_SECTION,
  SPAN_SECTION,
  SPAN_SHARE,
  STEP_BYTES,
  STEP_ROTATION,
  STEP_TRANSLATION,
} from './layout';
import { dot, normalise, splatW } from './quaternions';
import { SHARE_TERMS_BYTES, slerpShare, storeShareTerms } from './series';

// A motion is a translation, and then a quaternion.
const TURN = 16;
const START = memory.data(32, 16);
const END = memory.data(32, 16);
const FROM = memory.data(32, 16);
const TO = memory.data(32, 16);
const LAP = memory.data(32, 16);
const CLIP_MOTION = memory.data(32, 16);
const TOTAL = memory.data(32, 16);

/** The fourth lane comes out as 0. */
function cross(a: v128, b: v128): v128 {
  const turned = sub(mul(a, v128.shuffle<f32>(b, b, 1, 2, 0, 3)), mul(v128.shuffle<f32>(a, a, 1, 2, 0, 3), b));
  return v128.shuffle<f32>(turned, turned, 1, 2, 0, 3);
}

/** Turns the first three lanes of `v`, and keeps its fourth. */
function rotate(q: v128, v: v128): v128 {
  const once = cross(q, v);
  const twice = add(once, once);
  return add(add(v, mul(splatW(q), twice)), cross(q, twice));
}

// @inline
function storeMotion(to: usize, move: v128, turn: v128): void {
  v128.store(to, move);
  v128.store(to, turn, TURN);
}

/** Fills START, END, FROM and TO from the four lanes of a step's translation and rotation. */
function readMoments(rig: usize, step: usize): void {
  const translation = rig + load<u32>(step, STEP_TRANSLATION);
  const rotation = rig + load<u32>(step, STEP_ROTATION);
  const a = v128.load(translation);
  const b = v128.load(translation, 16);
  const c = v128.load(translation, 32);
  const zeros = f32x4.splat(0);
  const x = v128.load(rotation);
  const y = v128.load(rotation, 16);
  const z = v128.load(rotation, 32);
  const w = v128.load(rotation, 48);
  storeMotion(START, firstLanes(a, b, c, zeros), normalise(firstLanes(x, y, z, w)));
  storeMotion(END, secondLanes(a, b, c, zeros), normalise(secondLanes(x, y, z, w)));
  storeMotion(FROM, thirdLanes(a, b, c, zeros), normalise(thirdLanes(x, y, z, w)));
  storeMotion(TO, fourthLanes(a, b, c, zeros), normalise(fourthLanes(x, y, z, w)));
}

/** motion = lap * motion */
function carry(motion: usize, lap: usize): void {
  const turn = v128.load(lap, TURN);
  const move = add(v128.load(lap), rotate(turn, v128.load(motion)));
  storeMotion(motion, move, normalise(multiplyQuaternions(turn, v128.load(motion, TURN))));
}

/** Each lap of a clip starts where the one before ended, so TO is carried along by as many laps. */
function addLaps(laps: f64): void {
  const before = laps > 0 ? START : END;
  const after = laps > 0 ? END : START;
  const turn = multiplyQuaternions(v128.load(after, TURN), conjugate(v128.load(before, TURN)));
  storeMotion(LAP, sub(v128.load(after), rotate(turn, v128.load(before))), turn);
  for (let left = abs<f64>(laps); left > 0; left = floor<f64>(left / 2)) {
    if (floor<f64>(left / 2) * 2 !== left) carry(TO, LAP);
    carry(LAP, LAP);
  }
}

/** Fills CLIP_MOTION: the way from `time` on, as if the node then faced as it does at the clip's start. */
function findClipMotion(rig: usize, job: usize, clip: u32, time: f32, seconds: f64): void {
  const record = recordOf(rig, clip);
  const duration = load<f32>(record, CLIP_DURATION);
  const loopFlag = load<u32>(job, JOB_LOOP_FLAG);
  const from = timeInClip(record, time, loopFlag);
  let to = timeInClip(record, f32(time + seconds), loopFlag);
  let laps: f64 = 0;
  if (load<u32>(record, CLIP_FLAGS) & loopFlag && duration > 0) {
    const rest = loopedTime(from + seconds, duration);
    laps = nearest<f64>((from + seconds - rest) / duration);
    to = f32(rest);
  }
  playClip(rig, job, clip, 0, duration, from, to);
  readMoments(rig, rig + load<u32>(job, JOB_TARGET));
  if (laps !== 0) addLaps(laps);
  const back = multiplyQuaternions(v128.load(START, TURN), conjugate(v128.load(FROM, TURN)));
  const turn = multiplyQuaternions(multiplyQuaternions(back, v128.load(TO, TURN)), conjugate(v128.load(START, TURN)));
  storeMotion(CLIP_MOTION, rotate(back, sub(v128.load(TO), v128.load(FROM))), turn);
}

const SHARE_TERMS = memory.data(SHARE_TERMS_BYTES, 16);

function shareOf(weights: v128, gap: v128): v128 {
  storeShareTerms(SHARE_TERMS, weights);
  return slerpShare(SHARE_TERMS, gap);
}

/** Blends CLIP_MOTION into TOTAL, as a layer blends a node's own transform. */
function blendMotion(weight: f32, isAdditive: bool): void {
  const weights = f32x4.splat(weight);
  const rest = f32x4.splat(1 - weight);
  const move = addProduct(isAdditive ? v128.load(TOTAL) : mul(v128.load(TOTAL), rest), v128.load(CLIP_MOTION), weights);
  const own = v128.load(TOTAL, TURN);
  const other = isAdditive ? multiplyQuaternions(own, v128.load(CLIP_MOTION, TURN)) : v128.load(CLIP_MOTION, TURN);
  const cosine = dot(own, other);
  const gap = f32x4.splat(1 - abs<f32>(cosine));
  const near = cosine < 0 ? f32x4.neg(other) : other;
  storeMotion(TOTAL, move, normalise(addProduct(mul(own, shareOf(rest, gap)), near, shareOf(weights, gap))));
}

// @inline
function alongAxes(axes: usize, v: v128): v128 {
  const x = mul(v128.load(axes), splatX(v));
  return addProduct(addProduct(x, v128.load(axes, 16), splatY(v)), v128.load(axes, 32), splatZ(v));
}

/** Writes TOTAL as it looks from outside the node's parent, whose axes are given. */
function writeMotion(out: usize, axes: usize): void {
  const turn = v128.load(TOTAL, TURN);
  const own = f32x4.replace_lane(turn, 3, 0);
  const axis = alongAxes(axes, own);
  const square = dot(axis, axis);
  // A mirror reverses the sense of a turn.
  const sense = dot(cross(v128.load(axes), v128.load(axes, 16)), v128.load(axes, 32));
  const scale = square > 0 ? copysign<f32>(sqrt<f32>(dot(own, own)) / sqrt<f32>(square), sense) : f32(0);
  v128.store(out, alongAxes(axes, v128.load(TOTAL)));
  v128.store(out, f32x4.replace_lane(mul(axis, f32x4.splat(scale)), 3, f32x4.extract_lane(turn, 3)), 12);
}

/** A character's weight in a layer, times the mask's share of the node. */
// @inline
function weightIn(layer: usize, character: u32): f32 {
  const span = load<usize>(layer, LAYER_SPANS);
  if (load<i32>(span, SPAN_SECTION) === NO_SECTION) return 0;
  return f32x4.extract_lane(loadWeights(layer, character, character), 0) * load<f32>(span, SPAN_SHARE);
}

/** Writes a motion, `stride` bytes, for each of `count` characters, from number `start` on. */
export function moveCrowd(rig: usize, job: usize, start: u32, count: u32, out: usize, stride: u32): void {
  const step = (load<u32>(job, JOB_TARGET) - load<u32>(rig, HEADER_STEPS)) / STEP_BYTES;
  const axes = rig + load<u32>(rig, HEADER_REST_AXES) + step * AXES_BYTES;
  const base = job + JOB_LAYERS;
  for (let character = start; character < start + count; character++) {
    const seconds = load<f32>(load<usize>(job, JOB_SECONDS) + character * 4);
    storeMotion(TOTAL, f32x4.splat(0), v128.load(NO_ROTATION));
    for (let layer = base; layer < job + load<u32>(job, JOB_TURNS); layer += LAYER_BYTES) {
      const weight: f32 = layer === base ? 1 : weightIn(layer, character);
      if (weight === 0) continue;
      const clip = load<u32>(load<usize>(layer, LAYER_CLIPS) + character * 4);
      findClipMotion(rig, job, clip, load<f32>(load<usize>(layer, LAYER_TIMES) + character * 4), seconds);
      blendMotion(weight, (load<u32>(recordOf(rig, clip), CLIP_FLAGS) & IS_ADDITIVE) !== 0);
    }
    writeMotion(out + (character - start) * stride, axes);
  }
}
