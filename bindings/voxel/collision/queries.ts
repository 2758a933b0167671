// The work of `VoxelScene.sweepBoxes` and `VoxelScene.overlapBoxes`.
import {
  BLOCK_BODIES,
  MAX_MAGNITUDE,
  OVERLAP_NUMBERS,
  STAGED_BODIES,
  STAGED_CONTACTS,
  SWEEP_NUMBERS,
} from '../../../assembly/voxel/collision/layout.js';
import { expectArray, expectDisjoint, outTooSmall } from '../../core/arguments.js';
import type { Heap } from '../../core/heap.js';
import { collectOutput, stageInput } from '../../core/staging.js';
import { pointAtScene } from '../boxes/kernel.js';
import { boxesOf } from '../boxes/scene-boxes.js';
import { createHits, expectHits, expectRoom, HIT_FIELDS, type Hits, type OwnedHits } from '../march/hits.js';
import { type LayerOptions, readLayers } from '../placement/layers.js';
import type { SceneState } from '../storage/scene-state.js';
import { Collider, collisionKernels } from './collider.js';

type Boxes = Float32Array | Float64Array;

/** What moving boxes hit. `normal` is the voxel's face that is turned most against the box. */
export interface SweepHits extends Hits {
  /** x, y and z of the direction in the world in which the contact pushes. Slide at a right angle to it. */
  worldNormal?: Float64Array;
}

/** Sweep hits that kinevox made. */
export interface OwnedSweepHits extends OwnedHits {
  worldNormal: Float64Array<ArrayBuffer>;
}

const [GRID_SLOT, T_SLOT, CELL_SLOT, FACE_SLOT, COLOR_SLOT, NORMAL_SLOT] = /* @__PURE__ */ [0, 4, 8, 20, 32, 40].map(
  (bytesBefore) => STAGED_CONTACTS + BLOCK_BODIES * bytesBefore,
);

const stageBlock = (heap: Heap, boxes: Boxes, width: number, first: number, count: number) =>
  stageInput(heap, boxes, first * width, count * width, STAGED_BODIES);

/** Checks every box before anything is written. Returns their number. */
function countBoxes(heap: Heap, name: string, boxes: Boxes, width: number): number {
  expectArray(name, boxes, 'Float32Array', 'Float64Array');
  if (boxes.length % width !== 0) throw new RangeError(`${name} must hold ${width} numbers a box, got ${boxes.length}`);
  const total = boxes.length / width;
  for (let first = 0; first < total; first += BLOCK_BODIES) {
    const count = Math.min(BLOCK_BODIES, total - first);
    const address = stageBlock(heap, boxes, width, first, count);
    const bad = collisionKernels(heap).findBadBody(address, count, width, boxes.BYTES_PER_ELEMENT === 8);
    if (bad < 0) continue;
    const index = first + bad;
    const numbers = boxes.subarray(index * width, (index + 1) * width).join(', ');
    const rule = `no min above its max, and numbers within ${MAX_MAGNITUDE} of 0`;
    throw Object.assign(new RangeError(`Box ${index} of ${name} must have ${rule}, got ${numbers}`), { index });
  }
  return total;
}

function collideBlock(collider: Collider, boxes: Boxes, width: number, first: number, count: number): void {
  const { heap, kernels } = collider;
  kernels.loadBodies(stageBlock(heap, boxes, width, first, count), count, width, boxes.BYTES_PER_ELEMENT === 8);
  collider.collide(count);
}

function collectGrids({ heap, kernels }: Collider, grids: Int32Array, first: number, count: number): void {
  kernels.storeContactGrids(count, GRID_SLOT);
  collectOutput(heap, grids, first, count, GRID_SLOT);
}

function collectContacts({ heap, kernels }: Collider, hits: SweepHits, first: number, count: number): void {
  kernels.storeContacts(count, T_SLOT, CELL_SLOT, FACE_SLOT, COLOR_SLOT, NORMAL_SLOT);
  collectOutput(heap, hits.t, first, count, T_SLOT);
  collectOutput(heap, hits.cell, 3 * first, 3 * count, CELL_SLOT);
  collectOutput(heap, hits.normal, 3 * first, 3 * count, FACE_SLOT);
  collectOutput(heap, hits.color, first, count, COLOR_SLOT);
  if (hits.worldNormal) collectOutput(heap, hits.worldNormal, 3 * first, 3 * count, NORMAL_SLOT);
}

function colliderFor(state: SceneState, options: LayerOptions | undefined, needsDetails: boolean): Collider {
  pointAtScene(state);
  return new Collider(state.heap, boxesOf(state).tree, readLayers(options), needsDetails);
}

function expectSweepHits(out: SweepHits, sweeps: Boxes, total: number): void {
  expectHits(out, sweeps, 'sweeps', total);
  const { worldNormal } = out;
  if (worldNormal === undefined) return;
  expectArray('out.worldNormal', worldNormal, 'Float64Array');
  expectRoom('out.worldNormal', worldNormal.length, total, 3);
  expectDisjoint('out.worldNormal', worldNormal, 'sweeps', sweeps);
  for (const { key, name } of HIT_FIELDS) expectDisjoint('out.worldNormal', worldNormal, name, out[key]);
}

export function sweepBoxes(state: SceneState, sweeps: Boxes, out?: SweepHits, options?: LayerOptions): SweepHits {
  const collider = colliderFor(state, options, true);
  const total = countBoxes(collider.heap, 'sweeps', sweeps, SWEEP_NUMBERS);
  if (out !== undefined) expectSweepHits(out, sweeps, total);
  const hits = out ?? { ...createHits(total), worldNormal: new Float64Array(3 * total) };
  for (let first = 0; first < total; first += BLOCK_BODIES) {
    const count = Math.min(BLOCK_BODIES, total - first);
    collideBlock(collider, sweeps, SWEEP_NUMBERS, first, count);
    collectGrids(collider, hits.grid, first, count);
    collectContacts(collider, hits, first, count);
  }
  return hits;
}

export function overlapBoxes(state: SceneState, boxes: Boxes, out?: Int32Array, options?: LayerOptions): Int32Array {
  const collider = colliderFor(state, options, false);
  const total = countBoxes(collider.heap, 'boxes', boxes, OVERLAP_NUMBERS);
  if (out !== undefined) {
    expectArray('out', out, 'Int32Array');
    if (out.length < total) throw outTooSmall(out.length, total, { index: out.length });
    expectDisjoint('out', out, 'boxes', boxes);
  }
  const grids = out ?? new Int32Array(total);
  for (let first = 0; first < total; first += BLOCK_BODIES) {
    const count = Math.min(BLOCK_BODIES, total - first);
    collideBlock(collider, boxes, OVERLAP_NUMBERS, first, count);
    collectGrids(collider, grids, first, count);
  }
  return grids.length === total ? grids : grids.subarray(0, total);
}
