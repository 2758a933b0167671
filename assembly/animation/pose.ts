// Takes a crowd through sampling and blending, four characters at a time. Lanes past the end of the crowd repeat its
// last character, and write the same values to the same place.
import { ONES } from '../core/vectors';
import { blendNumbers, blendRotations } from './blend';
import { loopedTime } from './crowd';
import { takeSteps } from './hierarchy';
import {
  HEADER_MOVING_STEPS,
  HEADER_STEPS,
  HEADER_STEPS_END,
  LANES,
  LAYER_OTHER_POSE,
  LAYER_POSE,
  LAYER_ROTATIONS,
  LAYER_ROTATIONS_END,
  VECTOR_BYTES,
} from './layout';
import { sampleLayer } from './sample';

const CLIPS = memory.data(VECTOR_BYTES, 16);
const TIMES = memory.data(VECTOR_BYTES, 16);
const WEIGHTS = memory.data(VECTOR_BYTES, 16);

// The crowd that `setCrowd` was last given. Without a blend, `weights` is 0.
let clips: usize = 0;
let times: usize = 0;
let otherClips: usize = 0;
let otherTimes: usize = 0;
let weights: usize = 0;
let isLooping = false;

export function setCrowd(clipsAddress: usize, timesAddress: usize, loop: bool): void {
  clips = clipsAddress;
  times = timesAddress;
  isLooping = loop;
  weights = 0;
}

export function setBlend(clipsAddress: usize, timesAddress: usize, weightsAddress: usize): void {
  otherClips = clipsAddress;
  otherTimes = timesAddress;
  weights = weightsAddress;
}

function loadLanes(rig: usize, fromClips: usize, fromTimes: usize, first: u32, last: u32): void {
  for (let lane: u32 = 0; lane < u32(LANES); lane++) {
    const at = min(first + lane, last) * 4;
    const clip = load<u32>(fromClips + at);
    const time = load<f32>(fromTimes + at);
    store<u32>(CLIPS + lane * 4, clip);
    store<f32>(TIMES + lane * 4, isLooping ? loopedTime(rig, clip, time) : time);
  }
}

/** Fills WEIGHTS, held to 0..1. Returns whether any is above 0. */
// @inline
function loadWeights(first: u32, last: u32): bool {
  const four = f32x4(
    load<f32>(weights + first * 4),
    load<f32>(weights + min(first + 1, last) * 4),
    load<f32>(weights + min(first + 2, last) * 4),
    load<f32>(weights + min(first + 3, last) * 4),
  );
  const held = f32x4.pmin(v128.load(ONES), f32x4.pmax(f32x4.splat(0), four));
  v128.store(WEIGHTS, held);
  return v128.any_true(held);
}

/** Fills the layer's first pose for the characters from `first` on. */
function findPose(rig: usize, layer: usize, first: u32, last: u32): void {
  const pose = rig + load<u32>(layer, LAYER_POSE);
  loadLanes(rig, clips, times, first, last);
  sampleLayer(rig, layer, CLIPS, TIMES, pose);
  if (weights === 0 || !loadWeights(first, last)) return;
  const otherPose = rig + load<u32>(layer, LAYER_OTHER_POSE);
  loadLanes(rig, otherClips, otherTimes, first, last);
  sampleLayer(rig, layer, CLIPS, TIMES, otherPose);
  const rotations: usize = load<u32>(layer, LAYER_ROTATIONS);
  blendNumbers(pose, otherPose, rotations, WEIGHTS);
  blendRotations(pose + rotations, otherPose + rotations, load<usize>(layer, LAYER_ROTATIONS_END) - rotations, WEIGHTS);
}

/** Writes `stride` bytes of matrices for each of `count` characters, from number `start` on. */
export function poseCrowd(rig: usize, layerOffset: u32, start: u32, count: u32, out: usize, stride: u32): void {
  const moving = rig + load<u32>(rig, HEADER_MOVING_STEPS);
  const end = rig + load<u32>(rig, HEADER_STEPS_END);
  takeSteps(rig, rig + load<u32>(rig, HEADER_STEPS), moving, out, 0, 1);
  const last = count - 1;
  for (let first: u32 = 0; first < count; first += LANES) {
    findPose(rig, rig + layerOffset, start + first, start + last);
    takeSteps(rig, moving, end, out + first * stride, stride, count - first);
  }
}

/** The same for a layer of morph weights, which are written as they are sampled. */
export function morphCrowd(rig: usize, layerOffset: u32, start: u32, count: u32, out: usize, stride: u32): void {
  const pose = rig + load<u32>(rig + layerOffset, LAYER_POSE);
  const last = count - 1;
  for (let first: u32 = 0; first < count; first += LANES) {
    findPose(rig, rig + layerOffset, start + first, start + last);
    const a = out + first * stride;
    const b = out + min(first + 1, last) * stride;
    const c = out + min(first + 2, last) * stride;
    const d = out + min(first + 3, last) * stride;
    for (let at: usize = 0; at < stride; at += 4) {
      const four = v128.load(pose + at * LANES);
      v128.store32_lane(a + at, four, 0);
      v128.store32_lane(b + at, four, 1);
      v128.store32_lane(c + at, four, 2);
      v128.store32_lane(d + at, four, 3);
    }
  }
}
