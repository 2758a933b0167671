// What the mover shares with its binding. Plain constants, so that both languages import this file.
import { BOX_NUMBERS } from '../../boxes/layout.js';
import { BLOCK_BODIES, COLLISION_END, STAGED_CONTACTS } from '../layout.js';

// The results of a block, and the id that each body leaves out. They take the place of a sweep's contacts.
export const POSITIONS = STAGED_CONTACTS;
export const GROUNDS = POSITIONS + 24 * BLOCK_BODIES;
export const NORMALS = GROUNDS + 4 * BLOCK_BODIES;
export const WAITING = NORMALS + 12 * BLOCK_BODIES;
export const STUCK = WAITING + BLOCK_BODIES;
export const IGNORED_IDS = STUCK + BLOCK_BODIES;

// What holds for a whole call, as addresses:
/** Three f64, of length 1. */
export const JOB_UP = (COLLISION_END + 63) & ~63;
/** An f64. The rest are i32. */
export const JOB_STEP_HEIGHT = JOB_UP + 24;
export const JOB_TREE = JOB_UP + 32;
export const JOB_LAYERS = JOB_UP + 36;
/** 1 if IGNORED_IDS is filled. */
export const JOB_IGNORES = JOB_UP + 40;

/** The pose and the meta of a streamed grid, which may not have a box in the tree yet. */
export const STREAMED_GRID = JOB_UP + 64;
export const PATCH_RECORDS = (STREAMED_GRID + 8 * BOX_NUMBERS + 63) & ~63;
export const PATCH_RECORD_BYTES = 320;
/** Bodies that go through the passes together: few enough for the first-level cache. */
export const BATCH_BODIES = 64;
/** Four lists with a word for each stack of a sparse grid. Where a chunk is one column, a body has up to 64 stacks. */
export const STACK_LISTS = PATCH_RECORDS + BATCH_BODIES * PATCH_RECORD_BYTES;
export const STACK_LIST_BYTES = 4 * 64 * BATCH_BODIES + 64;
export const MOVER_END = STACK_LISTS + 4 * STACK_LIST_BYTES;
