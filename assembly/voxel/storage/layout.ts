// What an edit of a dense chunk passes through the staging window. Plain constants, imported by TypeScript and AssemblyScript.
import { WINDOW_START } from '../../core/layout.js';
import { RUN_WORDS } from '../editing/layout.js';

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
