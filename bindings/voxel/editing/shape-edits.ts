// Fills and clears shapes, a chunk at a time, so that a store need not hold all runs of a large one at once.
import {
  NO_RADIUS,
  SHAPE_CENTER,
  SHAPE_MAX,
  SHAPE_MIN,
  SHAPE_RADIUS,
  STAGED_SHAPE,
} from '../../../assembly/voxel/editing/layout.js';
import { CHUNK_HEIGHT } from '../../../assembly/voxel/layout.js';
import type { Heap } from '../../core/heap.js';
import { expectColor } from '../geometry/arguments.js';
import { type Bounds, contains, forEachCell, isEmpty } from '../geometry/bounds.js';
import type { ChunkRuns } from '../storage/chunk-store.js';
import type { ShapeEdit } from '../storage/edit-store.js';
import type { Pool } from '../storage/pool.js';
import type { Triple } from '../types.js';
import { EditPlan } from './edit-plan.js';
import type { Shape } from './shapes.js';
import { chunkOf, slotCollision } from './slot-collision.js';

/** In place of a colour. */
const CLEAR = -1;

function beginPlan(pool: Pool, edit: ShapeEdit): EditPlan {
  const plan = new EditPlan(pool, edit.color === undefined);
  plan.deferral?.addShape(edit);
  return plan;
}

function stageShape({ i32, f64 }: Heap, { min, max, sphere }: Shape): number {
  for (let axis = 0; axis < 3; axis++) {
    i32[(STAGED_SHAPE + SHAPE_MIN) / 4 + axis] = min[axis];
    i32[(STAGED_SHAPE + SHAPE_MAX) / 4 + axis] = max[axis];
    if (sphere !== undefined) f64[(STAGED_SHAPE + SHAPE_CENTER) / 8 + axis] = sphere.center[axis];
  }
  f64[(STAGED_SHAPE + SHAPE_RADIUS) / 8] = sphere?.radius ?? NO_RADIUS;
  return STAGED_SHAPE;
}

/** Collects the runs of one chunk, and returns whether there are any. */
function planChunk(plan: EditPlan, shape: Shape, [x, y, z]: Triple, color: number): boolean {
  const { vsid } = plan.pool.meta;
  const shapeAt = stageShape(plan.pool.memory.heap, shape);
  let [resume, runs] = [0, 0];
  do {
    resume = plan.kernels.planShape(shapeAt, x * vsid, y * vsid, z * CHUNK_HEIGHT, color, resume);
    runs += plan.collect();
  } while (resume !== 0);
  return runs > 0;
}

/** The chunks within `rim` voxels of a box, and an axis along which they outnumber the slots, or -1. */
function chunksAround(pool: Pool, box: Bounds, rim: number): Bounds & { longAxis: number } {
  const corner = (voxel: Triple, by: number) => chunkOf(pool, [voxel[0] + by, voxel[1] + by, voxel[2] + by]);
  const [min, max] = [corner(box.min, -rim), corner(box.max, rim)];
  return { min, max, longAxis: pool.meta.poolDims.findIndex((side, axis) => max[axis] - min[axis] >= side) };
}

/**
 * Names the way in which a shape meets a chunk, where other chunks may be met alike. A box has at most 27, and a sphere
 * one: all of the chunk.
 */
function wayOf({ meta: { vsid } }: Pool, { sphere }: Shape, { min, max }: Bounds, index: Triple): string | undefined {
  if (sphere === undefined) return String(index.map((at, axis) => (at === min[axis] ? 0 : at === max[axis] ? 2 : 1)));
  const furthest = [vsid, vsid, CHUNK_HEIGHT].map((side, axis) => {
    return Math.abs((index[axis] + 0.5) * side - sphere.center[axis]) + side / 2;
  });
  // A voxel's width to spare, against rounding.
  return Math.hypot(...furthest) + 1 < sphere.radius ? 'all' : undefined;
}

/** `only` confines the edit to one chunk. */
export function fillShape(pool: Pool, shape: Shape, color: number, only?: Triple): void {
  expectColor('color', color);
  if (isEmpty(shape)) return;
  const chunks = only === undefined ? chunksAround(pool, shape, 0) : { min: only, max: only, longAxis: -1 };
  const { min, max, longAxis } = chunks;
  if (longAxis >= 0 && pool.arrivals === undefined) {
    // Refused here, so that a huge shape takes no time. Its middle row shows the collision.
    const first = min.map((low, axis) => (axis === longAxis ? low : (low + max[axis]) >> 1)) as Triple;
    const second = first.map((value, axis) => value + (axis === longAxis ? pool.meta.poolDims[axis] : 0)) as Triple;
    throw slotCollision(pool, second, first, shape);
  }
  const plan = beginPlan(pool, { shape, color });
  // A large shape is planned once for the empty slots that it meets alike.
  const planned = new Map<string | undefined, ChunkRuns>();
  forEachCell(chunks, (index) => {
    if (plan.deferral?.hides(index)) return;
    const slot = pool.slotOf(...index);
    const way = pool.indexIn(slot) === undefined ? wayOf(pool, shape, chunks, index) : undefined;
    const known = planned.get(way);
    if (known === undefined && !planChunk(plan, shape, index, color)) return;
    const other = plan.claim(index);
    if (other !== undefined) throw slotCollision(pool, index, other, shape);
    if (known !== undefined) plan.add({ ...known, slot });
    else if (way !== undefined) planned.set(way, plan.flush()[0]);
    else plan.flush();
  });
  plan.commit();
}

export function clearShape(pool: Pool, shape: Shape): void {
  if (isEmpty(shape)) return;
  const plan = beginPlan(pool, { shape });
  // Voxels beside the shape are laid bare.
  const chunks = chunksAround(pool, shape, 1);
  const clearIn = (index: Triple) => {
    if (contains(chunks, index) && pool.find(...index) >= 0 && planChunk(plan, shape, index, CLEAR)) plan.flush();
  };
  // A shape larger than the pool costs no more than the chunks that are there.
  if (chunks.longAxis >= 0) pool.chunkIndices().forEach(clearIn);
  else forEachCell(chunks, clearIn);
  plan.commit();
}
