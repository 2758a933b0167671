// What the packet kernels and their bindings share. Plain constants, so that both languages import this file.
import { WINDOW_START } from '../core/layout.js';

/** The game's limit on a packet after inflating. A frame's own limit is that its length takes 3 bytes at most. */
export const MAX_PACKET_BYTES = 8388608;
export const MAX_LENGTH_BYTES = 3;
export const RECORD_HEADER_BYTES = 8;

/**
 * A frame is judged by this much of its content, and the rest is skipped as it arrives. So no cut of the stream
 * changes the result, and a reader never keeps more than this and a header.
 */
export const HEAD_BYTES = 1024;
/** More than the longest packet whose fields are read. */
export const INFLATED_HEAD_BYTES = 128;

export const STATE_HANDSHAKE = 0;
export const STATE_LOGIN = 1;
export const STATE_CONFIGURATION = 2;
export const STATE_PLAY = 3;

// What a packet is to the reader. The first three are the values of the `kind` column.
export const KIND_VELOCITY = 0;
export const KIND_SPAWN = 1;
export const KIND_INTERACT = 2;
export const KIND_SET_COMPRESSION = 3;
/** Has no fields, and leads to the next state. */
export const KIND_END_OF_STATE = 4;
/** Leads to the next state, and has fields that do not matter here. */
export const KIND_GREETING = 5;
export const KIND_OTHER = 6;

export const ACTION_ATTACK = 1;
export const ACTION_USE_AT = 2;
export const OFF_HAND = 1;
/** Steps per block per tick of the velocity that came before LpVec3. */
export const I16_STEPS = 8000;

// Results of a scan. 1 and 2 are the faults of the cursor in assembly/lpvec3.
export const STATUS_OK = 0;
export const FAULT_TRAILING_BYTES = 3;
export const FAULT_BAD_FIELD = 4;
export const FAULT_EMPTY_FRAME = 5;
export const FAULT_LONG_FRAME = 6;
export const FAULT_LONG_PACKET = 7;
export const FAULT_BELOW_THRESHOLD = 8;
export const FAULT_BAD_COMPRESSION = 9;
/** The head of the next frame has not all arrived. */
export const STATUS_STARVED = 10;
/** The columns must be emptied. */
export const STATUS_FULL = 11;
/** The binding must inflate a frame's head. */
export const STATUS_DEFLATED = 12;

// While reading, the staging window holds:  | cells | inflated head | rows | details | staged input |

// Addresses of i32 cells. The binding sets these, and the kernel keeps the first two up to date.
export const CELL_STATE = WINDOW_START;
export const CELL_THRESHOLD = WINDOW_START + 4;
export const CELL_SERVERBOUND = WINDOW_START + 8;
/** Whether the input is a replay's records in place of frames. */
export const CELL_RECORDS = WINDOW_START + 12;
/** Whether this direction's packets are as they were before LpVec3. */
export const CELL_OLD_LAYOUT = WINDOW_START + 16;
/** Ids in the play state, or -1. */
export const CELL_VELOCITY_ID = WINDOW_START + 20;
export const CELL_SPAWN_ID = WINDOW_START + 24;
export const CELL_INTERACT_ID = WINDOW_START + 28;
export const CELL_END_OF_PLAY_ID = WINDOW_START + 32;
/** The number, within its batch, of the first row in the window. */
export const CELL_FIRST_ROW = WINDOW_START + 36;
// The kernel sets these.
export const CELL_ROWS = WINDOW_START + 40;
export const CELL_DETAILS = WINDOW_START + 44;
/** The address of the first frame that is not both read and whole. */
export const CELL_FRAME_START = WINDOW_START + 48;
/** The address after the last frame whose length was read. It may lie past the input. */
export const CELL_FRAME_END = WINDOW_START + 52;
export const CELL_ZLIB_START = WINDOW_START + 56;
export const CELL_ZLIB_END = WINDOW_START + 60;
/** The declared size and the kind of the packet at which the scan stopped. */
export const CELL_PACKET_BYTES = WINDOW_START + 64;
export const CELL_KIND = WINDOW_START + 68;
/** Whether the bytes from CELL_ZLIB_START to CELL_ZLIB_END are a whole, finished stream. */
export const CELL_HAS_CHECKSUM = WINDOW_START + 72;

export const INFLATED_HEAD = WINDOW_START + 128;

export const MAX_ROWS = 2048;
/** SIMD passes run a few rows past the last. The spare rows also keep the columns in different cache sets. */
export const ROW_SLOTS = MAX_ROWS + 64;
export const ROW_VECTOR = INFLATED_HEAD + INFLATED_HEAD_BYTES;
export const ROW_FRAME_START = ROW_VECTOR + 24 * ROW_SLOTS;
export const ROW_FRAME_END = ROW_FRAME_START + 8 * ROW_SLOTS;
export const ROW_ENTITY_ID = ROW_FRAME_END + 8 * ROW_SLOTS;
export const ROW_TIME = ROW_ENTITY_ID + 4 * ROW_SLOTS;
export const ROW_KIND = ROW_TIME + 4 * ROW_SLOTS;

// Spawn Entity and Interact packets also get an entry here.
export const MAX_DETAILS = 256;
export const DETAIL_VECTOR = ROW_KIND + ROW_SLOTS;
export const DETAIL_POSITION = DETAIL_VECTOR + 24 * MAX_DETAILS;
export const DETAIL_UUID = DETAIL_POSITION + 24 * MAX_DETAILS;
export const DETAIL_ROW = DETAIL_UUID + 16 * MAX_DETAILS;
export const DETAIL_ENTITY_ID = DETAIL_ROW + 4 * MAX_DETAILS;
export const DETAIL_TYPE = DETAIL_ENTITY_ID + 4 * MAX_DETAILS;
export const DETAIL_DATA = DETAIL_TYPE + 4 * MAX_DETAILS;
export const DETAIL_PITCH = DETAIL_DATA + 4 * MAX_DETAILS;
export const DETAIL_YAW = DETAIL_PITCH + MAX_DETAILS;
export const DETAIL_HEAD_YAW = DETAIL_YAW + MAX_DETAILS;
export const DETAIL_ACTION = DETAIL_HEAD_YAW + MAX_DETAILS;
export const DETAIL_HAND = DETAIL_ACTION + MAX_DETAILS;
export const DETAIL_SNEAKING = DETAIL_HAND + MAX_DETAILS;

export const STAGED_INPUT = DETAIL_SNEAKING + MAX_DETAILS;
/** A whole read of a Node socket, after what was kept from the one before. */
export const PIECE_BYTES = 65536;
