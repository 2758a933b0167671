import { expectObject, mustBe } from '../../core/arguments.js';
import { KinevoxError } from '../../core/errors.js';
import type { Grid } from '../grid.js';
import { poolSize } from '../storage/pool-size.js';
import { sceneTooLarge } from '../storage/scene-memory.js';
import type { PoolOptions } from '../types.js';
import { VoxelModel } from './model.js';
import { choosePool, type ModelOptions, type ModelPlan } from './plan.js';

/** What a model needs of a scene. */
interface GridOwner {
  addGrid(options: PoolOptions): Grid;
  removeGrid(grid: Grid): void;
}

/** One voxel is enough to fill a dense slot. Empty ones are never touched, and so take no memory. */
function expectAllowed({ content, maxBytes }: VoxelModel, pool: Omit<ModelPlan, 'chunkCount'>): void {
  if (pool.poolBytes <= maxBytes || poolSize(pool).slotBytes * content.countChunks(pool.vsid) <= maxBytes) return;
  const message = `The model's chunks take over ${maxBytes} bytes of memory: use sparse storage, or raise maxBytes`;
  throw new KinevoxError('limit-exceeded', message);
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
    expectAllowed(frame, pool);
    for (const { index, chunk } of content.chunks(pool.vsid)) grid.refreshChunk(index, chunk);
    for (const [color, material] of model.materials) grid.setMaterial(color, material);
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
