// Writes the instances of one run, in short passes over scratch that stays in the first-level cache.
// What a group does not animate costs it no pass, and no pass branches on a single object.

import { lowHalves, lowPairs } from '../core/lanes';
import { add, mul, splatX, splatY, splatZ } from '../core/vectors';
import { HALF } from '../points/block';
import { combineTrackValues, TRACK_VALUES } from './groups';
import { follow } from './image';
import {
  COLOR,
  DEFINITE_POSITION,
  DISSOLVE,
  DISSOLVE_ARROW,
  FLAG_STATIC_LOCAL_ROTATION,
  FLAG_WALLS,
  GROUP_FLAGS,
  GROUP_PARENT,
  INSTANCE_BYTES,
  INSTANCE_COLOR,
  INSTANCE_STATE,
  INTERACTABLE,
  LOCAL_ROTATION,
  NODE_MATRIX,
  NONE,
  OFFSET_POSITION,
  RECORD_COLOR,
  RECORD_DEPTH,
  RECORD_SHAPE,
  SCALE,
  WORLD_ROTATION,
} from './layout';
import { findPositions, MATRICES, MATRIX_BYTES, writeAxes, writeOrigins } from './matrices';
import { combinePaths, PATH_VALUES } from './paths';
import { loadWorldRotations, turnAll, turnByLocalRotations, turnEach } from './rotations';

// @inline
function trackValue(property: u32): v128 {
  return v128.load(TRACK_VALUES + (property << 4));
}

// @inline
function pathValues(property: u32): usize {
  return load<usize>(PATH_VALUES + (property << 2));
}

// @inline
function has(bits: u32, property: u32): bool {
  return (bits & (1 << property)) !== 0;
}

// @inline
function turnByAnimation(property: u32, trackBits: u32, pathBits: u32, count: u32): void {
  if (has(trackBits, property)) turnAll(TRACK_VALUES + (property << 4), count);
  if (has(pathBits, property)) turnEach(pathValues(property), count);
}

export function composeRun(group: usize, records: usize, count: u32, lives: usize, samples: usize, out: usize): void {
  const trackBits = combineTrackValues(group);
  const pathBits = combinePaths(group, samples, count);
  const flags = load<u32>(group, GROUP_FLAGS);
  const parent: usize = load<i32>(group, GROUP_PARENT) === NONE ? 0 : follow(group, GROUP_PARENT) + NODE_MATRIX;
  const isFlying = !has(pathBits, DEFINITE_POSITION);

  loadWorldRotations(records, count);
  findPositions(records, count, lives, pathValues(OFFSET_POSITION), TRACK_VALUES + OFFSET_POSITION * 16, isFlying);
  turnByAnimation(WORLD_ROTATION, trackBits, pathBits, count);
  writeOrigins(count, parent);
  if (flags & FLAG_STATIC_LOCAL_ROTATION) turnByLocalRotations(records, count);
  turnByAnimation(LOCAL_ROTATION, trackBits, pathBits, count);
  writeAxes(count, parent);
  if (flags & FLAG_WALLS) writeWallMatrices(records, count, out);
  else writeNoteMatrices(records, count, out);
  writeLooks(records, count, trackBits | pathBits, out);
}

/** A note is scaled first and then turned to its cut direction, which is a child of it in the game. */
function writeNoteMatrices(records: usize, count: u32, out: usize): void {
  const trackScale = trackValue(SCALE);
  const scales = pathValues(SCALE);
  for (let at: usize = 0, to = out; at < count << 4; at += 16, to += INSTANCE_BYTES) {
    const record = load<usize>(records + (at >> 2));
    const matrix = MATRICES + at * (MATRIX_BYTES / 16);
    const scale = mul(v128.load(scales + at), trackScale);
    const right = mul(v128.load(matrix), splatX(scale));
    const up = mul(v128.load(matrix, 16), splatY(scale));
    v128.store(to, mixAxes(right, up, record + RECORD_SHAPE));
    v128.store(to, mixAxes(right, up, record + RECORD_SHAPE + 8), 16);
    v128.store(to, mul(mul(v128.load(matrix, 32), splatZ(scale)), v128.load32_splat(record, RECORD_DEPTH)), 32);
    v128.store(to, v128.load(matrix, 48), 48);
  }
}

// @inline
function mixAxes(right: v128, up: v128, weights: usize): v128 {
  return add(mul(right, v128.load32_splat(weights)), mul(up, v128.load32_splat(weights, 4)));
}

/** A wall turns and scales about the middle of its front bottom edge, and its matrix is that of its centre. */
function writeWallMatrices(records: usize, count: u32, out: usize): void {
  const trackScale = trackValue(SCALE);
  const scales = pathValues(SCALE);
  const half = v128.load32_splat(HALF);
  for (let at: usize = 0, to = out; at < count << 4; at += 16, to += INSTANCE_BYTES) {
    const record = load<usize>(records + (at >> 2));
    const matrix = MATRICES + at * (MATRIX_BYTES / 16);
    const scale = mul(v128.load(scales + at), trackScale);
    const up = mul(v128.load(matrix, 16), mul(splatY(scale), v128.load32_splat(record, RECORD_SHAPE + 12)));
    const back = mul(v128.load(matrix, 32), mul(splatZ(scale), v128.load32_splat(record, RECORD_DEPTH)));
    v128.store(to, mul(v128.load(matrix), mul(splatX(scale), v128.load32_splat(record, RECORD_SHAPE))));
    v128.store(to, up, 16);
    v128.store(to, back, 32);
    v128.store(to, add(v128.load(matrix, 48), mul(add(up, back), half)), 48);
  }
}

/** Brings the first lanes of three vectors together. The fourth lane is of no use. */
// @inline
function packState(dissolve: v128, dissolveArrow: v128, interactable: v128): v128 {
  return lowHalves(lowPairs(dissolve, dissolveArrow), interactable);
}

/** An animated colour or `interactable` replaces the static one. */
function writeLooks(records: usize, count: u32, animatedBits: u32, out: usize): void {
  const isColorAnimated = has(animatedBits, COLOR);
  const trackColor = trackValue(COLOR);
  const trackState = packState(trackValue(DISSOLVE), trackValue(DISSOLVE_ARROW), trackValue(INTERACTABLE));
  const animatedLanes = has(animatedBits, INTERACTABLE) ? i32x4(-1, -1, -1, 0) : i32x4(-1, -1, 0, 0);
  const colors = pathValues(COLOR);
  const dissolves = pathValues(DISSOLVE);
  const arrows = pathValues(DISSOLVE_ARROW);
  const interactables = pathValues(INTERACTABLE);
  for (let at: usize = 0, to = out; at < count << 4; at += 16, to += INSTANCE_BYTES) {
    const record = load<usize>(records + (at >> 2));
    if (isColorAnimated) v128.store(to, mul(v128.load(colors + at), trackColor), INSTANCE_COLOR);
    else v128.store(to, v128.load(record, RECORD_COLOR), INSTANCE_COLOR);
    const state = packState(v128.load(dissolves + at), v128.load(arrows + at), v128.load(interactables + at));
    v128.store(
      to,
      v128.bitselect(mul(state, trackState), v128.load(record, RECORD_DEPTH), animatedLanes),
      INSTANCE_STATE,
    );
  }
}
