// What the rewriter and its binding share. Plain constants, so that both languages import this file.
import { MAX_FRAME_BYTES, PIECE_BYTES, WORK_COLUMNS, WORK_INPUT } from '../layout.js';

// The columns that the callback sees, without gaps: the offset of each is a number of bytes for each row.
// ROW_VECTOR keeps the vectors as they were read.
export const EDIT_VECTOR = WORK_COLUMNS;
export const EDIT_ENTITY_ID_OFFSET = 24;
export const EDIT_CAUSE_OFFSET = 28;
export const EDIT_DROP_OFFSET = 29;
export const EDIT_BYTES = 30;

/** A rewriter's input is frames, so it leaves most of the staged input's room. That holds two more of the longest. */
export const SPLICED = WORK_INPUT + MAX_FRAME_BYTES + 1 + 2 * PIECE_BYTES;
