// Finds the material of a voxel, in the table that layout.ts describes.
import { RGB_MASK } from '../../layout';
import { colorWord, isSolid, wordAt } from '../../query/lookup';
import {
  MATERIAL_EMISSION,
  MATERIAL_OPACITY,
  MATERIAL_STARTS,
  MATERIAL_WORDS,
  STAGED_VIEW,
  VIEW_MATERIALS,
} from '../layout';

const PLAIN = memory.data<f32>([0, 0, 1]);
/** The colour of air, which no voxel has. */
export const NO_COLOR: u32 = 0xffffffff;

// @inline
function tableAt(): usize {
  return load<u32>(STAGED_VIEW + 4 * VIEW_MATERIALS);
}

// @inline
function startOf(metaIndex: u32): u32 {
  return wordAt(tableAt(), MATERIAL_STARTS + metaIndex);
}

export function hasMaterials(metaIndex: u32): bool {
  return metaIndex < wordAt(tableAt(), 0) && startOf(metaIndex) < startOf(metaIndex + 1);
}

/** The address of the material of a colour, or of a colour word. */
export function materialOf(metaIndex: u32, word: u32): usize {
  if (!hasMaterials(metaIndex)) return PLAIN;
  const table = tableAt();
  const color = word & RGB_MASK;
  let first = startOf(metaIndex);
  for (let count = (startOf(metaIndex + 1) - first) / MATERIAL_WORDS; count > 1; count -= count >> 1) {
    const middle = first + (count >> 1) * MATERIAL_WORDS;
    first = select<u32>(middle, first, wordAt(table, middle) <= color);
  }
  return wordAt(table, first) === color ? table + 4 * first : PLAIN;
}

// @inline
export function emissionOf(material: usize): f32 {
  return load<f32>(material, 4 * MATERIAL_EMISSION);
}

// @inline
export function opacityOf(material: usize): f32 {
  return load<f32>(material, 4 * MATERIAL_OPACITY);
}

/** 0xRRGGBB of the cell of `mip` around a voxel, or NO_COLOR. */
function colorOf(meta: usize, mip: u32, x: i32, y: i32, z: i32): u32 {
  return isSolid(meta, mip, x, y, z) ? colorWord(meta, mip, x, y, z) & RGB_MASK : NO_COLOR;
}

// @inline
export function colorAt(meta: usize, mip: u32, voxel: v128): u32 {
  return colorOf(meta, mip, i32x4.extract_lane(voxel, 0), i32x4.extract_lane(voxel, 1), i32x4.extract_lane(voxel, 2));
}

/** 1 if the cell of `mip` around a voxel is solid and no glass. */
// @inline
export function isOpaque(meta: usize, metaIndex: u32, mip: u32, voxel: v128): u32 {
  const color = colorAt(meta, mip, voxel);
  return u32(color !== NO_COLOR && opacityOf(materialOf(metaIndex, color)) === 1);
}
