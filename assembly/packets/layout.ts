// What the packet kernels and their bindings share. Plain constants, so that both languages import this file.
import { HEAP_START, WINDOW_START } from '../core/layout.js';

/** A server's limit on a packet after inflating, and ours on one whose fields we read. */
export const MAX_PACKET_BYTES = 8388608;
export const MAX_LENGTH_BYTES = 3;
export const MAX_FRAME_BYTES = 2097151;
export const RECORD_HEADER_BYTES = 8;
/** zlib's checksum of no bytes, as it lies in memory. */
export const ADLER_OF_NOTHING = 0x01000000;
/** 00 00 ff ff ends a zlib stream that was flushed but not finished, which the game accepts. No checksum reads so. */
export const FLUSH_MARKER = -65536;

/**
 * A frame is judged by this much of its content at most, and the rest is skipped as it arrives. So no cut of the stream
 * changes the result, and a reader keeps no more than this and a header, but for a packet that it needs whole.
 */
export const HEAD_BYTES = 1024;
/** More than the longest packet that gives a row. */
export const INFLATED_HEAD_BYTES = 128;

export const STATE_HANDSHAKE = 0;
export const STATE_LOGIN = 1;
export const STATE_CONFIGURATION = 2;
export const STATE_PLAY = 3;

export const FRAMING_FRAMES = 0;
/** A replay's: a time and a length, then the packet. */
export const FRAMING_RECORDS = 1;
/** The input is one packet of CELL_BARE_BYTES. */
export const FRAMING_NONE = 2;

export const JOB_READ = 0;
export const JOB_TRACK = 1;
export const JOB_REWRITE = 2;

// The values of the `kind` column.
export const KIND_VELOCITY = 0;
export const KIND_SPAWN = 1;
export const KIND_INTERACT = 2;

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
export const FAULT_MANY_ENTITIES = 10;
/** The head of the next frame has not all arrived. */
export const STATUS_STARVED = 11;
/** The next frame is needed to its end, which has not arrived. */
export const STATUS_WANTS_WHOLE = 12;
/** The world needs more room before the next frame. */
export const STATUS_CROWDED = 13;
/** The columns must be emptied. `resume` goes on. */
export const STATUS_FULL = 14;
/** The binding must inflate a frame or its head. `resumeInflated` goes on. */
export const STATUS_DEFLATED = 15;
/** The frame that was read is the last in the clear. */
export const STATUS_CIPHER = 16;
/** The frame that was read is a handshake for CELL_HANDSHAKE_PROTOCOL. */
export const STATUS_HANDSHAKE = 17;
/** The frame that was read has the selected id CELL_SELECTED_ID. `resumeSelected` goes on. */
export const STATUS_SELECTED = 18;

// While reading, the staging window holds:  | context | results | inflated head | rows | details | staged input |

// The context is all that the kernel knows of a reader, in i32 cells. It comes in with one copy before each scan.
export const CONTEXT = WINDOW_START;
// The kernel keeps these up to date.
export const CELL_STATE = CONTEXT;
export const CELL_THRESHOLD = CONTEXT + 4;
export const CELL_SELF_ID = CONTEXT + 8;
export const CELL_KNOWS_SELF = CONTEXT + 12;
/** Counts packets that cannot occur in the state in which they were read, until the play state is entered. */
export const CELL_STRAYS = CONTEXT + 16;
/** For each role from ROLE_LOOKALIKE on: how many of its packets had the form of a velocity, unless one did not. */
export const CELL_LOOKALIKES = CONTEXT + 20;
/** The times of the last two records that were read. The last one may not have arrived to its end. */
export const CELL_LAST_TIME = CONTEXT + 24;
export const CELL_TIME_BEFORE = CONTEXT + 28;
export const CHANGING_CELLS = 8;
// These are settings.
export const CELL_SERVERBOUND = CONTEXT + 32;
export const CELL_FRAMING = CONTEXT + 36;
export const CELL_BARE_BYTES = CONTEXT + 40;
export const CELL_JOB = CONTEXT + 44;
/** Whether this direction's packets are as they were before LpVec3. */
export const CELL_OLD_LAYOUT = CONTEXT + 48;
/** The protocol whose movement packets these are. */
export const CELL_MOVEMENT_LAYOUT = CONTEXT + 52;
/** The address of a tracking reader's entities. */
export const CELL_WORLD = CONTEXT + 56;
/** By the first byte of a packet id of the play state. */
export const ROLES = CONTEXT + 60;
/** id * 256 + role for each id from 128 on, then a 0. */
export const LONG_IDS = ROLES + 256;
/** A bit for each id that is selected: those of the configuration state, then those of play. */
export const SELECTED_IDS = LONG_IDS + 132;
export const SELECTABLE_IDS = 256;
export const CONTEXT_END = SELECTED_IDS + (2 * SELECTABLE_IDS) / 8;

export const LOOKALIKE_BITS = 4;
export const LOOKALIKE_REFUTED = 15;
/** The first few are of protocols before LpVec3. */
export const OLD_LOOKALIKES = 3;
/** The one whose id Set Equipment took over. */
export const EQUIPMENT_LOOKALIKE = 1;

