// The record of a body that moves on a patch, as byte offsets. A patch is a bitmap of 128 voxels around the whole move:
// 8 layers along the grid's axis that is up, and 4 along the others.
//
// The move is mirrored so that it rises on every axis, which makes cell c of a falling axis ~c. Cells are then counted
// from BASE, so that they lie from 0 to 7. Vectors have the world's axes as [x, y, z, z], and masks are 0 or -1.
import { PATCH_RECORD_BYTES, PATCH_RECORDS } from '../layout';

// A unit is 4 x 4 columns of 8 voxels along the grid's z. Its first and last cell are the grid's own, and its bits have
// column (x, y) in byte x + 4 y. Where z is up, one unit is the patch. Elsewhere each gives it a nibble of every byte.
export const UNIT_FIRST = 0;
export const UNIT_LAST = 16;
export const UNIT_BITS = 32;
export const SECOND_UNIT = 48;
export const PATCH = UNIT_BITS;

/** The cells that the body's core is in now. Every one of them is air. */
export const FIRST = 96;
export const LAST = 112;
/** Where those end up if nothing stops the body. */
export const FINAL_FIRST = 128;
export const FINAL_LAST = 144;
/** The least that LAST - FIRST can be, which it is when the body leans on a face. */
export const SPAN = 160;
/** In f32, which only puts the crossings in order: the move, and how far it is from the start to the plane after LAST. */
export const SPEED = 176;
export const GAP = 192;
/** An f32 too: where the trailing face starts, less half a cell, so that rounding gives its cell. */
export const TRAIL = 208;
export const MIRROR = 224;
export const BASE = 240;
/** The axes on which it was stopped, and that of the last contact. */
export const BLOCKED = 256;
export const CONTACT = 272;
/** The axis that is up, unless the body rises. */
export const DOWNWARD = 288;
/** Two i32. */
export const BODY_INDEX = 304;
export const STEPS_LEFT = 308;

// @inline
export function recordAt(index: u32): usize {
  return PATCH_RECORDS + index * PATCH_RECORD_BYTES;
}

/** Stops the body on some axes, with its leading face on the plane after LAST. */
// @inline
export function block(record: usize, axes: v128, first: v128, last: v128): void {
  v128.store(record, v128.bitselect(i32x4.sub(last, v128.load(record, SPAN)), first, axes), FIRST);
  v128.store(record, v128.bitselect(last, v128.load(record, FINAL_LAST), axes), FINAL_LAST);
}
