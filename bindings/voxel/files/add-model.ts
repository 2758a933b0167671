import { expectObject, mustBe } from '../../core/arguments.js';
import { KinevoxError } from '../../core/errors.js';
import type { Grid } from '../grid.js';
import { poolSize } from '../storage/pool-size.js';
import { sceneTooLarge } from '../storage/scene-memory.js';
import type { PoolOptions } from '../types.js';
import type { Content } from './content.js';
import { type AddedPart, VoxelModel } from './model.js';
import { choosePool, type ModelOptions, type ModelPlan } from './plan.js';

/** What a model needs of a scene. */
interface GridOwner {
  addGrid(options: PoolOptions): Grid;
  getGrid(id: number): Grid | undefined;
  removeGrid(grid: Grid): void;
}

type ModelPool = Omit<ModelPlan, 'chunkCount'>;

/** A pool's tables, and its filled slots. One voxel fills a dense slot, while an empty one is never touched. */
function bytesInUse(pool: ModelPool, chunkCount: number): number {
  const { bytes, slots, slotBytes } = poolSize(pool);
  return bytes - (slots - chunkCount) * slotBytes;
}

/** The grids that the parts of a model's split still have in the scene. */
function partsIn(scene: GridOwner, { addedParts }: VoxelModel): AddedPart[] {
  return (addedParts.get(scene) ?? []).filter(({ id }) => scene.getGrid(id) !== undefined);
}

/** Of the copies of one part, the largest counts. */
function bytesOfOtherParts(scene: GridOwner, model: VoxelModel): number {
  const largest = new Map<Content, number>();
  for (const { content, bytes } of partsIn(scene, model)) {
    if (content !== model.content) largest.set(content, Math.max(bytes, largest.get(content) ?? 0));
  }
  return [...largest.values()].reduce((sum, bytes) => sum + bytes, 0);
}

function expectAllowed(scene: GridOwner, model: VoxelModel, pool: ModelPool): void {
  const { content, maxBytes } = model;
  const left = maxBytes - bytesOfOtherParts(scene, model);
  if (pool.poolBytes <= left || bytesInUse(pool, content.countChunks(pool.vsid)) <= left) return;
  const what = left < maxBytes ? 'parts' : 'chunks';
  const remedy = pool.storage === 'sparse' ? 'raise maxBytes' : 'use sparse storage, or raise maxBytes';
  throw new KinevoxError('limit-exceeded', `The model's ${what} take over ${maxBytes} bytes of memory: ${remedy}`);
}

/** @internal */
export function addModel(scene: GridOwner, model: VoxelModel, options: ModelOptions): Grid {
  if (!(model instanceof VoxelModel)) throw new TypeError(mustBe('model', 'a VoxelModel', model));
  expectObject('options', options);
  const frame = model.frame(options.frame ?? 0);
  const { content, bounds } = frame;
  const pool = choosePool(content, options);
  let grid: Grid | undefined;
  try {
    grid = scene.addGrid(pool);
    expectAllowed(scene, frame, pool);
    for (const { index, chunk } of content.chunks(pool.vsid)) grid.refreshChunk(index, chunk);
    for (const [color, material] of model.materials) grid.setMaterial(color, material);
    const added = { content, id: grid.id, bytes: bytesInUse(pool, grid.chunkCount) };
    frame.addedParts.set(scene, [...partsIn(scene, frame), added]);
    return grid;
  } catch (error) {
    if (grid) scene.removeGrid(grid);
    if (!bounds || (error as { code?: string }).code !== 'scene-too-large') throw error;
    const size = bounds.max.map((last, axis) => last - bounds.min[axis] + 1).join(' x ');
    throw sceneTooLarge(
      `The scene cannot hold a model of ${size} voxels, whose pool alone takes ${pool.poolBytes} bytes: ` +
        'add the parts of model.split() instead, lower the margin, or remove other grids',
    );
  }
}
