// The last passes of a run, which write its instances one by one.
import { lowHalves, lowPairs } from '../core/lanes';
import { add, mul, splatX, splatY, splatZ } from '../core/vectors';
import { HALF } from '../points/block';
import { follow } from './image';
import {
  COLOR,
  DISSOLVE,
  DISSOLVE_ARROW,
  INSTANCE_BYTES,
  INSTANCE_COLOR,
  INSTANCE_STATE,
  INTERACTABLE,
  NODE_MATRIX,
  RECORD_COLOR,
  RECORD_DEPTH,
  RECORD_MATRIX,
  RECORD_NODE,
  RECORD_SHAPE,
  SCALE,
} from './layout';
import { MATRICES, MATRIX_BYTES, parentRow } from './matrices';
import { pathValues } from './paths';
import { has, trackValue } from './terms';
import { MESH_QUAD_BYTES, MESHES } from './turns';

/** A note is scaled first and then turned to its cut direction, which is a child of it in the game. */
export function writeNoteMatrices(records: usize, count: u32, out: usize): void {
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

/** The same for a note whose mesh turns about all axes. */
export function writeTurnedMatrices(records: usize, count: u32, out: usize): void {
  const trackScale = trackValue(SCALE);
  const scales = pathValues(SCALE);
  for (let at: usize = 0, to = out; at < count << 4; at += 16, to += INSTANCE_BYTES) {
    const record = load<usize>(records + (at >> 2));
    const matrix = MATRICES + at * (MATRIX_BYTES / 16);
    const mesh = MESHES + (at >> 6) * MESH_QUAD_BYTES + ((at >> 2) & 12);
    const scale = mul(v128.load(scales + at), trackScale);
    const right = mul(v128.load(matrix), splatX(scale));
    const up = mul(v128.load(matrix, 16), splatY(scale));
    const back = mul(mul(v128.load(matrix, 32), splatZ(scale)), v128.load32_splat(record, RECORD_DEPTH));
    v128.store(to, parentRow(mesh, right, up, back));
    v128.store(to, parentRow(mesh + 48, right, up, back), 16);
    v128.store(to, parentRow(mesh + 96, right, up, back), 32);
    v128.store(to, v128.load(matrix, 48), 48);
  }
}

/** Geometry has its matrix ready, in its node or in its record. */
export function writeGeometryMatrices(records: usize, count: u32, hasNodes: bool, out: usize): void {
  for (let at = records, to = out; at < records + (count << 2); at += 4, to += INSTANCE_BYTES) {
    const record = load<usize>(at);
    copyMatrix(to, hasNodes ? follow(record, RECORD_NODE) + NODE_MATRIX : record + RECORD_MATRIX);
  }
}

// @inline
export function copyMatrix(to: usize, from: usize): void {
  v128.store(to, v128.load(from));
  v128.store(to, v128.load(from, 16), 16);
  v128.store(to, v128.load(from, 32), 32);
  v128.store(to, v128.load(from, 48), 48);
}

/** A wall turns and scales about the middle of its front bottom edge, and its matrix is that of its centre. */
export function writeWallMatrices(records: usize, count: u32, out: usize): void {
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
export function writeColorsAndStates(records: usize, count: u32, animatedBits: u32, out: usize): void {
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
