// Builds the coarser bitmaps of a slot from its mip 0.
import { halveColumn, halveWide } from './halve';
import { bitmapBytes, columnBytes, firstChild, mipCount } from './mip-shape';

function halveBitmap(source: usize, target: usize, side: u32, mip: u32): void {
  const sourceBytes = columnBytes(mip);
  if (halveWide(source, target, sourceBytes, side, side)) return;
  const targetBytes = columnBytes(mip + 1);
  const half = side >> 1;
  for (let column: u32 = 0; column < half * half; column++) {
    const children = source + firstChild(column, half) * sourceBytes;
    halveColumn(children, side * sourceBytes, sourceBytes, target + column * targetBytes);
  }
}

/** Builds the mips of a slot's solid or textured bitmap, whose mip 0 is in place. */
export function buildBitmapMips(occupancy: usize, vsid: u32, isSolid: bool): void {
  let textured = occupancy;
  for (let mip: u32 = 0; mip + 1 < mipCount(vsid); mip++) {
    const bytes = bitmapBytes(vsid, mip);
    const next = textured + 2 * bytes;
    halveBitmap(textured + u32(isSolid) * bytes, next + u32(isSolid) * bitmapBytes(vsid, mip + 1), vsid >> mip, mip);
    textured = next;
  }
}

/** Whether a slot holds any solid voxel. Its coarsest solid bitmap, which ends at `occupancyEnd`, tells. */
export function hasSolidVoxel(occupancyEnd: usize, vsid: u32): bool {
  let bits: u32 = 0;
  for (let at = occupancyEnd - bitmapBytes(vsid, mipCount(vsid) - 1); at < occupancyEnd; at += 4) bits |= load<u32>(at);
  return bits !== 0;
}
