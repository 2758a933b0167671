// Turns the bitmaps and colours of a chunk into runs and back. docs/voxel-files.md gives the format.
import { CHUNK_HEIGHT, COLUMN_WORDS } from '../layout';

const COLUMN_BYTES: u32 = 4 * COLUMN_WORDS;
const LONGEST_COLOR_RUN: u32 = 256;

/** Writes a count of runs for each column, and the first and last z of each run to `ends`. Returns the bytes there. */
export function findRuns(bitmap: usize, columns: u32, counts: usize, ends: usize): u32 {
  let length: u32 = 0;
  for (let column: u32 = 0; column < columns; column++) {
    const before = length;
    let carry: u64 = 0;
    for (let z: u32 = 0; z < <u32>CHUNK_HEIGHT; z += 64) {
      const bits = load<u64>(bitmap + column * COLUMN_BYTES + (z >> 3));
      // An edge is a bit that differs from the one before it. Every second one lies just past the end of a run.
      for (let edges = bits ^ ((bits << 1) | carry); edges !== 0; edges &= edges - 1) {
        store<u8>(ends + length, z + <u32>ctz(edges) - (length & 1));
        length++;
      }
      carry = bits >> 63;
    }
    if (carry !== 0) store<u8>(ends + length++, CHUNK_HEIGHT - 1);
    store<u8>(counts + column, (length - before) >> 1);
  }
  return length;
}

/**
 * The reverse of `findRuns`. Returns the bytes of `ends` that it used, or -1 if that is more than `available` or the
 * runs of a column do not rise with gaps between them.
 */
export function fillRuns(counts: usize, columns: u32, ends: usize, available: u32, bitmap: usize): i32 {
  memory.fill(bitmap, 0, columns * COLUMN_BYTES);
  let used: u32 = 0;
  for (let column: u32 = 0; column < columns; column++) {
    const stop = used + 2 * <u32>load<u8>(counts + column);
    if (stop > available) return -1;
    for (let earliest: u32 = 0; used < stop; used += 2) {
      const first: u32 = load<u8>(ends + used);
      const last: u32 = load<u8>(ends + used + 1);
      if (first < earliest || last < first) return -1;
      earliest = last + 2;
      for (let z = first; z <= last; z = (z | 63) + 1) {
        const word = bitmap + column * COLUMN_BYTES + ((z >> 6) << 3);
        store<u64>(word, load<u64>(word) | ((u64.MAX_VALUE >> (63 - min(last - z, 63))) << (z & 63)));
      }
    }
  }
  return used;
}

/** Writes the colour of each run of equal ones to `words`, and its length less 1 to `lengths`. Returns the runs. */
export function findColorRuns(colors: usize, count: u32, words: usize, lengths: usize): u32 {
  let runs: u32 = 0;
  for (let at: u32 = 0; at < count; runs++) {
    const color = load<u32>(colors + 4 * at);
    const start = at++;
    const stop = min(count, start + LONGEST_COLOR_RUN);
    while (at < stop && load<u32>(colors + 4 * at) === color) at++;
    store<u32>(words + 4 * runs, color);
    store<u8>(lengths + runs, at - start - 1);
  }
  return runs;
}

/** The reverse of `findColorRuns`. Returns the colours. */
export function fillColorRuns(words: usize, lengths: usize, runs: u32, colors: usize): u32 {
  let count: u32 = 0;
  for (let run: u32 = 0; run < runs; run++) {
    const color = load<u32>(words + 4 * run);
    for (const stop = count + 1 + <u32>load<u8>(lengths + run); count < stop; count++) {
      store<u32>(colors + 4 * count, color);
    }
  }
  return count;
}
