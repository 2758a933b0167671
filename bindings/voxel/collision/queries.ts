// The work of `VoxelScene.sweepBoxes` and `VoxelScene.overlapBoxes`.
import {
  BLOCK_BODIES,
  OVERLAP_NUMBERS,
  STAGED_CONTACTS,
  SWEEP_NUMBERS,
  WANTS_COLOR,
  WANTS_VOXEL,
} from '../../../assembly/voxel/collision/layout.js';
import { expectArray, expectDisjoint, outTooSmall } from '../../core/arguments.js';
import type { Heap } from '../../core/heap.js';
import { collectOutput } from '../../core/staging.js';
import { pointAtScene } from '../boxes/kernel.js';
import { boxesOf } from '../boxes/scene-boxes.js';
import { createHits, expectHits, expectRoom, HIT_FIELDS, type Hits, type OwnedHits } from '../march/hits.js';
import { type LayerOptions, readLayers } from '../placement/layers.js';
import type { SceneState } from '../storage/scene-state.js';
import { type Boxes, countBoxes, stageBlock } from './bodies.js';
import { type CollisionKernels, collisionKernels } from './kernel.js';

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

/** What one call searches, and for how much. */
interface Collider {
  heap: Heap;
  kernels: CollisionKernels;
  tree: number;
  layers: number;
  wanted: number;
}

function collideBlock(collider: Collider, boxes: Boxes, width: number, first: number, count: number): void {
  const { heap, kernels, tree, layers, wanted } = collider;
  kernels.loadBodies(stageBlock(heap, boxes, width, first, count), count, width, boxes.BYTES_PER_ELEMENT === 8);
  kernels.collideTree(tree, layers, count, wanted);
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

function colliderFor(state: SceneState, options: LayerOptions | undefined, wanted: number): Collider {
  const layers = readLayers(options);
  const { heap, address } = boxesOf(state).treeFor(layers);
  pointAtScene(state);
  return { heap, kernels: collisionKernels(heap), tree: address, layers, wanted };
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
  const collider = colliderFor(state, options, WANTS_COLOR);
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
  const collider = colliderFor(state, options, WANTS_VOXEL);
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
