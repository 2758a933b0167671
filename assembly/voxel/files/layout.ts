// What the .vxl kernel shares with its binding. Plain constants, so that both languages import this file.
import { WINDOW_START } from '../../core/layout.js';
import { COLUMN_WORDS } from '../layout.js';

export const SPAN_BYTES = 4;
/** The most columns of one strip, which is a part of a row of the map. */
export const STRIP_COLUMNS = 128;
/** Far more than the longest span. A column has no longest form, since a span may be empty. */
export const PIECE_BYTES = 65536;

// Why the kernel stopped.
export const SPANS_DONE = 0;
export const SPANS_CUT = 1;
export const SPANS_TOO_SHORT = 2;
export const SPANS_OVERLAP = 3;
export const SPANS_TOO_DEEP = 4;
export const SPANS_TOO_COLORFUL = 5;

// The staging window:  | cells | column starts | solid | textured | piece of the file | colours |
/** The file offset of the span to read next. */
export const CELL_OFFSET = WINDOW_START;
/** The columns that are finished. */
export const CELL_COLUMNS = WINDOW_START + 4;
export const CELL_VOXELS = WINDOW_START + 8;
export const CELL_COLORS = WINDOW_START + 12;
/** The inclusive box of the strip's voxels, if it has any: the least column and z, then the greatest. */
export const CELL_LEFT = WINDOW_START + 16;
export const CELL_TOP = WINDOW_START + 20;
export const CELL_RIGHT = WINDOW_START + 24;
export const CELL_BOTTOM = WINDOW_START + 28;
/** Each column's file offset, with all bits inverted if it has no voxel. */
export const STRIP_STARTS = WINDOW_START + 32;
export const STRIP_SOLID = STRIP_STARTS + 4 * STRIP_COLUMNS;
export const STRIP_TEXTURED = STRIP_SOLID + 4 * COLUMN_WORDS * STRIP_COLUMNS;
export const STAGED_PIECE = STRIP_TEXTURED + 4 * COLUMN_WORDS * STRIP_COLUMNS;
export const STRIP_COLORS = STAGED_PIECE + PIECE_BYTES;
