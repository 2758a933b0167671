// Closes the gaps between a table's columns, so that the binding fetches a small batch with one copy.
//
//   before   | a a a . . . . . | b b b . . . . . | c c c . . . . . |
//   after    | a a a . | b b b . | c c c . |
import * as layout from '../layout.js';
import * as moves from '../tracking/layout.js';

// For each table: where its columns start, and where the last one ends.
// biome-ignore format: a list, not a column
const ROW_EDGES = memory.data<i32>([
  layout.ROW_VECTOR, layout.ROW_FRAME_START, layout.ROW_FRAME_END, layout.ROW_ENTITY_ID, layout.ROW_TIME,
  layout.ROW_KIND, layout.ROWS_END,
]);
// biome-ignore format: the same
const DETAIL_EDGES = memory.data<i32>([
  layout.DETAIL_VECTOR, layout.DETAIL_POSITION, layout.DETAIL_UUID, layout.DETAIL_ROW, layout.DETAIL_ENTITY_ID,
  layout.DETAIL_TYPE, layout.DETAIL_DATA, layout.DETAIL_PITCH, layout.DETAIL_YAW, layout.DETAIL_HEAD_YAW,
  layout.DETAIL_ACTION, layout.DETAIL_HAND, layout.DETAIL_SNEAKING, layout.DETAILS_END,
]);
// biome-ignore format: the same
const MOVE_EDGES = memory.data<i32>([
  moves.MOVE_POSITION, moves.MOVE_VELOCITY, moves.MOVE_FRAME_START, moves.MOVE_ANGLES, moves.MOVE_ENTITY_ID,
  moves.MOVE_TIME, moves.MOVE_CAUSE, moves.MOVE_ON_GROUND, moves.MOVES_END,
]);

/** From here on the engine's own copy repays its call. */
const LONG_COPY_BYTES: usize = 512;

// @inline
function pack(edges: usize, end: usize, slots: usize, packedSlots: usize): void {
  let from = load<usize>(edges, 4);
  let to = load<usize>(edges) + ((from - load<usize>(edges)) / slots) * packedSlots;
  for (; from !== end; edges += 4) {
    const next = load<usize>(edges, 8);
    const bytes = ((next - from) / slots) * packedSlots;
    if (bytes >= LONG_COPY_BYTES) memory.copy(to, from, bytes);
    else for (let i: usize = 0; i < bytes; i += 16) v128.store(to + i, v128.load(from + i));
    to += bytes;
    from = next;
  }
}

/** `slots` is a multiple of SLOT_STEP. */
export function packColumns(table: i32, slots: usize): void {
  if (table === layout.TABLE_ROWS) pack(ROW_EDGES, layout.ROWS_END, layout.ROW_SLOTS, slots);
  else if (table === layout.TABLE_DETAILS) pack(DETAIL_EDGES, layout.DETAILS_END, layout.MAX_DETAILS, slots);
  else pack(MOVE_EDGES, moves.MOVES_END, moves.MOVE_SLOTS, slots);
}
