// What the rewriter and its binding share. Plain constants, so that both languages import this file.
import { MAX_FRAME_BYTES, PIECE_BYTES, ROW_SLOTS, WORK_COLUMNS, WORK_INPUT } from '../layout.js';

// The columns that the callback sees, beside ROW_ENTITY_ID. ROW_VECTOR keeps the vectors as they were read.
export const EDIT_VECTOR = WORK_COLUMNS;
export const EDIT_CAUSE = EDIT_VECTOR + 24 * ROW_SLOTS;
export const EDIT_DROP = EDIT_CAUSE + ROW_SLOTS;

/** A rewriter's input is frames, so it leaves most of the staged input's room. That holds two more of the longest. */
export const SPLICED = WORK_INPUT + MAX_FRAME_BYTES + 1 + 2 * PIECE_BYTES;
