// What the readers give to VoxelModel, so that everything past parsing is the same for all formats.
import { CHUNK_HEIGHT } from '../../../assembly/voxel/layout.js';
import type { Chunk, Triple } from '../types.js';

/** An inclusive box of cells. */
export interface VoxelBounds {
  min: Triple;
  max: Triple;
}

export interface PlacedChunk {
  index: Triple;
  chunk: Required<Chunk>;
}

/** The voxels of one frame. */
export interface Content {
  readonly bounds: VoxelBounds | undefined;
  countVoxels(): number;
  /** The chunks that hold a voxel. Each is valid until the next one is made. */
  chunks(vsid: number): Iterable<PlacedChunk>;
  countChunks(vsid: number): number;
  /** At most `maxParts` parts, with at least `gap` empty cells between any two. */
  split(gap: number, maxParts: number): Content[];
}

/** The box around both. */
export function unite(first: VoxelBounds | undefined, second: VoxelBounds): VoxelBounds {
  const { min, max } = first ?? second;
  return {
    min: min.map((value, axis) => Math.min(value, second.min[axis])) as Triple,
    max: max.map((value, axis) => Math.max(value, second.max[axis])) as Triple,
  };
}

/** The number of a voxel's bit in the bitmaps of its chunk. */
export function bitOfVoxel(x: number, y: number, z: number, vsid: number): number {
  return ((x & (vsid - 1)) + (y & (vsid - 1)) * vsid) * CHUNK_HEIGHT + (z & (CHUNK_HEIGHT - 1));
}
