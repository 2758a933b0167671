// While a dense column is edited, its colours lie in a table with an entry for each z.
import { CHUNK_HEIGHT, COLUMN_WORDS } from '../layout';

export const COLOR_BY_Z = memory.data(4 * CHUNK_HEIGHT, 16);

export function openColumn(textured: usize, colors: usize): void {
  let next = colors;
  for (let word = 0; word < COLUMN_WORDS; word++) {
    for (let bits = load<u32>(textured + 4 * word); bits !== 0; bits &= bits - 1, next += 4) {
      store<u32>(COLOR_BY_Z + 4 * (32 * word + ctz(bits)), load<u32>(next));
    }
  }
}

/** Writes the column's colours to `out`, and returns the address after them. */
export function closeColumn(textured: usize, out: usize): usize {
  let next = out;
  for (let word = 0; word < COLUMN_WORDS; word++) {
    for (let bits = load<u32>(textured + 4 * word); bits !== 0; bits &= bits - 1, next += 4) {
      store<u32>(next, load<u32>(COLOR_BY_Z + 4 * (32 * word + ctz(bits))));
    }
  }
  return next;
}
