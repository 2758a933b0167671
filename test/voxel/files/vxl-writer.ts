// Writes .vxl maps, valid or not.
import { ints } from './vox-writer.js';

/** `length` is in words, and 0 in a column's last span. The top colours are for z = `first` to `last`. */
export const span = (length, first, last, air, colors = []) => [
  ...[length, first, last, air],
  ...colors.flatMap((color) => [color & 255, (color >> 8) & 255, color >> 16, 0x7f]),
];

/**
 * The bytes of a column of solid runs, from the top. A run has `start`, `end` (exclusive), the colours of its `top`
 * and those of its underside, `under`. The last run reaches the bottom, so it has neither `end` nor `under`.
 */
export const column = (runs) =>
  runs.flatMap(({ start, top, under = [] }, at) => {
    const length = at === runs.length - 1 ? 0 : 1 + top.length + under.length;
    return span(length, start, start + top.length - 1, runs[at - 1]?.end ?? 0, [...top, ...under]);
  });

export const voxlapHeader = (width, height = width) =>
  Buffer.concat([ints(0x09072000, width, height), Buffer.alloc(96)]);

function writeColumns(side, columnAt) {
  const bytes = [];
  for (let y = 0; y < side; y++) for (let x = 0; x < side; x++) bytes.push(...columnAt(x, y));
  return Buffer.from(bytes);
}

/** `columnAt(x, y)` gives the bytes of each column. */
export const writeVoxlap = (side, columnAt) => Buffer.concat([voxlapHeader(side), writeColumns(side, columnAt)]);
export const writeAceOfSpades = (columnAt) => writeColumns(512, columnAt);
