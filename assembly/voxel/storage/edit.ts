// Applies a batch of runs to a slot, redoing only the columns they touch in each mip. It takes two calls, between
// which the caller makes the colour block large enough: `editBitmaps`, then `editColors`.
import { WINDOW_BYTES, WINDOW_START } from '../../core/layout';
import { applyRun } from '../editing/apply-run';
import { RUN_WORDS } from '../editing/layout';
import { CHUNK_HEIGHT } from '../layout';
import { blendColumns } from './color-mips';
import { countColumn } from './color-offsets';
import { COLOR_BY_Z, closeColumn, openColumn } from './column-colors';
import { halveColumn } from './halve';
import { EDIT_COLORS, EDIT_PATCH_COUNT, EDIT_PATCHES, PATCH_WORDS } from './layout';
import { bitmapBytes, columnBytes, columnCount, firstChild, mipCount } from './mip-shape';

const PATCH_BYTES = 4 * PATCH_WORDS;
const HEAD_PATCH: usize = EDIT_PATCHES - PATCH_BYTES;
const RUN_BYTES = 4 * RUN_WORDS;
/** Up to here, the colours of one more column fit in the window. */
const LAST_COLUMN_START: usize = WINDOW_START + WINDOW_BYTES - 4 * CHUNK_HEIGHT;

// @inline
function indexOf(patch: usize): u32 {
  return load<u32>(patch);
}

// @inline
function shiftOf(patch: usize): i32 {
  return load<i32>(patch, 4);
}

/** Adds the patch of a column that now has `count` colours. */
// @inline
function addPatch(patch: usize, index: u32, count: u32, offsets: usize): usize {
  const oldCount = load<u32>(offsets + 4 * index, 4) - load<u32>(offsets + 4 * index);
  store<u32>(patch, index);
  store<i32>(patch, shiftOf(patch - PATCH_BYTES) + count - oldCount, 4);
  return patch + PATCH_BYTES;
}

// @inline
function parentOf(column: u32, side: u32): u32 {
  return ((column & ~(2 * side - 1)) >> 2) + ((column & (side - 1)) >> 1);
}

/** Redoes the bitmaps above the patches of mip 0, which end at `end`. Returns the end of all patches. */
function editCoarserBitmaps(occupancy: usize, offsets: usize, vsid: u32, end: usize): usize {
  let children = occupancy;
  let childIndex: u32 = 0;
  let upper: usize = EDIT_PATCHES;
  let next = end;
  for (let mip: u32 = 0; mip + 1 < mipCount(vsid); mip++) {
    const side = vsid >> mip;
    const bytes = columnBytes(mip);
    const parents = children + 2 * bitmapBytes(vsid, mip);
    const parentIndex = childIndex + columnCount(vsid, mip) + 1;
    const mipEnd = next;
    while (upper < mipEnd) {
      // The patches of an even row and of the odd row after it are merged, so that their parents ascend.
      const oddRow = childIndex + (((indexOf(upper) - childIndex) & ~(side - 1)) | side);
      let lower = upper;
      while (lower < mipEnd && indexOf(lower) < oddRow) lower += PATCH_BYTES;
      const upperEnd = lower;
      let previous: u32 = ~0;
      while (true) {
        const inLower = lower < mipEnd && indexOf(lower) < oddRow + side;
        if (upper === upperEnd && !inLower) break;
        const takeUpper = upper < upperEnd && (!inLower || indexOf(upper) + side <= indexOf(lower));
        const column = parentOf(indexOf(takeUpper ? upper : lower) - childIndex, side);
        if (takeUpper) upper += PATCH_BYTES;
        else lower += PATCH_BYTES;
        if (column === previous) continue;
        previous = column;
        const source = children + firstChild(column, side >> 1) * bytes;
        const target = parents + column * columnBytes(mip + 1);
        halveColumn(source, side * bytes, bytes, target);
        halveColumn(source + bitmapBytes(vsid, mip), side * bytes, bytes, target + bitmapBytes(vsid, mip + 1));
        next = addPatch(next, parentIndex + column, countColumn(target, columnBytes(mip + 1)), offsets);
      }
      upper = lower;
    }
    children = parents;
    childIndex = parentIndex;
  }
  store<u32>(next, childIndex + columnCount(vsid, mipCount(vsid) - 1));
  return next;
}

/**
 * Applies runs, sorted by column, to the bitmaps of all mips. Leaves the patches and the new colours of mip 0 in the
 * window. Returns how many runs it took before the window was full, which is at least one.
 */
