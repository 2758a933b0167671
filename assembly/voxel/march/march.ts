// Marches rays through one box, and keeps the nearest hit of each.

import { BOX_AXES, BOX_META_INDEX, BOX_VOXEL_SIZE } from '../boxes/layout';
import { demote, enqueue, loadZ, spreadZ } from '../query/lanes';
import { denseColorWord, isSparse, metaOf } from '../query/lookup';
import { cullQueue } from './cull';
import { cellEntered, clip, enter, gridIdOf, localize, noteEntered } from './entry';
import {
  PASS_KINDS,
  PURPOSE_ONWARD,
  PURPOSE_SHADOW,
  PURPOSE_VIEW,
  STAGED_BOX,
  STAGED_VIEW,
  VIEW_LOD_DISTANCE,
} from './layout';
import { CHUNK_ROW, ROW_SIZE_MASK } from './levels';
import { passBodies } from './lit/bodies';
import { REACH_SLACK } from './rays';
import {
  CANDIDATE,
  CELL,
  CHUNK_QUEUE,
  ENTERED,
  HIT_CELL,
  HIT_COLOR,
  HIT_DISTANCE,
  HIT_GRID,
  HIT_META,
  HIT_META_INDEX,
  HIT_MIP,
  HIT_NORMAL,
  HIT_POINT,
  HIT_QUEUE,
  HIT_VOXEL_SIZE,
  HIT_WORLD_NORMAL,
  LEVEL,
  LOCAL,
  MIRROR,
  ORIGIN,
  RAY_REACH,
  SLOT,
  SPEED,
  TIME,
  TIME_SCALE,
  TRAVELLED,
  WORD,
} from './record';
import { colorFound } from './sparse/color';
import { walk } from './walk';

function collectHits(queue: usize, end: usize): usize {
  let hits = HIT_QUEUE;
  for (let entry = queue; entry < end; entry += 4) {
    const record = load<usize>(entry);
    hits = enqueue(hits, record, u32(load<u32>(record, WORD) !== 0));
  }
  return hits;
}

/** Leaves the hits of searches as single steps would. A coarse cell is hit at the voxel through which the ray enters. */
function settleSearches(end: usize): void {
  for (let entry = HIT_QUEUE; entry < end; entry += 4) {
    const record = load<usize>(entry);
    const axisBit = noteEntered(record);
    let cell = v128.load(record, CANDIDATE);
    if (load<u32>(record, LEVEL) !== 0) cell = cellEntered(record, axisBit);
    v128.store(record, cell, CELL);
    v128.store(record, v128.and(v128.xor(cell, v128.load(record, MIRROR)), v128.load(CHUNK_ROW, ROW_SIZE_MASK)), LOCAL);
  }
}

function noteHits(box: usize, meta: usize, end: usize): void {
  const id = gridIdOf(box);
  const sparse = isSparse(meta);
  if (sparse) settleSearches(end);
  for (let entry = HIT_QUEUE; entry < end; entry += 4) {
    const record = load<usize>(entry);
    const mirror = v128.load(record, MIRROR);
    const entered = v128.load(record, ENTERED);
    // -1 on the entered axis, negated where that axis falls.
    v128.store(record, i32x4.sub(v128.xor(entered, mirror), mirror), HIT_NORMAL);
    v128.store(record, v128.xor(v128.load(record, CELL), mirror), HIT_CELL);
    store<i32>(record, id, HIT_GRID);
    const time = f64x2.extract_lane(f64x2.pmax(f64x2.splat(0), v128.load64_splat(record, TIME)), 0);
    const distance = load<f64>(record, TRAVELLED) + time * load<f64>(record, TIME_SCALE);
    store<f64>(record, distance, HIT_DISTANCE);
    store<f64>(record, distance * REACH_SLACK, RAY_REACH);
    const x = load<i32>(record, LOCAL);
    const y = load<i32>(record, LOCAL + 4);
    const z = load<i32>(record, LOCAL + 8);
    const slot = load<u32>(record, SLOT);
    const mip = load<u32>(record, LEVEL);
    const color = sparse ? colorFound(record, meta, x, y, z) : denseColorWord(meta, slot, mip, x, y, z);
    store<u32>(record, color, HIT_COLOR);
  }
}

