import { CHUNK_HEIGHT } from '../../../assembly/voxel/layout.js';
import { expectInteger } from '../../core/arguments.js';
import { expectPowerOfTwo } from '../geometry/arguments.js';
import { poolSize } from '../storage/pool-size.js';
import type { Triple } from '../types.js';
import type { Content, VoxelBounds } from './content.js';

/** How a model becomes a grid. */
export interface ModelOptions {
  /** The frame of the animation. Default: 0. */
  frame?: number;
  /** Voxels on every side of the model's bounds in which edits are sure to find a free slot. Default: 0. */
  margin?: number;
  /** A chunk's side: a power of two up to 256. Default: one from 16 to 128 that keeps the pool small. */
  vsid?: number;
}

/** The grid that a model needs. It can be passed to `addGrid` and `poolSize`. */
export interface ModelPlan {
  vsid: number;
  poolDims: Triple;
  /** The chunks that hold a voxel. */
  chunkCount: number;
  /** The bytes of the pool, on the CPU and again on the GPU. Colours come on top. */
  poolBytes: number;
}

const VSID_CHOICES = [128, 64, 32, 16];
/** Larger chunks have more mips and fewer borders to cross, which is worth this much more memory than the least. */
const SIZE_TOLERANCE = 1.25;
/** A voxel's place in its chunk must fit 24 bits while chunks are built. */
const MAX_MODEL_VSID = 256;
const MAX_MARGIN = 2 ** 20;
const ORIGIN: VoxelBounds = { min: [0, 0, 0], max: [0, 0, 0] };

function poolAround({ min, max }: VoxelBounds, margin: number, vsid: number): Omit<ModelPlan, 'chunkCount'> {
  const poolDims = [vsid, vsid, CHUNK_HEIGHT].map((side, axis) => {
    const chunks = Math.floor((max[axis] + margin) / side) - Math.floor((min[axis] - margin) / side) + 1;
    return 2 ** (32 - Math.clz32(chunks - 1));
  }) as Triple;
  return { vsid, poolDims, poolBytes: poolSize({ vsid, poolDims }).bytes };
}

export function choosePool({ bounds = ORIGIN }: Content, { margin = 0, vsid }: ModelOptions) {
  expectInteger('margin', margin, 0, MAX_MARGIN);
  if (vsid !== undefined) expectPowerOfTwo('vsid', vsid, MAX_MODEL_VSID);
  const pools = (vsid === undefined ? VSID_CHOICES : [vsid]).map((side) => poolAround(bounds, margin, side));
  const least = Math.min(...pools.map(({ poolBytes }) => poolBytes));
  return pools.filter(({ poolBytes }) => poolBytes <= least * SIZE_TOLERANCE)[0];
}
