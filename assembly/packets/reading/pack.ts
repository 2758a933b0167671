// Closes the gaps between columns, so that the binding fetches a small batch with one copy. The slots that fill a column
// up to its step are cleared, since they hold what was read before, from any connection.
//
//   before   | a a a x x x x x | b b b x x x x x | c c c x x x x x |
//   after    | a a a 0 | b b b 0 | c c c 0 |
import * as layout from '../layout.js';
import * as tracking from '../tracking/layout.js';

/** Where each column starts, and where each table ends. */
// biome-ignore format: a line or two for each table
const EDGES = memory.data<i32>([
  layout.ROW_VECTOR, layout.ROW_FRAME_START, layout.ROW_FRAME_END, layout.ROW_ENTITY_ID, layout.ROW_KIND,
  layout.ROW_TIME,
  layout.DETAIL_ACTION, layout.DETAIL_HAND, layout.DETAIL_SNEAKING, layout.DETAIL_VECTOR, layout.DETAIL_ROW,
  layout.DETAIL_ENTITY_ID, layout.DETAIL_POSITION, layout.DETAIL_UUID, layout.DETAIL_TYPE, layout.DETAIL_DATA,
  layout.DETAIL_PITCH, layout.DETAIL_YAW, layout.DETAIL_HEAD_YAW, layout.DETAILS_END,
  tracking.MOVE_POSITION, tracking.MOVE_VELOCITY, tracking.MOVE_ANGLES, tracking.MOVE_ENTITY_ID, tracking.MOVE_TYPE,
  tracking.MOVE_ON_GROUND, tracking.MOVE_FRAME_START, tracking.MOVE_TICKS, tracking.MOVE_CAUSE, tracking.MOVE_TIME,
  tracking.HIT_KNOCKBACK, tracking.HIT_FRAME_START, tracking.HIT_ENTITY_ID, tracking.HIT_ATTACKER_ID,
  tracking.HIT_DAMAGE_TYPE, tracking.HIT_TIME, tracking.HITS_END,
]);
/** Loaded from 16 - n on, it keeps the first n bytes. */
const KEEP_MASKS = memory.data<i64>([-1, -1, 0, 0], 16);

/** From here on the engine's own copy repays its call. */
const LONG_COPY_BYTES: usize = 512;

/** `to` is not above `from`. It may clear 8 bytes past `room`, which still lie before the next column's source. */
// @inline
function moveColumn(to: usize, from: usize, bytes: usize, room: usize): void {
  const whole = bytes & ~15;
  if (whole >= LONG_COPY_BYTES) memory.copy(to, from, whole);
  else for (let i: usize = 0; i < whole; i += 16) v128.store(to + i, v128.load(from + i));
  let rest = v128.and(v128.load(from + whole), v128.load(KEEP_MASKS + 16 - (bytes & 15)));
  for (let i = whole; i < room; i += 16) {
    v128.store(to + i, rest);
    rest = i64x2.splat(0);
  }
}

/** Packs `rows` of the columns from `from` to `end`, which have `slots` each, down to `to`. Returns their new end. */
export function packColumns(from: usize, end: usize, slots: usize, rows: usize, to: usize): usize {
  const packedSlots = (rows + layout.SLOT_STEP - 1) & -layout.SLOT_STEP;
  let edge = EDGES;
  while (load<usize>(edge) !== from) edge += 4;
  for (; from !== end; edge += 4) {
    const next = load<usize>(edge, 4);
    const width = (next - from) / slots;
    moveColumn(to, from, width * rows, width * packedSlots);
    to += width * packedSlots;
    from = next;
  }
  return to;
}
