// What the collision kernels share with their binding. Plain constants, so that both languages import this file.
import { WINDOW_START } from '../../core/layout.js';
import { BOX_NUMBERS, MAX_TREE_HEIGHT } from '../boxes/layout.js';

/** A body is one of the caller's boxes. "Box" is the marcher's word for a grid's place in the world. */
export const BLOCK_BODIES = 256;
/** Min and max. */
export const OVERLAP_NUMBERS = 6;
/** Min, max and move. */
export const SWEEP_NUMBERS = 9;
/** Squares of numbers up to here stay finite, and a distance fits an f32. */
export const MAX_MAGNITUDE = 1e30;

// How much a search works out about a contact. Each includes those before.
export const WANTS_VOXEL = 0;
export const WANTS_NORMAL = 1;
export const WANTS_COLOR = 2;

// The staging window:  | bodies | staged input | staged output | box | a queue for each depth of the tree |
export const BODY_BYTES = 240;
export const BODIES = WINDOW_START;
export const STAGED_BODIES = BODIES + BLOCK_BODIES * BODY_BYTES;
export const STAGED_CONTACTS = STAGED_BODIES + BLOCK_BODIES * SWEEP_NUMBERS * 8;
export const STAGED_GRID = STAGED_CONTACTS + BLOCK_BODIES * 64;
export const BODY_QUEUES = STAGED_GRID + BOX_NUMBERS * 8;
/** An entry is stored before it is known whether to keep it, so a queue has one to spare. */
export const BODY_QUEUE_BYTES = (BLOCK_BODIES + 1) * 4;
export const COLLISION_END = BODY_QUEUES + (MAX_TREE_HEIGHT + 3) * BODY_QUEUE_BYTES;
