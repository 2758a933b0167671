// What the kernels and their bindings share. Every job starts afresh in the staging window:
//
//   | cells | shapes | input | output |
import { WINDOW_START } from '../core/layout.js';

/** How many bytes of input a call got through. */
export const CELL_CONSUMED = WINDOW_START;
/** The length of the frame at which a call stopped, its header included, or one of the next three. */
export const CELL_NEXT_FRAME = WINDOW_START + 4;
/** The call stopped for lack of room, or at the end of the input. */
export const NEXT_UNSEEN = 0;
/** The input ends inside a frame's length. */
export const NEXT_CUT = -1;
export const NEXT_TOO_LONG = -2;

/** The most that the game puts in a packet. */
export const MAX_PACKET_BYTES = 8388608;

/** A byte for each packet id that takes one byte: its shape. */
export const SHAPES = WINDOW_START + 64;
export const SHAPE_IDS = 128;

export const INPUT = SHAPES + SHAPE_IDS;
/** A call starts frames in this many bytes. */
export const PIECE_BYTES = 16384;
/** This much more is staged, if there is more. So a frame of up to this size is never cut by the staging. */
export const MARGIN_BYTES = 1024;
/** With room for loads past the end of the input. */
export const OUTPUT = INPUT + PIECE_BYTES + MARGIN_BYTES + 64;

// The shapes of hot packets: what follows the entity id.
export const SHAPE_NONE = 0;
export const SHAPE_MOVE = 1;
export const SHAPE_MOVE_AND_LOOK = 2;
export const SHAPE_LOOK = 3;
export const SHAPE_HEAD = 4;
export const SHAPE_VELOCITY_STEPS = 5;
export const SHAPE_VELOCITY_LPVEC3 = 6;
export const SHAPE_SYNC = 7;

// A row of `split` is four i32 and eight i16. Offsets count from the start of the input.
export const ROW_BYTES = 32;
export const MAX_ROWS = 2048;
/** The frame's content. For a hot packet, its id and body. */
export const ROW_START = 0;
export const ROW_END = 4;
/** The shape in the low byte, and above it the number of bytes after the entity id. */
export const ROW_SHAPE = 8;
export const ROW_ENTITY_ID = 12;
export const ROW_FIELDS = 16;
// The places of the i16 fields. The last three hold one byte, in their high half.
export const FIELD_X = 0;
export const FIELD_Y = 1;
export const FIELD_Z = 2;
export const FIELD_YAW = 3;
export const FIELD_PITCH = 4;
export const FIELD_GROUND = 5;

export const AES_BLOCK_BYTES = 16;
/** Each byte becomes a block, and the blocks of a piece stay below the size at which malloc maps fresh pages. */
export const CIPHER_PIECE_BYTES = 4096;
