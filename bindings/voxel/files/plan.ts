import { CHUNK_HEIGHT } from '../../../assembly/voxel/layout.js';
import { expectSize } from '../../core/arguments.js';
import { expectPowerOfTwo } from '../geometry/arguments.js';
import { poolSize } from '../storage/pool-size.js';
import { DEFAULT_STORAGE, storeKindOf } from '../storage/stores.js';
import type { Storage, Triple } from '../types.js';
import type { Content, VoxelBounds } from './content.js';

/** How a model becomes a grid. */
export interface ModelOptions {
  /** The frame of the animation. Default: 0. */
  frame?: number;
  /** Voxels on every side of the model's bounds in which edits are sure to find a free slot. Default: 0. */
  margin?: number;
  /** A chunk's side: a power of two up to 256. Default: one from 16 to 128 that suits the model and the storage. */
  vsid?: number;
  /** Default: 'dense'. */
  storage?: Storage;
}

/** The grid that a model needs. It can be passed to `addGrid` and `poolSize`. */
export interface ModelPlan {
  vsid: number;
  poolDims: Triple;
  /** Absent for a dense grid. */
  storage?: 'sparse';
  /** The chunks that hold a voxel. */
  chunkCount: number;
  /** The bytes of the pool, on the CPU and again on the GPU. Colours, and all of a sparse chunk, come on top. */
  poolBytes: number;
}

/** Larger chunks have more mips and fewer borders to cross, which is worth this much more memory than the least. */
const SIZE_TOLERANCE = 1.25;
/** A voxel's place in its chunk must fit 24 bits while chunks are built. */
const MAX_MODEL_VSID = 256;
const MAX_MARGIN = 2 ** 20;
const ORIGIN: VoxelBounds = { min: [0, 0, 0], max: [0, 0, 0] };

function poolAround(
  { min, max }: VoxelBounds,
  margin: number,
  vsid: number,
  storage: Storage,
): Omit<ModelPlan, 'chunkCount'> {
  const poolDims = [vsid, vsid, CHUNK_HEIGHT].map((side, axis) => {
    const chunks = Math.floor((max[axis] + margin) / side) - Math.floor((min[axis] - margin) / side) + 1;
    return 2 ** (32 - Math.clz32(chunks - 1));
  }) as Triple;
  const pool = storage === DEFAULT_STORAGE ? { vsid, poolDims } : { vsid, poolDims, storage };
  return { ...pool, poolBytes: poolSize(pool).bytes };
}

export function choosePool({ bounds = ORIGIN }: Content, options: ModelOptions) {
  const { margin = 0, vsid, storage = DEFAULT_STORAGE } = options;
  expectSize('margin', margin, 0, MAX_MARGIN);
  if (vsid !== undefined) expectPowerOfTwo('vsid', vsid, MAX_MODEL_VSID);
  const width = Math.max(bounds.max[0] - bounds.min[0], bounds.max[1] - bounds.min[1]) + 1 + 2 * margin;
  const sides = vsid === undefined ? storeKindOf(storage).vsidsFor(width) : [vsid];
  const pools = sides.map((side) => poolAround(bounds, margin, side, storage));
  const least = Math.min(...pools.map(({ poolBytes }) => poolBytes));
  return pools.filter(({ poolBytes }) => poolBytes <= least * SIZE_TOLERANCE)[0];
}
