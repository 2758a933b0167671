// Fills units from a dense grid, whose columns are bitmaps already.
import { CHUNK_HEIGHT, CHUNK_HEIGHT_SHIFT, META_VSID } from '../../../layout';
import { bitmapsOf, holdsChunk, poolIndex, solidOffset, wordAt } from '../../../query/lookup';
import { COLUMN_BYTES } from '../../../sparse/leaves';
import { BATCH_BODIES } from '../layout';
import { UNIT_BITS, UNIT_FIRST, UNIT_LAST } from './record';
import { crossesChunks } from './square';

const LOW_BYTES = memory.data<u16>([255, 255, 255, 255, 255, 255, 255, 255], 16);

// A unit, the address of its first column, how far its last column lies from its first, and where its last row starts.
const PLACE_UNIT = 0;
const PLACE_FIRST = 4;
const PLACE_ACROSS = 8;
const PLACE_LAST_ROW = 12;
const PLACE_BYTES = 16;
const PLACES = memory.data(PLACE_BYTES * (2 * BATCH_BODIES + 1), 16);

/** Column by column, for a unit that lies in several chunks. */
function gatherDenseAcross(meta: usize, unit: usize): void {
  const vsid = wordAt(meta, META_VSID);
  const shift = ctz(vsid);
  const left = load<i32>(unit, UNIT_FIRST);
  const front = load<i32>(unit, UNIT_FIRST + 4);
  const bottom = load<i32>(unit, UNIT_FIRST + 8);
  v128.store(unit, i32x4.splat(0), UNIT_BITS);
  for (let z = bottom; z <= load<i32>(unit, UNIT_LAST + 8); z = (z | (CHUNK_HEIGHT - 1)) + 1) {
    const height = z & (CHUNK_HEIGHT - 1);
    const inChunk = (1 << min(CHUNK_HEIGHT - height, 8)) - 1;
    for (let y = front; y <= load<i32>(unit, UNIT_LAST + 4); y++) {
      for (let x = left; x <= load<i32>(unit, UNIT_LAST); x++) {
        const slot = poolIndex(meta, 0, x >> shift, y >> shift, z >> CHUNK_HEIGHT_SHIFT);
        if (holdsChunk(meta, slot, x >> shift, y >> shift, z >> CHUNK_HEIGHT_SHIFT) === 0) continue;
        const column = COLUMN_BYTES * ((x & (vsid - 1)) + (y & (vsid - 1)) * vsid);
        const word = <i32>load<u16>(bitmapsOf(meta, slot) + 4 * solidOffset(meta, 0) + column + (height >> 3));
        const at = unit + (x - left) + 4 * (y - front);
        store<u8>(at, <i32>load<u8>(at, UNIT_BITS) | (((word >> (height & 7)) & inChunk) << (z - bottom)), UNIT_BITS);
      }
    }
  }
}

/** Queues the units that lie in one resident chunk, and fills the others. Returns the end of PLACES. */
function findColumns(meta: usize, queue: usize, end: usize): usize {
  const vsid = wordAt(meta, META_VSID);
  const shift = ctz(vsid);
  const solid = 4 * solidOffset(meta, 0);
  const rowBytes = vsid * COLUMN_BYTES;
  let place = PLACES;
  for (; queue < end; queue += 4) {
    const unit = load<usize>(queue);
    if (crossesChunks(unit)) {
      gatherDenseAcross(meta, unit);
      continue;
    }
    const x = load<i32>(unit, UNIT_FIRST);
    const y = load<i32>(unit, UNIT_FIRST + 4);
    const z = load<i32>(unit, UNIT_FIRST + 8);
    const slot = poolIndex(meta, 0, x >> shift, y >> shift, z >> CHUNK_HEIGHT_SHIFT);
    const column = (x & (vsid - 1)) * COLUMN_BYTES + (y & (vsid - 1)) * rowBytes;
    const first = bitmapsOf(meta, slot) + solid + column + ((z & (CHUNK_HEIGHT - 1)) >> 3);
    const moreX = load<i32>(unit, UNIT_LAST) - x;
    const moreY = load<i32>(unit, UNIT_LAST + 4) - y;
    store<usize>(place, unit, PLACE_UNIT);
    store<usize>(place, first, PLACE_FIRST);
    store<usize>(place, moreX * COLUMN_BYTES, PLACE_ACROSS);
    store<usize>(place, first + moreY * rowBytes, PLACE_LAST_ROW);
    v128.store(unit, i32x4.splat(0), UNIT_BITS);
    place += PLACE_BYTES * holdsChunk(meta, slot, x >> shift, y >> shift, z >> CHUNK_HEIGHT_SHIFT);
  }
  return place;
}

