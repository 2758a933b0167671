// What planning an edit passes through the staging window. Plain constants, imported by TypeScript and AssemblyScript.
import { WINDOW_BYTES, WINDOW_START } from '../../core/layout.js';

/**
 * A run is a piece of one column: the column, `kind << 16 | last z << 8 | first z`, a colour word, and the slot.
 * A dense chunk numbers its columns by rows. A sparse one does so within each stack, the 16 x 16 columns of a brick,
 * and has the stack's number above those 8 bits.
 */
export const RUN_WORDS = 4;
export const RUN_SET = 0;
export const RUN_CLEAR = 1;
/** Gives each solid voxel without a colour the one that it borrows. */
export const RUN_EXPOSE = 2;

/** What `planVoxels` does for each voxel. All voxels of an edit keep their colours before any is set. */
export const PLAN_KEEP_COLORS = 0;
export const PLAN_SET = 1;
export const PLAN_CLEAR = 2;

// A shape, as byte offsets: the inclusive box around it in i32, and for a sphere its centre and radius in f64.
export const SHAPE_MIN = 0;
export const SHAPE_MAX = 16;
export const SHAPE_CENTER = 32;
export const SHAPE_RADIUS = 56;
export const SHAPE_BYTES = 64;
/** The radius of a box. */
export const NO_RADIUS = -1;

/** A voxel makes up to nine runs, so those of a piece fit the window. */
export const PIECE_VOXELS = 1024;
export const PIECE_XYZ = WINDOW_START;
export const PIECE_COLORS = PIECE_XYZ + 12 * PIECE_VOXELS;
/** Six i32, the least x, y and z and then the greatest, and after them the OR of all colours. */
export const SURVEY = PIECE_COLORS + 4 * PIECE_VOXELS;
export const STAGED_SHAPE = SURVEY + 32;
export const PLANNED_COUNT = STAGED_SHAPE + SHAPE_BYTES;
export const PLANNED = PLANNED_COUNT + 16;
export const PLANNED_END = WINDOW_START + WINDOW_BYTES;
