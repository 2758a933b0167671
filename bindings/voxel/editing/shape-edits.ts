// Fills and clears shapes, a chunk at a time, so that a large one never has all its runs in a sparse grid at once.
import { CHUNK_HEIGHT } from '../../../assembly/voxel/layout.js';
import { expectColor } from '../geometry/arguments.js';
import { type Bounds, contains, forEachCell, isEmpty } from '../geometry/bounds.js';
import type { ChunkRuns } from '../storage/chunk-store.js';
import type { Pool } from '../storage/pool.js';
import type { Triple } from '../types.js';
import { EditPlan } from './edit-plan.js';
import type { Shape } from './shapes.js';
import { chunkOf, slotCollision } from './slot-collision.js';

/** In place of a colour. */
const CLEAR = -1;

function beginPlan(pool: Pool, { min, max, sphere }: Shape): EditPlan {
  const plan = new EditPlan(pool);
  plan.kernels.useBox(...min, ...max);
  if (sphere !== undefined) plan.kernels.useSphere(...sphere.center, sphere.radius);
  return plan;
}

/** Collects the runs of one chunk, and returns whether there are any. */
function planChunk(plan: EditPlan, [x, y, z]: Triple, color: number): boolean {
  const { vsid } = plan.pool.meta;
  let [resume, runs] = [0, 0];
  do {
    resume = plan.kernels.planShape(x * vsid, y * vsid, z * CHUNK_HEIGHT, color, resume);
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

export function fillShape(pool: Pool, shape: Shape, color: number): void {
  expectColor('color', color);
  if (isEmpty(shape)) return;
  const chunks = chunksAround(pool, shape, 0);
  const { min, max, longAxis } = chunks;
  if (longAxis >= 0) {
    // Refused here, so that a huge shape takes no time. Its middle row shows the collision.
    const first = min.map((low, axis) => (axis === longAxis ? low : (low + max[axis]) >> 1)) as Triple;
    const second = first.map((value, axis) => value + (axis === longAxis ? pool.meta.poolDims[axis] : 0)) as Triple;
    throw slotCollision(pool, second, first, shape);
  }
  const plan = beginPlan(pool, shape);
  // A box meets empty slots in at most 27 ways, so a large one is planned only so often.
  const planned = new Map<string, ChunkRuns>();
  forEachCell(chunks, (index) => {
    const slot = pool.slotOf(...index);
    const isRepeatable = shape.sphere === undefined && pool.indexIn(slot) === undefined;
    const way = isRepeatable ? String(index.map((at, axis) => (at === min[axis] ? 0 : at === max[axis] ? 2 : 1))) : '';
    const known = planned.get(way);
    if (known === undefined && !planChunk(plan, index, color)) return;
    const other = plan.claim(index);
    if (other !== undefined) throw slotCollision(pool, index, other, shape);
    if (known !== undefined) plan.add({ ...known, slot });
    else if (isRepeatable) planned.set(way, plan.flush()[0]);
    else plan.flush();
  });
  plan.commit();
}

export function clearShape(pool: Pool, shape: Shape): void {
  if (isEmpty(shape)) return;
  const plan = beginPlan(pool, shape);
  // Voxels beside the shape are laid bare.
  const chunks = chunksAround(pool, shape, 1);
  const clearIn = (index: Triple) => {
    if (contains(chunks, index) && pool.find(...index) >= 0 && planChunk(plan, index, CLEAR)) plan.flush();
  };
  // A shape larger than the pool costs no more than the chunks that are there.
  if (chunks.longAxis >= 0) pool.chunkIndices().forEach(clearIn);
  else forEachCell(chunks, clearIn);
  plan.commit();
}
