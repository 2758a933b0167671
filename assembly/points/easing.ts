// Turns times into eased fractions, four samples in the lanes. Every easing is a table of cubics, so lanes may differ.

import { addProduct, highHalves, highPairs, lowHalves, lowPairs } from '../core/lanes';
import { ARCS, FRACTIONS, HALF, MODES, ONE, PIECES } from './block';
import { HEADER_ROWS, MODE_CELLS_MASK, MODE_CIRC_MASK, MODE_CIRC_SHIFT, MODE_ROW_SHIFT, ROW_BYTES } from './layout';

const CELLS_MASK = memory.data<u32>([MODE_CELLS_MASK]);
const CIRC_MASK = memory.data<u32>([MODE_CIRC_MASK]);
const SIGN_BIT = memory.data<u32>([0x80000000]);
/** 2^23. Added to a small whole number, it leaves that number in the low bits. */
const INTEGER_BIAS_BITS: u32 = 0x4b000000;
const INTEGER_BIAS = memory.data<u32>([INTEGER_BIAS_BITS]);
const ROW_BYTES_SHIFT = 4;

/** No mode has this bit. */
export const SAW_NAN_TIME: u32 = 0x80000000;

/** Fills FRACTIONS, MODES and ARCS. Returns the union of the modes, and SAW_NAN_TIME if that may be so. */
export function measureProgress(times: usize, end: usize): u32 {
  // The lanes past the last sample get a real piece.
  v128.store(end, v128.load32_splat(PIECES), PIECES);
  const zero = f32x4.splat(0);
  const one = v128.load32_splat(ONE);
  let union = zero;
  let nanTimes = zero;
  for (let at: usize = 0; at < end; at += 16) {
    const a = v128.load(load<u32>(at, PIECES));
    const b = v128.load(load<u32>(at, PIECES + 4));
    const c = v128.load(load<u32>(at, PIECES + 8));
    const d = v128.load(load<u32>(at, PIECES + 12));
    const timingAB = lowPairs(a, b);
    const timingCD = lowPairs(c, d);
    const shapeAB = highPairs(a, b);
    const shapeCD = highPairs(c, d);
    const time = v128.load(times + at);
    // A true division, so that the time of a key gives exactly 1.
    const fraction = f32x4.div(f32x4.sub(time, lowHalves(timingAB, timingCD)), highHalves(timingAB, timingCD));
    // In this order pmax turns NaN into 0, so that any time at all stays within the easing's rows.
    v128.store(at, f32x4.pmin(f32x4.pmax(zero, fraction), one), FRACTIONS);
    const modes = lowHalves(shapeAB, shapeCD);
    v128.store(at, modes, MODES);
    v128.store(at, highHalves(shapeAB, shapeCD), ARCS);
    union = v128.or(union, modes);
    nanTimes = v128.or(nanTimes, f32x4.ne(time, time));
  }
  const halves = i64x2.extract_lane(union, 0) | i64x2.extract_lane(union, 1);
  return u32(halves | (halves >>> 32)) | select<u32>(SAW_NAN_TIME, 0, v128.any_true(nanTimes));
}

/** Replaces each fraction by the value of its easing's cubic there. */
export function applyEasingRows(set: usize, end: usize): void {
  const cellsMask = v128.load32_splat(CELLS_MASK);
  const bias = v128.load32_splat(INTEGER_BIAS);
  const rows = set + load<u32>(set, HEADER_ROWS) - INTEGER_BIAS_BITS * ROW_BYTES;
  for (let at: usize = 0; at < end; at += 16) {
    const modes = v128.load(at, MODES);
    const position = f32x4.mul(v128.load(at, FRACTIONS), f32x4.convert_i32x4_s(v128.and(modes, cellsMask)));
    const cell = f32x4.floor(position);
    const row = i32x4.add(f32x4.add(cell, bias), i32x4.shr_u(modes, MODE_ROW_SHIFT));
    const offsets = i32x4.shl(row, ROW_BYTES_SHIFT);
    const a = v128.load(rows + i32x4.extract_lane(offsets, 0));
    const b = v128.load(rows + i32x4.extract_lane(offsets, 1));
    const c = v128.load(rows + i32x4.extract_lane(offsets, 2));
    const d = v128.load(rows + i32x4.extract_lane(offsets, 3));
    const lowAB = lowPairs(a, b);
    const lowCD = lowPairs(c, d);
    const highAB = highPairs(a, b);
    const highCD = highPairs(c, d);
    const x = f32x4.sub(position, cell);
    const upper = addProduct(lowHalves(highAB, highCD), x, highHalves(highAB, highCD));
    const lower = addProduct(lowHalves(lowAB, lowCD), x, highHalves(lowAB, lowCD));
    v128.store(at, addProduct(lower, f32x4.mul(x, x), upper), FRACTIONS);
  }
}

/** No cubic follows the vertical ends of Circ, so its rows give a signed square. This takes the root. */
export function finishCirc(end: usize): void {
  const circMask = v128.load32_splat(CIRC_MASK);
  const signBit = v128.load32_splat(SIGN_BIT);
  const half = v128.load32_splat(HALF);
  const zero = i32x4.splat(0);
  for (let at: usize = 0; at < end; at += 16) {
    const square = v128.load(at, FRACTIONS);
    const code = i32x4.shr_u(v128.and(v128.load(at, MODES), circMask), MODE_CIRC_SHIFT);
    const centre = f32x4.sub(f32x4.mul(f32x4.convert_i32x4_s(code), half), half);
    const root = v128.or(f32x4.sqrt(v128.andnot(square, signBit)), v128.and(square, signBit));
    v128.store(at, v128.bitselect(square, f32x4.add(centre, root), i32x4.eq(code, zero)), FRACTIONS);
  }
}
