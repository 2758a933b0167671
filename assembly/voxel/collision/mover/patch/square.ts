// A grid whose axes are the world's, in some order and direction. Its vectors are [x, y, z, z] by the world's axes.
import { CHUNK_HEIGHT, META_VSID } from '../../../layout';
import { wordAt } from '../../../query/lookup';
import { ANCHOR, axisPart, isAskew, partOf, voxelSize } from '../../frame';
import { STEP_SLACK } from '../job';
import { JOB_STEP_HEIGHT, JOB_UP } from '../layout';
import { masksOf } from './masks';
import { MIRROR, PATCH, UNIT_FIRST, UNIT_LAST } from './record';

export const SQUARE = memory.data(208, 16);
/** -1 where the grid's axis runs against the world's. */
export const FLIP = 0;
/** Cell c from the anchor is the grid's cell (c + OFFSET) ^ FLIP. */
export const OFFSET = 16;
/** A swizzle from the world's order of axes to the grid's. */
export const TO_GRID = 32;
const MASK_TABLES = 48;
/** -1 on the axis that is up, and the same if up is its positive direction. */
export const UP_AXIS = 64;
export const UP_IS_POSITIVE = 80;
/** On the axis that is up, the layers that a body may step up. */
export const STEP_LAYERS = 96;
/** The layers of a patch. */
export const PATCH_SIDES = 112;
/** In the grid's order: 4 on the axis that is up, unless that is z. */
export const UNIT_STRIDE = 128;
/** Two vectors of f64. A move below this is mirrored, so that one without a vertical part counts as falling. */
export const FALLING_BELOW = 144;
/** In the grid's order too: the sides of a chunk. */
export const CHUNK_SIDES = 176;
/** An i32: STEP_LAYERS as a number. */
export const MOST_STEPS = 192;

const LEAST_RISE: f64 = 1e-300;

// @inline
export function square(field: i32): v128 {
  return v128.load(SQUARE + field);
}

// @inline
function setLane(field: i32, lane: i32, value: i32): void {
  store<i32>(SQUARE + field + 4 * lane, value);
}

function gridAxisOf(axis: i32): i32 {
  return axisPart(axis, 0) !== 0 ? 0 : axisPart(axis, 1) !== 0 ? 1 : 2;
}

/** The world's axis that is up, or -1 if up is slanted. */
function upAxis(): i32 {
  for (let axis = 0; axis < 3; axis++) {
    if (partOf(JOB_UP, (axis + 1) % 3) === 0 && partOf(JOB_UP, (axis + 2) % 3) === 0) return axis;
  }
  return -1;
}

/** Describes the grid that was entered last. Returns false if it, or up, is askew. */
export function describeSquare(meta: usize): bool {
  const up = upAxis();
  if (isAskew || up < 0) return false;
  const tallAxis = gridAxisOf(up);
  const steps = <i32>min<f64>((load<f64>(JOB_STEP_HEIGHT) * STEP_SLACK) / voxelSize(), 8);
  store<i32>(SQUARE, steps, MOST_STEPS);
  for (let lane = 0; lane < 4; lane++) {
    const axis = min(lane, 2);
    const along = gridAxisOf(axis);
    const sign = axisPart(axis, along);
    const isPositiveUp = axis === up && partOf(JOB_UP, axis) > 0;
    setLane(FLIP, lane, -i32(sign < 0));
    setLane(OFFSET, lane, <i32>(sign * partOf(ANCHOR, along)));
    setLane(TO_GRID, along, 0x03020100 + 0x04040404 * axis);
    setLane(MASK_TABLES, lane, <i32>masksOf(tallAxis, along));
    setLane(UP_AXIS, lane, -i32(axis === up));
    setLane(UP_IS_POSITIVE, lane, -i32(isPositiveUp));
    setLane(STEP_LAYERS, lane, axis === up ? steps : 0);
    setLane(PATCH_SIDES, lane, axis === up ? 8 : 4);
    setLane(UNIT_STRIDE, lane, lane === tallAxis && lane < 2 ? 4 : 0);
    setLane(CHUNK_SIDES, lane, lane < 2 ? wordAt(meta, META_VSID) : CHUNK_HEIGHT);
    store<f64>(SQUARE + 8 * lane, isPositiveUp ? LEAST_RISE : 0, FALLING_BELOW);
  }
  setLane(TO_GRID, 3, load<i32>(SQUARE, TO_GRID + 8));
  return true;
}

// @inline
export function crossesChunks(unit: usize): bool {
  const differing = v128.xor(v128.load(unit, UNIT_FIRST), v128.load(unit, UNIT_LAST));
  return !i32x4.all_true(i32x4.lt_u(differing, square(CHUNK_SIDES)));
}

/** Whether a body's patch has a solid voxel in the cells from `first` to `last`. */
// @inline
export function hasSolid(record: usize, first: v128, last: v128): bool {
  // Where the body's cells run against the grid's, cell c is layer 7 - c, which is c ^ 7.
  const isReversed = v128.xor(v128.load(record, MIRROR), square(FLIP));
  const entries = v128.xor(v128.or(i32x4.shl(first, 3), last), i32x4.shr_u(isReversed, 26));
  const masks = i32x4.add(i32x4.shl(entries, 4), square(MASK_TABLES));
  const across = v128.and(v128.load(i32x4.extract_lane(masks, 0)), v128.load(i32x4.extract_lane(masks, 1)));
  return v128.any_true(v128.and(across, v128.and(v128.load(i32x4.extract_lane(masks, 2)), v128.load(record, PATCH))));
}
