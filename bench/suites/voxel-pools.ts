// What the cases that build chunks and those that update them share.
import type { Triple, VoxelScene } from 'kinevox/voxel';
import { terrainChunk } from '../inputs/voxel-chunks.js';

export const VSID = 128;
/** Their 131,072 columns are more than a branch predictor learns. */
export const CHUNKS = 8;
export const PYRAMID_POOL: Triple = [64, 64, 16];

export const terrain = (count = CHUNKS, vsid = VSID) =>
  Array.from({ length: count }, (_, seed) => terrainChunk(vsid, seed));

export function join(...parts: (Uint32Array | Int32Array)[]): Int32Array {
  const whole = new Int32Array(parts.reduce((length, part) => length + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

/** The live words of a scene that has one slot. */
export function onlySlot({ buffers: { occupancy, colorOffsets, colors, chunkColorsBase } }: VoxelScene): Int32Array {
  return join(occupancy, colorOffsets, colors.subarray(chunkColorsBase[0]).subarray(0, colorOffsets.at(-1)));
}
