// The record of one body, as byte offsets. Vectors of f64 are [x, y] and, 16 bytes on, z.
//
// A body is shrunk by a thin skin, and it is the core that must not meet a voxel. So faces that touch do not collide,
// even after rounding, and the first contact is always with a face that is bare. Time runs from 0 to 1 over the move.
import { BODIES, BODY_BYTES, BODY_QUEUE_BYTES, BODY_QUEUES } from './layout';

export const CORE_LOW = 0;
/** Of the first contact so far: NO_CONTACT without one, and 0 for a body that starts inside. */
export const TIME = 24;
export const CORE_HIGH = 32;
/** To where the body itself touches, rounded down to an f32. */
export const DISTANCE = 56;
/** As it is searched, with its shortest parts made longer. The squared length is that of the caller's move. */
export const MOVE = 64;
export const MOVE_SQUARED = 88;
/** The body's corners, less the core's. */
export const SKIN_LOW = 96;
export const SKIN_HIGH = 120;
export const CONTACT_CELL = 144;
export const CONTACT_GRID = 156;
/** In the world, of length 1. */
export const CONTACT_NORMAL = 160;
export const CONTACT_COLOR = 184;
/** Three i8: the voxel's face, in its grid. */
export const CONTACT_FACE = 188;
/** The cells that it sweeps in the grid that is being searched. */
export const FIRST_CELL = 192;
export const LAST_CELL = 208;
/** The address of the contact's box. */
export const CONTACT_BOX = 224;
/** Of a grid or an instance that the body passes through, or -1. */
export const IGNORED_ID = 228;

/** The last time before the end of the move. */
export const NO_CONTACT: f64 = 1 - f64.EPSILON / 2;

// @inline
export function bodyAt(index: u32): usize {
  return <usize>(BODIES + index * BODY_BYTES);
}

// @inline
export function bodyQueue(depth: u32): usize {
  return <usize>(BODY_QUEUES + depth * BODY_QUEUE_BYTES);
}
