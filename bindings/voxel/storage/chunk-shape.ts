// The sizes that follow from a chunk's side.
import { CHUNK_HEIGHT, COLUMN_WORDS, MAX_MIPS } from '../../../assembly/voxel/layout.js';
import type { GridStaticMeta } from '../types.js';

export function log2(powerOfTwo: number): number {
  return 31 - Math.clz32(powerOfTwo);
}

export function mipCountOf(vsid: number): number {
  return Math.min(MAX_MIPS, log2(vsid) + 1);
}

export function columnWords(mip: number): number {
  return Math.max(COLUMN_WORDS >> mip, 1);
}

/** The words of one of a mip's two bitmaps. */
export function bitmapWords(vsid: number, mip: number): number {
  return (vsid >> mip) * (vsid >> mip) * columnWords(mip);
}

/** The most colours that `voxels` textured voxels of mip 0 can take in all mips together. */
export function mostColors({ vsid, mipCount }: Readonly<GridStaticMeta>, voxels: number): number {
  let colors = 0;
  for (let mip = 0; mip < mipCount; mip++) colors += Math.min(voxels, (vsid * vsid * CHUNK_HEIGHT) >> (3 * mip));
  return colors;
}
