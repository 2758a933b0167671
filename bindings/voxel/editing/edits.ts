// The edits that a grid offers: lists of voxels and shapes, set or cleared.
import { CHUNK_HEIGHT, CHUNK_HEIGHT_SHIFT, COORDINATE_LIMIT, RGB_MASK } from '../../../assembly/voxel/layout.js';
import { RUN_SET } from '../../../assembly/voxel/storage/layout.js';
import { expectArray, expectInteger, mustBe } from '../../core/arguments.js';
import { type ErrorPlace, KinevoxError } from '../../core/errors.js';
import { expectColor, formatTriple } from '../geometry/arguments.js';
import { type Bounds, forEachCell, isEmpty } from '../geometry/bounds.js';
import type { Pool } from '../storage/pool.js';
import type { Triple } from '../types.js';
import { applyPlan } from './apply-plan.js';
import { EditPlan } from './edit-plan.js';
import { Box, type Shape } from './shapes.js';

type RunVisitor = (x: number, y: number, firstZ: number, lastZ: number) => void;

const AXES = [0, 1, 2];

function chunkOf({ vsidShift }: Pool, [x, y, z]: ArrayLike<number> & Iterable<number>): Triple {
  return [x >> vsidShift, y >> vsidShift, z >> CHUNK_HEIGHT_SHIFT];
}

/** Names a pool that holds the resident chunks together with all of `voxels`. */
function slotCollision(pool: Pool, chunk: Triple, other: Triple, voxels: Bounds, place?: ErrorPlace): KinevoxError {
  const { poolDims: present, aabbMin, aabbMax } = pool.meta;
  const [min, max] = [chunkOf(pool, voxels.min), chunkOf(pool, voxels.max)];
  const poolDims = AXES.map((axis) => {
    const span = Math.max(max[axis], aabbMax[axis]) - Math.min(min[axis], aabbMin[axis]) + 1;
    return Math.max(present[axis], 2 ** (32 - Math.clz32(span - 1)));
  });
  const message =
    `Chunk ${formatTriple(chunk)} needs the slot of chunk ${formatTriple(other)} in a pool of ` +
    `${formatTriple(present)}: the edit takes poolDims ${formatTriple(poolDims)}`;
  return Object.assign(new KinevoxError('slot-collision', message, place), { poolDims });
}

/** Checks a list of coordinates, and returns the box around them. */
function checkedCoordinates(xyz: Int32Array): Bounds {
  expectArray('xyz', xyz, 'Int32Array');
  if (xyz.length % 3 !== 0) throw new RangeError(mustBe('xyz.length', 'a multiple of 3', xyz.length));
  const min: Triple = [COORDINATE_LIMIT - 1, COORDINATE_LIMIT - 1, COORDINATE_LIMIT - 1];
  const max: Triple = [-COORDINATE_LIMIT, -COORDINATE_LIMIT, -COORDINATE_LIMIT];
  for (let at = 0, axis = 0; at < xyz.length; at++, axis = axis === 2 ? 0 : axis + 1) {
    const value = xyz[at];
    if (value < -COORDINATE_LIMIT || value >= COORDINATE_LIMIT) {
      expectInteger(`xyz[${at}]`, value, -COORDINATE_LIMIT, COORDINATE_LIMIT - 1);
    }
    if (value < min[axis]) min[axis] = value;
    if (value > max[axis]) max[axis] = value;
  }
  return { min, max };
}

export function setVoxels(pool: Pool, xyz: Int32Array, colors: Uint32Array): void {
  const bounds = checkedCoordinates(xyz);
  expectArray('colors', colors, 'Uint32Array');
  if (3 * colors.length !== xyz.length) {
    throw new RangeError(mustBe('colors.length', `${xyz.length / 3}, one for each voxel`, colors.length));
  }
  const plan = new EditPlan(pool);
  for (let at = 0; at < xyz.length; at += 3)
    plan.keepColorsAround(xyz[at], xyz[at + 1], xyz[at + 2], xyz[at + 2], RUN_SET);
  for (let index = 0, at = 0; at < xyz.length; index++, at += 3) {
    if (colors[index] > RGB_MASK) expectColor(`colors[${index}]`, colors[index]);
    const other = plan.set(xyz[at], xyz[at + 1], xyz[at + 2], xyz[at + 2], colors[index]);
    if (other !== undefined) throw slotCollision(pool, chunkOf(pool, xyz.subarray(at)), other, bounds, { index });
  }
  applyPlan(plan);
}

