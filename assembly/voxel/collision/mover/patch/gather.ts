// Fills the patches, from either store. These are the only reads of a move that miss the cache. Their loops do not
// branch on what they read, so the misses of several bodies overlap. Bits beyond a unit's last cell mean nothing.
import { enqueue } from '../../../query/lanes';
import { isSparse } from '../../../query/lookup';
import { BATCH_BODIES, PATCH_RECORD_BYTES } from '../layout';
import { gatherDense } from './gather-dense';
import { gatherSparse } from './gather-sparse';
import { PATCH, recordAt, SECOND_UNIT, UNIT_BITS, UNIT_FIRST, UNIT_LAST } from './record';
import { square, UNIT_STRIDE } from './square';

const UNITS = memory.data(4 * (2 * BATCH_BODIES + 1), 4);
const LOW_NIBBLES = memory.data<u32>([0x0f0f0f0f, 0x0f0f0f0f, 0x0f0f0f0f, 0x0f0f0f0f], 16);

/** Takes a queue of the addresses of units. */
function gatherUnits(meta: usize, queue: usize, end: usize): void {
  if (isSparse(meta)) gatherSparse(meta, queue, end);
  else gatherDense(meta, queue, end);
}

/** Where up is the grid's x or y, a patch is two units of 4 x 4 x 4 cells side by side. */
function gatherTallPatches(meta: usize, end: usize): void {
  const stride = square(UNIT_STRIDE);
  const isTallAxis = i32x4.gt_s(stride, i32x4.splat(0));
  let units = UNITS;
  for (let record = recordAt(0); record < end; record += PATCH_RECORD_BYTES) {
    const last = v128.load(record, UNIT_LAST);
    const second = i32x4.add(v128.load(record, UNIT_FIRST), stride);
    v128.store(record, v128.bitselect(i32x4.min_s(last, i32x4.add(second, isTallAxis)), last, isTallAxis), UNIT_LAST);
    v128.store(record, second, SECOND_UNIT + UNIT_FIRST);
    v128.store(record, last, SECOND_UNIT + UNIT_LAST);
    units = enqueue(enqueue(units, record, 1), record + SECOND_UNIT, u32(!v128.any_true(i32x4.gt_s(second, last))));
  }
  gatherUnits(meta, UNITS, units);
  for (let record = recordAt(0); record < end; record += PATCH_RECORD_BYTES) {
    const second = i16x8.shl(v128.load(record, SECOND_UNIT + UNIT_BITS), 4);
    v128.store(record, v128.bitselect(v128.load(record, UNIT_BITS), second, v128.load(LOW_NIBBLES)), PATCH);
  }
}

/** For the records up to `end`. */
export function gatherPatches(meta: usize, end: usize): void {
  if (v128.any_true(square(UNIT_STRIDE))) {
    gatherTallPatches(meta, end);
    return;
  }
  let units = UNITS;
  for (let record = recordAt(0); record < end; record += PATCH_RECORD_BYTES) units = enqueue(units, record, 1);
  gatherUnits(meta, UNITS, units);
}
