// The two steps of a search that miss the cache. Their loops are short and have no branch, so that the misses of many
// bodies overlap.
import { CHUNK_HEIGHT_SHIFT, META_VSID, RGB_MASK } from '../layout';
import { bitmapsOf, colorWord, poolIndex, solidOffset, wordAt } from '../query/lookup';
import { COLUMN_BYTES } from '../sparse/leaves';
import { CONTACT_CELL, CONTACT_COLOR, FIRST_CELL, LAST_CELL } from './body';

// @inline
function slotOf(meta: usize, cell: usize): u32 {
  const shift = ctz(wordAt(meta, META_VSID));
  return poolIndex(
    meta,
    0,
    load<i32>(cell) >> shift,
    load<i32>(cell, 4) >> shift,
    load<i32>(cell, 8) >> CHUNK_HEIGHT_SHIFT,
  );
}

/** Reads the corner columns of each body's range in a dense grid for nothing, as WASM has no prefetch. */
export function warmColumns(meta: usize, queue: usize, end: usize): void {
  const vsid = wordAt(meta, META_VSID);
  const solid = 4 * solidOffset(meta, 0);
  for (; queue < end; queue += 4) {
    const body = load<usize>(queue);
    const columns = bitmapsOf(meta, slotOf(meta, body + FIRST_CELL)) + solid;
    const left = columns + COLUMN_BYTES * (load<u32>(body, FIRST_CELL) & (vsid - 1));
    const right = columns + COLUMN_BYTES * (load<u32>(body, LAST_CELL) & (vsid - 1));
    const near = COLUMN_BYTES * vsid * (load<u32>(body, FIRST_CELL + 4) & (vsid - 1));
    const far = COLUMN_BYTES * vsid * (load<u32>(body, LAST_CELL + 4) & (vsid - 1));
    load<u32>(left + near);
    load<u32>(right + near);
    load<u32>(left + far);
    load<u32>(right + far);
  }
}

export function colorContacts(meta: usize, queue: usize, end: usize): void {
  for (; queue < end; queue += 4) {
    const body = load<usize>(queue);
    const cell = body + CONTACT_CELL;
    const word = colorWord(meta, 0, load<i32>(cell), load<i32>(cell, 4), load<i32>(cell, 8));
    store<u32>(body, word & RGB_MASK, CONTACT_COLOR);
  }
}
