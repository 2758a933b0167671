// Sets and clears lists of voxels.
import {
  PIECE_COLORS,
  PIECE_VOXELS,
  PIECE_XYZ,
  PLAN_CLEAR,
  PLAN_KEEP_COLORS,
  PLAN_SET,
  PLANNED,
  SURVEY,
} from '../../../assembly/voxel/editing/layout.js';
import { COORDINATE_LIMIT, I32_MAX, I32_MIN, RGB_MASK } from '../../../assembly/voxel/layout.js';
import { expectArray, expectInteger, mustBe } from '../../core/arguments.js';
import { stageInput } from '../../core/staging.js';
import { expectColor } from '../geometry/arguments.js';
import type { Bounds } from '../geometry/bounds.js';
import type { ListEdit } from '../storage/edit-store.js';
import type { Pool } from '../storage/pool.js';
import { expectCoordinateList } from '../storage/read-voxels.js';
import type { Triple } from '../types.js';
import { EditPlan } from './edit-plan.js';
import { chunkOf, slotCollision } from './slot-collision.js';

/** Takes the addresses of a piece's coordinates and colours, or 0 for none, its length and its first voxel. */
type PieceVisitor = (xyz: number, colors: number, count: number, first: number) => void;

function forEachPiece({ memory }: Pool, xyz: Int32Array, colors: Uint32Array | undefined, visit: PieceVisitor): void {
  for (let first = 0; 3 * first < xyz.length; first += PIECE_VOXELS) {
    const count = Math.min(PIECE_VOXELS, xyz.length / 3 - first);
    const colorsAt = colors === undefined ? 0 : stageInput(memory.heap, colors, first, count, PIECE_COLORS);
    visit(stageInput(memory.heap, xyz, 3 * first, 3 * count, PIECE_XYZ), colorsAt, count, first);
  }
}

const isOutside = (value: number) => value < -COORDINATE_LIMIT || value >= COORDINATE_LIMIT;

/** Checks every coordinate and colour, and returns the box around the voxels. */
export function surveyList(pool: Pool, xyz: Int32Array, colors?: Uint32Array): Bounds {
  const { heap, kernels } = pool.memory;
  const { i32, u32 } = heap;
  const at = SURVEY / 4;
  for (let word = 0; word < 7; word++) i32[at + word] = word < 3 ? I32_MAX : word < 6 ? I32_MIN : 0;
  forEachPiece(pool, xyz, colors, kernels.surveyVoxels);
  const bounds: Bounds = { min: [i32[at], i32[at + 1], i32[at + 2]], max: [i32[at + 3], i32[at + 4], i32[at + 5]] };
  if (xyz.length > 0 && (bounds.min.some(isOutside) || bounds.max.some(isOutside))) {
    const index = xyz.findIndex(isOutside);
    expectInteger(`xyz[${index}]`, xyz[index], -COORDINATE_LIMIT, COORDINATE_LIMIT - 1);
  }
  if (colors !== undefined && u32[at + 6] > RGB_MASK) {
    const index = colors.findIndex((color) => color > RGB_MASK);
    expectColor(`colors[${index}]`, colors[index]);
  }
  return bounds;
}

/** Visits every chunk of a list at least once, with the number of a voxel in it. */
function forEachChunk(plan: EditPlan, xyz: Int32Array, visit: (chunk: Triple, index: number) => void): void {
  const { pool } = plan;
  forEachPiece(pool, xyz, undefined, (xyzAt, _, count, first) => {
    const listed = plan.kernels.listChunks(xyzAt, count);
    for (let entry = 0; entry < listed; entry++) {
      const index = first + pool.memory.heap.u32[PLANNED / 4 + entry];
      visit(chunkOf(pool, xyz, 3 * index), index);
    }
  });
}

function planAll(plan: EditPlan, task: number, { xyz, colors }: ListEdit): void {
  forEachPiece(plan.pool, xyz, colors, (xyzAt, colorsAt, count) => {
    plan.kernels.planVoxels(task, xyzAt, colorsAt, count);
    plan.collect();
  });
}

export function setVoxels(pool: Pool, xyz: Int32Array, colors: Uint32Array): void {
  expectCoordinateList(xyz);
  expectArray('colors', colors, 'Uint32Array');
  if (3 * colors.length !== xyz.length) {
    throw new RangeError(mustBe('colors.length', `${xyz.length / 3}, one for each voxel`, colors.length));
  }
  const bounds = surveyList(pool, xyz, colors);
  const plan = new EditPlan(pool, false);
  const { deferral } = plan;
  forEachChunk(plan, xyz, (chunk, index) => {
    deferral?.add(chunk, { index });
    const other = deferral?.hides(chunk) ? undefined : plan.claim(chunk);
    if (other !== undefined) throw slotCollision(pool, chunk, other, bounds, { index });
  });
  const now = deferral?.splitList({ xyz, colors }) ?? { xyz, colors };
  planAll(plan, PLAN_KEEP_COLORS, { xyz: now.xyz });
  planAll(plan, PLAN_SET, now);
  plan.commit();
}

export function clearVoxels(pool: Pool, xyz: Int32Array): void {
  expectCoordinateList(xyz);
  surveyList(pool, xyz);
  const plan = new EditPlan(pool, true);
  const { deferral } = plan;
  if (deferral !== undefined) forEachChunk(plan, xyz, (chunk, index) => deferral.add(chunk, { index }));
  planAll(plan, PLAN_CLEAR, deferral?.splitList({ xyz }) ?? { xyz });
  plan.commit();
}
