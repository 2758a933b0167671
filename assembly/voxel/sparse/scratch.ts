// What building, editing and reading sparse chunks passes through the scene's scratch. Plain constants, so that
// TypeScript and AssemblyScript both import this file.
//
//   | records | the work of one step |
//
// A change first makes a record for each new brick, and touches no chunk, so that it can still be refused.
// Committing then puts the records into the tree.
import { WINDOW_START } from '../../core/layout.js';
import { BRICK_WORDS } from './layout.js';

/** A record is `64 * sector + bit`, the brick's node, and its data. A brick without leaves is to be removed. */
export const RECORD_HEAD_WORDS = 1 + BRICK_WORDS;
/** Two masks and a start for each leaf, the mask of painted leaves, and a word for each voxel. */
export const MAX_DATA_WORDS = 64 * 4 + 32 + 2 + 4096;
export const RECORDS_BYTES = 524288;

/** In a colour given to `recordBrick`: its voxels vary a little in brightness. */
export const GRAINED = 0x1000000;

/** A stack is the 16 bricks over 16 x 16 columns. */
export const STACK_BRICKS = 16;
export const STACK_COLUMNS = 256;

/** Kernels leave here the words of records that they wrote, and then the number of those records. */
export const RECORDED = WINDOW_START;
/** Committing leaves here the next free word and the words that it abandoned. */
export const COMMITTED = RECORDED + 8;
/** Pairs of a start and an end: the words that committing changed in place. */
export const CHANGED_RANGES = COMMITTED + 8;
/** For each column of a strip, the address of its next colour. */
export const CURSORS = CHANGED_RANGES;
/** Where an edit's runs are staged. */
export const STAGED_RUNS = CHANGED_RANGES;
export const MAX_STAGED_RUNS = 8192;