export function editBitmaps(occupancy: usize, offsets: usize, colors: usize, vsid: u32, runs: usize, count: u32): u32 {
  const end = runs + count * RUN_BYTES;
  let run = runs;
  let patch: usize = EDIT_PATCHES;
  let out: usize = EDIT_COLORS;
  store<i32>(HEAD_PATCH, -1);
  store<i32>(HEAD_PATCH, 0, 4);
  while (run < end && out <= LAST_COLUMN_START) {
    const column = load<u32>(run);
    const textured = occupancy + column * columnBytes(0);
    openColumn(textured, colors + 4 * load<u32>(offsets + 4 * column));
    for (; run < end && load<u32>(run) === column; run += RUN_BYTES) {
      applyRun(textured, textured + bitmapBytes(vsid, 0), run, COLOR_BY_Z, 16);
    }
    out = closeColumn(textured, out);
    patch = addPatch(patch, column, countColumn(textured, columnBytes(0)), offsets);
  }
  patch = editCoarserBitmaps(occupancy, offsets, vsid, patch);
  store<u32>(EDIT_PATCH_COUNT, <u32>(patch - EDIT_PATCHES) / PATCH_BYTES);
  return <u32>(run - runs) / RUN_BYTES;
}

/** Moves the untouched colours between a patch and the next. */
// @inline
function moveColorsAfter(patch: usize, offsets: usize, colors: usize, slide: i32): void {
  const start = load<u32>(offsets + 4 * (indexOf(patch) + 1));
  const end = load<u32>(offsets + 4 * indexOf(patch + PATCH_BYTES));
  if (end > start) memory.copy(colors + 4 * (start + shiftOf(patch)), colors + 4 * (start + slide), 4 * (end - start));
}

// @inline
function shiftOffsetsAfter(patch: usize, offsets: usize): void {
  const shift = shiftOf(patch);
  const end = offsets + 4 * (indexOf(patch + PATCH_BYTES) + 1);
  let at = offsets + 4 * (indexOf(patch) + 1);
  const shifts = i32x4.splat(shift);
  for (; at + 32 <= end; at += 32) {
    v128.store(at, i32x4.add(v128.load(at), shifts));
    v128.store(at, i32x4.add(v128.load(at, 16), shifts), 16);
  }
  for (; at < end; at += 4) store<i32>(at, load<i32>(at) + shift);
}

/** Gives each patched column its new size. Colours that move down go first, so none is overwritten before it moves. */
function resizeColumns(offsets: usize, colors: usize, slide: i32, end: usize): void {
  for (let patch = HEAD_PATCH; patch < end; patch += PATCH_BYTES) {
    if (shiftOf(patch) < slide) moveColorsAfter(patch, offsets, colors, slide);
  }
  for (let patch = end - PATCH_BYTES; patch >= HEAD_PATCH; patch -= PATCH_BYTES) {
    if (shiftOf(patch) > slide) moveColorsAfter(patch, offsets, colors, slide);
  }
  for (let patch: usize = EDIT_PATCHES; patch < end; patch += PATCH_BYTES) {
    if (shiftOf(patch) !== 0) shiftOffsetsAfter(patch, offsets);
  }
}

/**
 * Ends the batch: corrects the offsets, and writes the colours of the patched columns in all mips. The slot's colours
 * started `slide` words after `colors` until now, so those whose shift equals `slide` stay where they are.
 */
export function editColors(occupancy: usize, offsets: usize, colors: usize, vsid: u32, slide: i32): void {
  const end: usize = EDIT_PATCHES + load<u32>(EDIT_PATCH_COUNT) * PATCH_BYTES;
  resizeColumns(offsets, colors, slide, end);

  let patch: usize = EDIT_PATCHES;
  for (let source: usize = EDIT_COLORS; indexOf(patch) < columnCount(vsid, 0); patch += PATCH_BYTES) {
    const offset = offsets + 4 * indexOf(patch);
    const columnEnd = colors + 4 * load<u32>(offset, 4);
    for (let at = colors + 4 * load<u32>(offset); at < columnEnd; at += 4, source += 4) {
      store<u32>(at, load<u32>(source));
    }
  }

  let children = occupancy;
  let childIndex: u32 = 0;
  for (let mip: u32 = 0; patch < end; mip++) {
    const parents = children + 2 * bitmapBytes(vsid, mip);
    const parentIndex = childIndex + columnCount(vsid, mip) + 1;
    for (; indexOf(patch) < parentIndex + columnCount(vsid, mip + 1); patch += PATCH_BYTES) {
      const column = indexOf(patch) - parentIndex;
      const child = firstChild(column, vsid >> (mip + 1));
      const parent = parents + column * columnBytes(mip + 1);
      const childBits = children + child * columnBytes(mip);
      const out = colors + 4 * load<u32>(offsets + 4 * indexOf(patch));
      blendColumns(parent, 1, childBits, offsets + 4 * (childIndex + child), mip, vsid >> mip, colors, out);
    }
    children = parents;
    childIndex = parentIndex;
  }
}