/** Reads the corners of every unit. The loop is so short that the processor waits for dozens of cache lines at once. */
function fetchColumns(end: usize): void {
  let bits: u32 = 0;
  for (let place = PLACES; place < end; place += PLACE_BYTES) {
    const first = load<usize>(place, PLACE_FIRST);
    const lastRow = load<usize>(place, PLACE_LAST_ROW);
    const across = load<usize>(place, PLACE_ACROSS);
    bits ^= load<u32>(first) ^ load<u32>(first + across) ^ load<u32>(lastRow) ^ load<u32>(lastRow + across);
  }
  // Or the compiler would drop the loads.
  store<u32>(end, bits);
}

/**
 * Sixteen bits of each column go into a lane. Columns past the last repeat it, so no other cache line is read.
 *
 *   near   [x0 x1 x2 x3 of y0, x0 x1 x2 x3 of y1]      far   the same of y2 and y3
 */
export function gatherDense(meta: usize, queue: usize, queueEnd: usize): void {
  const rowBytes = wordAt(meta, META_VSID) * COLUMN_BYTES;
  const end = findColumns(meta, queue, queueEnd);
  fetchColumns(end);
  for (let place = PLACES; place < end; place += PLACE_BYTES) {
    const unit = load<usize>(place, PLACE_UNIT);
    const z = load<i32>(unit, UNIT_FIRST + 8);
    const moreX = load<i32>(unit, UNIT_LAST) - load<i32>(unit, UNIT_FIRST);
    const moreY = load<i32>(unit, UNIT_LAST + 4) - load<i32>(unit, UNIT_FIRST + 4);
    const y0 = load<usize>(place, PLACE_FIRST);
    const y1 = y0 + min(moreY, 1) * rowBytes;
    const y2 = y0 + min(moreY, 2) * rowBytes;
    const x1 = min(moreX, 1) * COLUMN_BYTES;
    const x2 = min(moreX, 2) * COLUMN_BYTES;
    let near = v128.load16_lane(y0 + x2, v128.load16_lane(y0 + x1, v128.load32_zero(y0), 1), 2);
    near = v128.load16_lane(y1 + x2, v128.load16_lane(y1 + x1, v128.load16_lane(y1, near, 4), 5), 6);
    let far = v128.load16_lane(y2 + x2, v128.load16_lane(y2 + x1, v128.load32_zero(y2), 1), 2);
    // A player's step has no fourth row or column.
    if (max(moreX, moreY) === 3) {
      const x3 = moreX * COLUMN_BYTES;
      const y3 = y0 + moreY * rowBytes;
      near = v128.load16_lane(y1 + x3, v128.load16_lane(y0 + x3, near, 3), 7);
      far = v128.load16_lane(y3 + x1, v128.load16_lane(y3, v128.load16_lane(y2 + x3, far, 3), 4), 5);
      far = v128.load16_lane(y3 + x3, v128.load16_lane(y3 + x2, far, 6), 7);
    }
    const bits = i8x16.narrow_i16x8_u(
      v128.and(i16x8.shr_u(near, z & 7), v128.load(LOW_BYTES)),
      v128.and(i16x8.shr_u(far, z & 7), v128.load(LOW_BYTES)),
    );
    v128.store(unit, bits, UNIT_BITS);
  }
}
