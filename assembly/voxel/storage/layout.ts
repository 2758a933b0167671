// What an edit passes through the staging window. Plain constants, imported by TypeScript and AssemblyScript.
import { WINDOW_START } from '../../core/layout.js';

/** A run is a piece of one column: the column, `kind << 16 | last z << 8 | first z`, and a colour word. */
export const RUN_WORDS = 3;
export const RUN_SET = 0;
export const RUN_CLEAR = 1;
/** Gives each solid voxel without a colour the one that it borrows. */
export const RUN_EXPOSE = 2;
export const MAX_BATCH_RUNS = 2048;

/**
 * A patch is an edited column of any mip: its index in the slot's colour offsets, and how far the colours after it
 * shift. Patches ascend. One with index -1 and shift 0 stands before them, and the index of the last offset after.
 */
export const PATCH_WORDS = 2;

export const EDIT_RUNS = WINDOW_START;
export const EDIT_PATCH_COUNT = EDIT_RUNS + MAX_BATCH_RUNS * RUN_WORDS * 4;
export const EDIT_PATCHES = EDIT_PATCH_COUNT + 16;
/** Room for a patch per run in each of six mips, and the end of the list. */
export const EDIT_COLORS = EDIT_PATCHES + (6 * MAX_BATCH_RUNS + 2) * PATCH_WORDS * 4;
