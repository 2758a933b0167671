// A .vxl column is a chain of spans. A span is four bytes, then its colours:
//   length in words (0 in the last span), first and last z of its top colours, first z of the air above it.
// Colours past the top ones belong to the underside of the span's solid run, which ends at the next span's air.
import { CHUNK_HEIGHT, COLUMN_WORDS, NEUTRAL_BRIGHTNESS, RGB_MASK, UNTEXTURED_COLOR } from '../layout';
import {
  CELL_BOTTOM,
  CELL_COLORS,
  CELL_COLUMNS,
  CELL_LEFT,
  CELL_OFFSET,
  CELL_RIGHT,
  CELL_TOP,
  CELL_VOXELS,
  SPAN_BYTES,
  SPANS_CUT,
  SPANS_DONE,
  SPANS_OVERLAP,
  SPANS_TOO_COLORFUL,
  SPANS_TOO_DEEP,
  SPANS_TOO_SHORT,
  STRIP_COLORS,
  STRIP_COLUMNS,
  STRIP_SOLID,
  STRIP_STARTS,
  STRIP_TEXTURED,
} from './layout';

const COLUMN_BYTES = 4 * COLUMN_WORDS;

// The column at hand, which may go on in the next piece.
let columnStart = 0;
let air = 0;
let hasVoxel = false;

// @inline
function addTo(cell: usize, amount: i32): void {
  store<i32>(cell, load<i32>(cell) + amount);
}

// @inline
function setBits(column: usize, start: i32, end: i32): void {
  for (let z = start; z < end; z = (z | 31) + 1) {
    const word = column + 4 * (z >> 5);
    store<u32>(word, load<u32>(word) | ((u32.MAX_VALUE >> (32 - min(32, end - z))) << z));
  }
}

/** The fourth byte of a colour is a shade whose scale differs from map to map, so it is left out. */
// @inline
function appendColors(from: usize, count: i32): void {
  const to = STRIP_COLORS + 4 * load<i32>(CELL_COLORS);
  for (let at = 0; at < 4 * count; at += 16) {
    const colors = v128.bitselect(v128.load(from + at), i32x4.splat(NEUTRAL_BRIGHTNESS << 24), i32x4.splat(RGB_MASK));
    v128.store(to + at, colors);
  }
  addTo(CELL_COLORS, count);
}

/** Where the top and the underside share a voxel, the underside's colour wins. */
// @inline
function decodeRun(column: i32, start: i32, end: i32, colors: usize, topColors: i32, underColors: i32): void {
  const underside = end - underColors;
  let topEnd = min(start + topColors, underside);
  appendColors(colors, topEnd - start);
  // The top of a run under open air is seen, so it cannot borrow a colour from above.
  if (topColors === 0 && start < underside && (start > air || !hasVoxel)) {
    store<u32>(STRIP_COLORS + 4 * load<i32>(CELL_COLORS), UNTEXTURED_COLOR);
    addTo(CELL_COLORS, 1);
    topEnd++;
  }
  appendColors(colors + 4 * topColors, underColors);
  setBits(STRIP_SOLID + column * COLUMN_BYTES, start, end);
  setBits(STRIP_TEXTURED + column * COLUMN_BYTES, start, topEnd);
  setBits(STRIP_TEXTURED + column * COLUMN_BYTES, underside, end);
}

// @inline
function measureRun(column: i32, start: i32, end: i32): void {
  addTo(CELL_VOXELS, end - start);
  store<i32>(CELL_LEFT, min(load<i32>(CELL_LEFT), column));
  store<i32>(CELL_TOP, min(load<i32>(CELL_TOP), start));
  store<i32>(CELL_RIGHT, column);
  store<i32>(CELL_BOTTOM, max(load<i32>(CELL_BOTTOM), end - 1));
}

// @inline
function beginColumn(offset: i32): void {
  columnStart = offset;
  air = 0;
  hasVoxel = false;
}

/** Starts a strip of `columns` at `offset` in the file. */
export function beginSpans(offset: i32, columns: i32): void {
  memory.fill(CELL_OFFSET, 0, STRIP_STARTS - CELL_OFFSET);
  memory.fill(STRIP_SOLID, 0, columns * COLUMN_BYTES);
  memory.fill(STRIP_TEXTURED, 0, columns * COLUMN_BYTES);
  store<i32>(CELL_OFFSET, offset);
  store<i32>(CELL_LEFT, STRIP_COLUMNS);
  store<i32>(CELL_TOP, CHUNK_HEIGHT);
  beginColumn(offset);
}

/**
 * Checks the spans in a piece of the file that starts at CELL_OFFSET, until the strip has `columns`. They are decoded
 * into bitmaps and colours, or else measured. Returns why it stopped; after SPANS_CUT it can go on in another piece.
 */
export function readSpans(piece: usize, length: i32, columns: i32, depth: i32, decodes: bool): i32 {
  const pieceOffset = load<i32>(CELL_OFFSET);
  let column = load<i32>(CELL_COLUMNS);
  let at = 0;
  while (column < columns) {
    if (at + SPAN_BYTES > length) return SPANS_CUT;
    const span = piece + at;
    const words: i32 = load<u8>(span);
    const start: i32 = load<u8>(span, 1);
    const topColors = <i32>load<u8>(span, 2) - start + 1;
    const isLast = words === 0;
    const next = at + SPAN_BYTES * (isLast ? 1 + max(topColors, 0) : words);
    // roxlap ends a column that has air down to the bottom with a last span of fewer than no colours.
    if (!isLast || topColors >= 0) {
      if (next + (isLast ? 0 : SPAN_BYTES) > length) return SPANS_CUT;
      const end = isLast ? depth : <i32>load<u8>(piece + next, 3);
      const underColors = isLast ? 0 : words - 1 - topColors;
      if (topColors < 0 || underColors < 0) return SPANS_TOO_SHORT;
      if (start < air) return SPANS_OVERLAP;
      if (max(end, start + topColors) > depth) return SPANS_TOO_DEEP;
      if (start + max(topColors, underColors) > end) return SPANS_TOO_COLORFUL;
      if (start < end) {
        if (decodes) decodeRun(column, start, end, span + SPAN_BYTES, topColors, underColors);
        else measureRun(column, start, end);
        hasVoxel = true;
      }
      air = end;
    }
    at = next;
    store<i32>(CELL_OFFSET, pieceOffset + at);
    if (!isLast) continue;
    store<i32>(STRIP_STARTS + 4 * column, hasVoxel ? columnStart : ~columnStart);
    store<i32>(CELL_COLUMNS, ++column);
    beginColumn(pieceOffset + at);
  }
  return SPANS_DONE;
}
