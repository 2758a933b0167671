// What the cases that build chunks and those that update them share.
import type { Triple, VoxelScene } from 'kinevox/voxel';
import { concatenate } from '../inputs/slices.js';
import { terrainChunk } from '../inputs/voxel-chunks.js';

export const VSID = 128;
/** Their 131,072 columns are more than a branch predictor learns. */
export const CHUNKS = 8;
export const PYRAMID_POOL: Triple = [64, 64, 16];

export const terrain = (count = CHUNKS, vsid = VSID) =>
  Array.from({ length: count }, (_, seed) => terrainChunk(vsid, seed));

export const join = (...parts: (Uint32Array | Int32Array)[]) => concatenate(Int32Array, parts);

/** The live words of a scene that has one slot. */
export function onlySlot({ buffers: { occupancy, colorOffsets, colors, chunkColorsBase } }: VoxelScene): Int32Array {
  return join(occupancy, colorOffsets, colors.subarray(chunkColorsBase[0]).subarray(0, colorOffsets.at(-1)));
}