// The kernel sets these.
export const CELL_ROWS = CONTEXT_END;
export const CELL_DETAILS = CONTEXT_END + 4;
export const CELL_MOVES = CONTEXT_END + 8;
/** The address of the first frame that is not both read and whole. */
export const CELL_FRAME_START = CONTEXT_END + 12;
/** The address after the last frame whose length was read. It may lie far past the input. */
export const CELL_FRAME_END = CONTEXT_END + 16;
/** The declared size and the role of the packet at which the scan stopped. */
export const CELL_PACKET_BYTES = CONTEXT_END + 20;
export const CELL_ROLE = CONTEXT_END + 24;
export const CELL_ZLIB_START = CONTEXT_END + 28;
export const CELL_ZLIB_END = CONTEXT_END + 32;
/** Whether the bytes from CELL_ZLIB_START to CELL_ZLIB_END are a whole, finished stream. */
export const CELL_HAS_CHECKSUM = CONTEXT_END + 36;
export const CELL_INFLATED_START = CONTEXT_END + 40;
export const CELL_INFLATED_END = CONTEXT_END + 44;
export const CELL_HANDSHAKE_PROTOCOL = CONTEXT_END + 48;
export const CELL_HITS = CONTEXT_END + 52;
export const CELL_PROFILES = CONTEXT_END + 56;
/** The rows before the frame at CELL_FRAME_START. */
export const CELL_EARLIER_ROWS = CONTEXT_END + 60;
/** Where that frame has its packet or its zlib stream, and the size that it declares, which is 0 for a packet. */
export const CELL_CONTENT_START = CONTEXT_END + 64;
export const CELL_DECLARED_BYTES = CONTEXT_END + 68;
/** Its id if that is selected, else -1, and the state in which it was read. */
export const CELL_SELECTED_ID = CONTEXT_END + 72;
export const CELL_SELECTED_STATE = CONTEXT_END + 76;
/** The number, within its batch, of the first row in the columns. */
export const CELL_FIRST_ROW = CONTEXT_END + 80;
/** The address after the input of the scan. */
export const CELL_INPUT_END = CONTEXT_END + 84;
/** An f64: the stream offset of address 0. */
export const CELL_ORIGIN = CONTEXT_END + 88;
/** For a rewriter: the input before this address has been spliced. */
export const CELL_FORWARDED = CONTEXT_END + 96;
/** For a rewriter: the bytes from WORK_INFLATED on that its rows refer to. */
export const CELL_KEPT_INFLATED = CONTEXT_END + 100;

export const INFLATED_HEAD = CONTEXT_END + 128;

// A table is columns of equally many slots, one after another. Packed, it has just enough of these steps of slots.
export const SLOT_STEP = 8;
/** Where the tables of a batch are packed, one after another. It is the start of the first. */
export const PACKED = INFLATED_HEAD + INFLATED_HEAD_BYTES;

export const MAX_ROWS = 2048;
/** SIMD passes run a few rows past the last. The spare rows also keep the columns in different cache sets. */
export const ROW_SLOTS = MAX_ROWS + 64;
export const ROW_VECTOR = PACKED;
export const ROW_FRAME_START = ROW_VECTOR + 24 * ROW_SLOTS;
export const ROW_FRAME_END = ROW_FRAME_START + 8 * ROW_SLOTS;
export const ROW_ENTITY_ID = ROW_FRAME_END + 8 * ROW_SLOTS;
export const ROW_KIND = ROW_ENTITY_ID + 4 * ROW_SLOTS;
/** Times come last in every table, since only replays have them. */
export const ROW_TIME = ROW_KIND + ROW_SLOTS;
export const ROWS_END = ROW_TIME + 4 * ROW_SLOTS;

// Interact and Spawn Entity packets also get an entry here. The columns that both have lie between those of each.
export const MAX_DETAILS = 256;
export const DETAIL_ACTION = ROWS_END;
export const DETAIL_HAND = DETAIL_ACTION + MAX_DETAILS;
export const DETAIL_SNEAKING = DETAIL_HAND + MAX_DETAILS;
export const DETAIL_VECTOR = DETAIL_SNEAKING + MAX_DETAILS;
export const DETAIL_ROW = DETAIL_VECTOR + 24 * MAX_DETAILS;
export const DETAIL_ENTITY_ID = DETAIL_ROW + 4 * MAX_DETAILS;
export const DETAIL_POSITION = DETAIL_ENTITY_ID + 4 * MAX_DETAILS;
export const DETAIL_UUID = DETAIL_POSITION + 24 * MAX_DETAILS;
export const DETAIL_TYPE = DETAIL_UUID + 16 * MAX_DETAILS;
export const DETAIL_DATA = DETAIL_TYPE + 4 * MAX_DETAILS;
export const DETAIL_PITCH = DETAIL_DATA + 4 * MAX_DETAILS;
export const DETAIL_YAW = DETAIL_PITCH + MAX_DETAILS;
export const DETAIL_HEAD_YAW = DETAIL_YAW + MAX_DETAILS;
export const DETAILS_END = DETAIL_HEAD_YAW + MAX_DETAILS;

export const STAGED_INPUT = DETAILS_END;
/** A whole read of a Node socket, after what was kept from the one before. */
export const PIECE_BYTES = 65536;

// Tracking and rewriting need packets whole, so they run on heaps that start with a workspace. Ordinary traffic
// touches only the first pages of each part:  | moves or edits | inflated packets | staged input |
export const WORK_COLUMNS = HEAP_START;
export const WORK_INFLATED = WORK_COLUMNS + 131072;
/** A rewriter keeps its inflated packets until they are spliced. With this many bytes, its columns count as full. */
export const MAX_KEPT_INFLATED = 65536;
export const WORK_INPUT = WORK_INFLATED + MAX_KEPT_INFLATED + MAX_PACKET_BYTES + 4096;
export const WORK_END = WORK_INPUT + MAX_PACKET_BYTES + 2 * PIECE_BYTES;