// @inline
function metaIndexOf(box: usize): u32 {
  return <u32>load<f64>(box, BOX_META_INDEX * 8);
}

/** Notes what shading needs to know of the grid, which is gone from the records once the next box is entered. */
function noteSurfaces(box: usize, meta: usize, end: usize): void {
  const metaIndex = metaIndexOf(box);
  for (let entry = HIT_QUEUE; entry < end; entry += 4) {
    const record = load<usize>(entry);
    const cell = v128.load(record, CELL);
    const time = v128.load64_splat(record, TIME);
    const fromXY = f64x2.sub(v128.load(record, ORIGIN), f64x2.convert_low_i32x4_s(cell));
    const fromZ = f64x2.sub(loadZ(record + ORIGIN), f64x2.convert_low_i32x4_s(spreadZ(cell)));
    const point = demote(
      f64x2.add(fromXY, f64x2.mul(v128.load(record, SPEED), time)),
      f64x2.add(fromZ, f64x2.mul(loadZ(record + SPEED), time)),
    );
    v128.store(record, v128.bitselect(f32x4.sub(f32x4.splat(1), point), point, v128.load(record, MIRROR)), HIT_POINT);
    store<f32>(record, <f32>load<f64>(box, BOX_VOXEL_SIZE * 8), HIT_VOXEL_SIZE);
    for (let axis: usize = 0; axis < 3; axis++) {
      const worldAxis = box + BOX_AXES * 8 + axis * 24;
      const along =
        load<f64>(worldAxis) * load<i32>(record, HIT_NORMAL) +
        load<f64>(worldAxis, 8) * load<i32>(record, HIT_NORMAL + 4) +
        load<f64>(worldAxis, 16) * load<i32>(record, HIT_NORMAL + 8);
      store<f32>(record + axis * 4, <f32>along, HIT_WORLD_NORMAL);
    }
    store<f32>(record, 0, HIT_WORLD_NORMAL + 12);
    store<usize>(record, meta, HIT_META);
    store<u32>(record, metaIndex, HIT_META_INDEX);
    store<u32>(record, load<u32>(record, LEVEL), HIT_MIP);
  }
}

function noteShadows(end: usize): void {
  for (let entry = HIT_QUEUE; entry < end; entry += 4) store<f64>(load<usize>(entry), -1, RAY_REACH);
}

/** Marches `count` rays of a cull queue through the staged box. A shadow ray that hits only gets a negative reach. */
export function marchBox(depth: u32, count: u32, purpose: i32): void {
  const box = <usize>STAGED_BOX;
  const queue = cullQueue(depth);
  const end = queue + (count << 2);
  localize(box, queue, end);
  const queued = clip(box, queue, end);
  if (queued === CHUNK_QUEUE) return;
  enter(queued);
  const meta = metaOf(box);
  const passedKinds = purpose & PASS_KINDS;
  if (passedKinds !== 0) passBodies(meta, metaIndexOf(box), gridIdOf(box), queued, passedKinds);
  const forView = purpose === PURPOSE_VIEW;
  const lodDistance = forView ? <i32>load<f32>(STAGED_VIEW, VIEW_LOD_DISTANCE * 4) : 0;
  walk(box, meta, queued, forView, lodDistance > 0 ? lodDistance : i32.MAX_VALUE);
  const hits = collectHits(queue, end);
  if (purpose === PURPOSE_SHADOW) noteShadows(hits);
  else noteHits(box, meta, hits);
  if (forView || purpose - passedKinds === PURPOSE_ONWARD) noteSurfaces(box, meta, hits);
}
