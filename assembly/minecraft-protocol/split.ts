// Finds the frames of a stream, and decodes the small packets about entities that make up most of them.
import { frameBytes, varIntBytes, varIntValue } from './frame';
import {
  CELL_CONSUMED,
  CELL_NEXT_FRAME,
  INPUT,
  MAX_ROWS,
  NEXT_UNSEEN,
  OUTPUT,
  PIECE_BYTES,
  ROW_BYTES,
  ROW_END,
  ROW_ENTITY_ID,
  ROW_FIELDS,
  ROW_SHAPE,
  ROW_START,
  SHAPE_IDS,
  SHAPE_NONE,
  SHAPE_VELOCITY_LPVEC3,
  SHAPES,
} from './layout.js';

/** By shape, the bytes after the entity id. */
const TAIL_BYTES = memory.data<u8>([0, 7, 9, 3, 1, 6, 6, 57]);

// By shape, a swizzle that takes the big-endian tail to the row's fields, so that no branch depends on the shape.
// An LpVec3 and the doubles of a position sync are read where they lie.
// biome-ignore format: a row for each shape
const TAIL_TO_FIELDS = memory.data<i8>([
  // x     y       z       yaw     pitch   ground
  -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, // none
   1,  0,  3,  2,  5,  4, -1, -1, -1, -1, -1,  6, -1, -1, -1, -1, // move
   1,  0,  3,  2,  5,  4, -1,  6, -1,  7, -1,  8, -1, -1, -1, -1, // move and look
  -1, -1, -1, -1, -1, -1, -1,  0, -1,  1, -1,  2, -1, -1, -1, -1, // look
  -1, -1, -1, -1, -1, -1, -1,  0, -1, -1, -1, -1, -1, -1, -1, -1, // head
   1,  0,  3,  2,  5,  4, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, // velocity in steps
  -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, // velocity as an LpVec3
  -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, // sync
], 16);

/** In the first byte of an LpVec3: a VarInt follows, for a speed of over 3 blocks a tick. */
const LPVEC3_CONTINUES = 4;

/** Fills in `row` if the packet from `at` to `end` has exactly the form of a hot one. */
// @inline
function decode(at: usize, end: usize, row: usize): void {
  const id = <i32>load<u8>(at);
  const shape = id < SHAPE_IDS ? <i32>load<u8>(SHAPES + id) : SHAPE_NONE;
  const idBytes = varIntBytes(at + 1);
  if (shape === SHAPE_NONE || idBytes > 5) return;
  const tail = at + 1 + idBytes;
  let tailBytes = <i32>load<u8>(TAIL_BYTES + shape);
  if (shape === SHAPE_VELOCITY_LPVEC3) {
    if (load<u8>(tail) & LPVEC3_CONTINUES) return;
    if (load<u8>(tail) === 0) tailBytes = 1;
  }
  if (tail + tailBytes !== end) return;
  store<i32>(row, at - INPUT, ROW_START);
  store<i32>(row, shape | (tailBytes << 8), ROW_SHAPE);
  store<i32>(row, varIntValue(at + 1, idBytes), ROW_ENTITY_ID);
  v128.store(row, i8x16.swizzle(v128.load(tail), v128.load(TAIL_TO_FIELDS + 16 * shape)), ROW_FIELDS);
}

/**
 * Writes a row for each whole frame that starts in the first piece of `available` bytes, and returns their number.
 * A long frame need not be staged beyond its head.
 */
export function split(available: i32, isCompressed: bool): i32 {
  const end = <usize>(INPUT + available);
  const stop = <usize>(INPUT + min(available, PIECE_BYTES));
  let at: usize = INPUT;
  let row: usize = OUTPUT;
  let next = NEXT_UNSEEN;
  while (at < stop && row < <usize>(OUTPUT + MAX_ROWS * ROW_BYTES)) {
    const headerBytes = varIntBytes(at);
    const bytes = frameBytes(at, headerBytes, end);
    if (bytes < 0 || at + bytes > end) {
      next = bytes;
      break;
    }
    const content = at + headerBytes;
    at += bytes;
    // minecraft-protocol passes over an empty frame.
    if (content === at) continue;
    store<i32>(row, content - INPUT, ROW_START);
    store<i32>(row, at - INPUT, ROW_END);
    store<i32>(row, SHAPE_NONE, ROW_SHAPE);
    if (!isCompressed || load<u8>(content) === 0) decode(content + <usize>isCompressed, at, row);
    row += ROW_BYTES;
  }
  store<i32>(CELL_CONSUMED, at - INPUT);
  store<i32>(CELL_NEXT_FRAME, next);
  return <i32>(row - OUTPUT) / ROW_BYTES;
}
