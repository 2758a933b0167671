// Lays the voxels of one chunk, all of which are textured, over those of another. The others keep the colour they show.
import { COLUMN_WORDS, UNTEXTURED_COLOR } from '../layout';
import { lenderRank } from './borrowing';
import { countColumn } from './color-offsets';

const COLUMN_BYTES: u32 = 4 * COLUMN_WORDS;

/** Merges `columns` columns into the base's two bitmaps, and their colours into `out`. Returns the number of those. */
export function mergeColumns(
  solid: usize,
  textured: usize,
  baseColors: usize,
  top: usize,
  topColors: usize,
  columns: u32,
  out: usize,
): u32 {
  let fromBase = baseColors;
  let fromTop = topColors;
  let next = out;
  for (let column: u32 = 0; column < columns * COLUMN_BYTES; column += COLUMN_BYTES) {
    const stored = countColumn(textured + column, COLUMN_BYTES);
    if (countColumn(top + column, COLUMN_BYTES) === 0) {
      for (let index: u32 = 0; index < stored; index++, next += 4) store<u32>(next, load<u32>(fromBase + 4 * index));
    } else {
      const first = next;
      // The base's bits are read until the column is done, so the new ones wait in the top's.
      for (let at = column; at < column + COLUMN_BYTES; at += 4) {
        const over = load<u32>(top + at);
        let kept = over | load<u32>(textured + at);
        store<u32>(solid + at, load<u32>(solid + at) | over);
        for (let bits = load<u32>(solid + at); bits !== 0; bits &= bits - 1) {
          const bit = bits & -bits;
          const rank = lenderRank(textured + column, 8 * (at - column) + ctz(bits));
          const shown = stored === 0 ? <u32>UNTEXTURED_COLOR : load<u32>(fromBase + 4 * rank);
          if (next === first || load<u32>(next - 4) !== shown) kept |= bit;
          if ((kept & bit) === 0) continue;
          store<u32>(next, over & bit ? load<u32>(fromTop) : shown);
          if (over & bit) fromTop += 4;
          next += 4;
        }
        store<u32>(top + at, kept);
      }
      memory.copy(textured + column, top + column, COLUMN_BYTES);
    }
    fromBase += 4 * stored;
  }
  return <u32>(next - out) >> 2;
}