export function clearVoxels(pool: Pool, xyz: Int32Array): void {
  checkedCoordinates(xyz);
  const plan = new EditPlan(pool);
  const cell: Triple = [0, 0, 0];
  const voxel = new Box(cell, cell);
  for (let at = 0; at < xyz.length; at += 3) {
    for (let axis = 0; axis < 3; axis++) cell[axis] = xyz[at + axis];
    plan.clear(voxel, cell[0], cell[1], cell[2], cell[2]);
  }
  applyPlan(plan);
}

/** Visits the runs of a shape inside one chunk, in the order of its columns. */
function forEachRun({ meta: { vsid } }: Pool, shape: Shape, index: Triple, visit: RunVisitor): void {
  const [left, front, top] = [index[0] * vsid, index[1] * vsid, index[2] * CHUNK_HEIGHT];
  if (top > shape.max[2] || top + CHUNK_HEIGHT <= shape.min[2]) return;
  const [lastX, lastY] = [Math.min(shape.max[0], left + vsid - 1), Math.min(shape.max[1], front + vsid - 1)];
  for (let y = Math.max(shape.min[1], front); y <= lastY; y++) {
    for (let x = Math.max(shape.min[0], left); x <= lastX; x++) {
      const firstZ = Math.max(shape.firstZ(x, y), top);
      const lastZ = Math.min(shape.lastZ(x, y), top + CHUNK_HEIGHT - 1);
      if (firstZ <= lastZ) visit(x | 0, y | 0, firstZ | 0, lastZ | 0);
    }
  }
}

/** The chunks of a shape's box, and an axis along which they outnumber the slots, or -1. */
function chunksOf(pool: Pool, shape: Shape): Bounds & { longAxis: number } {
  const [min, max] = [chunkOf(pool, shape.min), chunkOf(pool, shape.max)];
  return { min, max, longAxis: AXES.findIndex((axis) => max[axis] - min[axis] >= pool.meta.poolDims[axis]) };
}

export function fillShape(pool: Pool, shape: Shape, color: number): void {
  expectColor('color', color);
  if (isEmpty(shape)) return;
  const chunks = chunksOf(pool, shape);
  const { min, max, longAxis } = chunks;
  if (longAxis >= 0) {
    // Refused here, so that a huge shape takes no time. Its middle row shows the collision.
    const first = AXES.map((axis) => (axis === longAxis ? min[axis] : (min[axis] + max[axis]) >> 1)) as Triple;
    const second = first.map((value, axis) => value + (axis === longAxis ? pool.meta.poolDims[axis] : 0)) as Triple;
    throw slotCollision(pool, second, first, shape);
  }
  const plan = new EditPlan(pool);
  forEachCell(chunks, (index) => {
    forEachRun(pool, shape, index, (x, y, firstZ, lastZ) => {
      plan.keepColorsAround(x, y, firstZ, lastZ, RUN_SET);
      const other = plan.set(x, y, firstZ, lastZ, color);
      if (other !== undefined) throw slotCollision(pool, index, other, shape);
    });
  });
  applyPlan(plan);
}

export function clearShape(pool: Pool, shape: Shape): void {
  if (isEmpty(shape)) return;
  const plan = new EditPlan(pool);
  const clearIn = (index: Triple) => {
    if (pool.find(index[0], index[1], index[2]) < 0) return;
    forEachRun(pool, shape, index, (x, y, firstZ, lastZ) => plan.clear(shape, x, y, firstZ, lastZ));
  };
  const chunks = chunksOf(pool, shape);
  // A shape larger than the pool costs no more than the chunks that are there.
  if (chunks.longAxis >= 0) pool.chunkIndices().forEach(clearIn);
  else forEachCell(chunks, clearIn);
  applyPlan(plan);
}
