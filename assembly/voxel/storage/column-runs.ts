// Edits one column of mip 0. While it is open, its colours lie in a table with an entry for each z.
import { CHUNK_HEIGHT, COLUMN_WORDS, UNTEXTURED_COLOR } from '../layout';
import { RUN_CLEAR, RUN_SET } from './layout';

const COLOR_BY_Z = memory.data(4 * CHUNK_HEIGHT, 16);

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

/** The nearest colour at a smaller z, or else the column's first. */
function borrowedColor(textured: usize, z: i32): u32 {
  let mask: u32 = (1 << z) - 1;
  for (let word = z >> 5; word >= 0; word--, mask = ~0) {
    const before = load<u32>(textured + 4 * word) & mask;
    if (before !== 0) return load<u32>(COLOR_BY_Z + 4 * (32 * word + 31 - clz(before)));
  }
  for (let word = z >> 5; word < COLUMN_WORDS; word++) {
    const after = load<u32>(textured + 4 * word);
    if (after !== 0) return load<u32>(COLOR_BY_Z + 4 * (32 * word + ctz(after)));
  }
  return UNTEXTURED_COLOR;
}

export function applyRun(textured: usize, solid: usize, run: usize): void {
  const first: i32 = load<u8>(run, 4);
  const last: i32 = load<u8>(run, 5);
  const kind: i32 = load<u8>(run, 6);
  if (kind === RUN_SET) {
    const color = load<u32>(run, 8);
    for (let z = first; z <= last; z++) store<u32>(COLOR_BY_Z + 4 * z, color);
  }
  for (let word = first >> 5; word <= last >> 5; word++) {
    const span = ((<u32>~0) << max(first - 32 * word, 0)) & (<u32>~0 >> max(32 * word + 31 - last, 0));
    const texturedBits = load<u32>(textured + 4 * word);
    const solidBits = load<u32>(solid + 4 * word);
    const newSolid = kind === RUN_SET ? solidBits | span : kind === RUN_CLEAR ? solidBits & ~span : solidBits;
    if (kind !== RUN_SET) {
      for (let bare = span & newSolid & ~texturedBits; bare !== 0; bare &= bare - 1) {
        const z = 32 * word + <i32>ctz(bare);
        store<u32>(COLOR_BY_Z + 4 * z, borrowedColor(textured, z));
      }
    }
    store<u32>(solid + 4 * word, newSolid);
    store<u32>(textured + 4 * word, (texturedBits | span) & newSolid);
  }
}
