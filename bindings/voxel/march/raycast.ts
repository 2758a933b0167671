import {
  BLOCK_RAYS,
  PURPOSE_QUERY,
  RAY_NUMBERS,
  STAGED_INPUT,
  STAGED_OUTPUT,
} from '../../../assembly/voxel/march/layout.js';
import type { Heap } from '../../core/heap.js';
import { collectOutput, stageInput, stageOutput } from '../../core/staging.js';
import { type LayerOptions, readLayers } from '../placement/layers.js';
import type { SceneState } from '../storage/scene-state.js';
import { countRays, createHits, expectHits, type Hits } from './hits.js';
import { marchKernels } from './kernel.js';
import { Marcher } from './marcher.js';

const GRID_SLOT = STAGED_OUTPUT;
const T_SLOT = GRID_SLOT + BLOCK_RAYS * 4;
const CELL_SLOT = T_SLOT + BLOCK_RAYS * 4;
const NORMAL_SLOT = CELL_SLOT + BLOCK_RAYS * 12;
const COLOR_SLOT = NORMAL_SLOT + BLOCK_RAYS * 12;

/** Hands a block of rays to the marcher on `heap`. */
export function loadRays(heap: Heap, rays: Float32Array | Float64Array, first: number, count: number): void {
  const address = stageInput(heap, rays, first * RAY_NUMBERS, count * RAY_NUMBERS, STAGED_INPUT);
  if (rays.BYTES_PER_ELEMENT === 4) marchKernels(heap).loadRaysF32(address, count);
  else marchKernels(heap).loadRaysF64(address, count);
}

function collectHits({ heap, kernels }: Marcher, hits: Hits, first: number, count: number): void {
  kernels.storeHits(
    count,
    stageOutput(heap, hits.grid, first, GRID_SLOT),
    stageOutput(heap, hits.t, first, T_SLOT),
    stageOutput(heap, hits.cell, first * 3, CELL_SLOT),
    stageOutput(heap, hits.normal, first * 3, NORMAL_SLOT),
    stageOutput(heap, hits.color, first, COLOR_SLOT),
  );
  collectOutput(heap, hits.grid, first, count, GRID_SLOT);
  collectOutput(heap, hits.t, first, count, T_SLOT);
  collectOutput(heap, hits.cell, first * 3, count * 3, CELL_SLOT);
  collectOutput(heap, hits.normal, first * 3, count * 3, NORMAL_SLOT);
  collectOutput(heap, hits.color, first, count, COLOR_SLOT);
}

/** The work of `VoxelScene.raycast`. */
export function raycast(
  state: SceneState,
  rays: Float32Array | Float64Array,
  out?: Hits,
  options?: LayerOptions,
): Hits {
  const total = countRays(rays);
  if (out !== undefined) expectHits(out, rays);
  const marcher = new Marcher(state, readLayers(options));
  const hits = out ?? createHits(total);
  for (let first = 0; first < total; first += BLOCK_RAYS) {
    const count = Math.min(BLOCK_RAYS, total - first);
    loadRays(marcher.heap, rays, first, count);
    marcher.march(count, PURPOSE_QUERY);
    collectHits(marcher, hits, first, count);
  }
  return hits;
}
