// Poses a job's crowd. Each function writes `stride` bytes for each of `count` characters, from number `start` on.
import { firstLanes, secondLanes, thirdLanes } from '../core/lanes';
import { takeSteps } from './hierarchy';
import { playLayers } from './layers';
import {
  HEADER_MOVING_STEPS,
  HEADER_STEPS,
  HEADER_STEPS_END,
  HEADER_WORLDS,
  JOB_END,
  JOB_PLACEMENTS,
  JOB_TARGET,
  JOB_TURNS,
  LANES,
  MATRIX_BYTES,
  VECTOR_BYTES,
} from './layout';
import { applyTurns, undoTurns } from './turns';

const IDENTITY = memory.data<f32>([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1], 16);

/** Makes the matrices of the characters from `first` on the parent of the roots. */
function place(rig: usize, placements: usize, first: u32, last: u32): void {
  const world = rig + load<u32>(rig, HEADER_WORLDS);
  for (let column: usize = 0; column < usize(MATRIX_BYTES); column += VECTOR_BYTES) {
    const a = v128.load(placements + column + first * MATRIX_BYTES);
    const b = v128.load(placements + column + min(first + 1, last) * MATRIX_BYTES);
    const c = v128.load(placements + column + min(first + 2, last) * MATRIX_BYTES);
    const d = v128.load(placements + column + min(first + 3, last) * MATRIX_BYTES);
    v128.store(world + column, firstLanes(a, b, c, d));
    v128.store(world + column, secondLanes(a, b, c, d), 64);
    v128.store(world + column, thirdLanes(a, b, c, d), 128);
  }
}

export function poseCrowd(rig: usize, job: usize, start: u32, count: u32, out: usize, stride: u32): void {
  const placements = load<usize>(job, JOB_PLACEMENTS);
  const hasTurns = load<u32>(job, JOB_TURNS) < load<u32>(job, JOB_END);
  const steps = rig + load<u32>(rig, HEADER_STEPS);
  const end = rig + load<u32>(rig, HEADER_STEPS_END);
  // Steps that are the same for everyone are taken only once.
  const moving = placements !== 0 || hasTurns ? steps : rig + load<u32>(rig, HEADER_MOVING_STEPS);
  takeSteps(rig, steps, moving, out, 0, 1);
  const last = start + count - 1;
  for (let done: u32 = 0; done < count; done += LANES) {
    playLayers(rig, job, start + done, last);
    if (hasTurns) applyTurns(rig, job, start + done, last);
    if (placements !== 0) place(rig, placements, start + done, last);
    takeSteps(rig, moving, end, out + done * stride, stride, count - done);
    if (hasTurns) undoTurns(rig, job);
  }
  if (placements !== 0) place(rig, IDENTITY, 0, 0);
}

/** Morph weights are written as they are blended. */
export function morphCrowd(rig: usize, job: usize, start: u32, count: u32, out: usize, stride: u32): void {
  const places = rig + load<u32>(job, JOB_TARGET);
  const last = count - 1;
  for (let first: u32 = 0; first < count; first += LANES) {
    playLayers(rig, job, start + first, start + last);
    const a = out + first * stride;
    const b = out + min(first + 1, last) * stride;
    const c = out + min(first + 2, last) * stride;
    const d = out + min(first + 3, last) * stride;
    for (let at: usize = 0; at < stride; at += 4) {
      const four = v128.load(rig + load<u32>(places + at));
      v128.store32_lane(a + at, four, 0);
      v128.store32_lane(b + at, four, 1);
      v128.store32_lane(c + at, four, 2);
      v128.store32_lane(d + at, four, 3);
    }
  }
}
