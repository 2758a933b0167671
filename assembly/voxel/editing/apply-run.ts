// Applies a run to the two bitmaps of a column and to its colours. Those lie in a table with an entry for each z, in
// groups of four that are `groupBytes` apart.
import { UNTEXTURED_COLOR } from '../layout';
import { lenderOf } from '../storage/borrowing';
import { RUN_CLEAR, RUN_SET } from './layout';

// @inline
export function firstZOf(run: usize): i32 {
  return load<u8>(run, 4);
}

// @inline
export function lastZOf(run: usize): i32 {
  return load<u8>(run, 5);
}

// @inline
export function kindOf(run: usize): i32 {
  return load<u8>(run, 6);
}

// @inline
function entryOf(colors: usize, groupBytes: u32, z: i32): usize {
  return colors + (z >> 2) * groupBytes + 4 * (z & 3);
}

// @inline
function fillColors(colors: usize, groupBytes: u32, first: i32, last: i32, color: u32): void {
  let z = first;
  for (; z <= last && (z & 3) !== 0; z++) store<u32>(entryOf(colors, groupBytes, z), color);
  for (; z + 3 <= last; z += 4) v128.store(colors + (z >> 2) * groupBytes, i32x4.splat(color));
  for (; z <= last; z++) store<u32>(entryOf(colors, groupBytes, z), color);
}

export function applyRun(textured: usize, solid: usize, run: usize, colors: usize, groupBytes: u32): void {
  const first = firstZOf(run);
  const last = lastZOf(run);
  const kind = kindOf(run);
  if (kind === RUN_SET) fillColors(colors, groupBytes, first, last, load<u32>(run, 8));
  for (let word = first >> 5; word <= last >> 5; word++) {
    const span = ((<u32>~0) << max(first - 32 * word, 0)) & (<u32>~0 >> max(32 * word + 31 - last, 0));
    const texturedBits = load<u32>(textured + 4 * word);
    const solidBits = load<u32>(solid + 4 * word);
    const newSolid = kind === RUN_SET ? solidBits | span : kind === RUN_CLEAR ? solidBits & ~span : solidBits;
    if (kind !== RUN_SET) {
      for (let bare = span & newSolid & ~texturedBits; bare !== 0; bare &= bare - 1) {
        const z = 32 * word + <i32>ctz(bare);
        const lender = lenderOf(textured, z);
        const color = lender < 0 ? <u32>UNTEXTURED_COLOR : load<u32>(entryOf(colors, groupBytes, lender));
        store<u32>(entryOf(colors, groupBytes, z), color);
      }
    }
    store<u32>(solid + 4 * word, newSolid);
    store<u32>(textured + 4 * word, (texturedBits | span) & newSolid);
  }
}
