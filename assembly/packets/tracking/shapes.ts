// The short packets that make up most traffic differ only in where their fields lie. A table of shapes says where,
// so that one piece of code without a branch serves them all:
//
//   Move and rotate   dx dx dy dy dz dz yaw pitch ground
//   DELTAS            . . dx dx | . . dy dy | . . dz dz | . . . .        shifted down by 16 bits
//   ANGLES            . . . yaw | . . . pitch | . . . . | . . . ground   shifted down by 24 bits
//   KEPT              0         | 0           | -1      | 0              the lanes that stay as they were
import { CELL_MOVEMENT_LAYOUT } from '../layout.js';
import { ROLE_HEAD, ROLE_MOVE, ROLE_MOVE_AND_ROTATE, ROLE_ROTATE, ROLE_SYNC } from '../roles.js';
import { advance, DEGREES_PER_STEP } from './entity';
import { CAUSE_HEAD, CAUSE_MOVE, CAUSE_ROTATE, CAUSE_SYNC, ENTITY_YAW, FIRST_WITH_STEPS } from './layout.js';

const DELTAS = 0;
const ANGLES = 16;
const KEPT = 32;
const IS_MOVE = 48;
/** The bytes after the entity id. */
export const SHAPE_LENGTH = 56;
export const SHAPE_CAUSE = 57;
/** The bits of the first field that show steps, with which a packet has another shape. */
export const SHAPE_STEP_BITS = 58;
/** Where a sync has its position and its angles. */
export const SHAPE_POSITION = 59;
export const SHAPE_LOOK = 60;
export const SHAPE_BYTES = 64;

/** By role, before and from FIRST_WITH_STEPS. */
const SHAPES = memory.data(16 * SHAPE_BYTES, 64);
const STEPPED_SHAPES = SHAPES + 8 * SHAPE_BYTES;
const DEGREES = memory.data<f32>([DEGREES_PER_STEP]);
const NONE = -1;

function defineAngle(shape: usize, lane: usize, at: i32): void {
  store<i8>(shape + 4 * lane + 3, at, ANGLES);
  store<i32>(shape + 4 * lane, at === NONE ? -1 : 0, KEPT);
}

/** The last four arguments are the offsets of fields. A pitch follows a yaw. */
function define(shapes: usize, role: i32, length: i32, delta: i32, yaw: i32, head: i32, ground: i32): void {
  const shape = shapes + role * SHAPE_BYTES;
  memory.fill(shape, 0xff, KEPT);
  for (let axis = 0; axis < 3 && delta !== NONE; axis++) {
    store<u16>(shape + 4 * axis + 2, (delta + 2 * axis) * 0x101 + 1, DELTAS);
  }
  defineAngle(shape, 0, yaw);
  defineAngle(shape, 1, yaw === NONE ? NONE : yaw + 1);
  defineAngle(shape, 2, head);
  defineAngle(shape, 3, ground);
  store<i64>(shape, delta === NONE ? 0 : -1, IS_MOVE);
  store<u8>(shape, length, SHAPE_LENGTH);
  store<u8>(shape, delta !== NONE ? CAUSE_MOVE : head !== NONE ? CAUSE_HEAD : CAUSE_ROTATE, SHAPE_CAUSE);
  // Where the ground flag precedes a delta, the bits above it count steps.
  store<u8>(shape, delta > 0 ? 0xfe : 0, SHAPE_STEP_BITS);
}

function defineSync(shapes: usize, position: i32, look: i32): void {
  const shape = shapes + ROLE_SYNC * SHAPE_BYTES;
  store<u8>(shape, look + 9, SHAPE_LENGTH);
  store<u8>(shape, CAUSE_SYNC, SHAPE_CAUSE);
  store<u8>(shape, position > 0 ? 0xff : 0, SHAPE_STEP_BITS);
  store<u8>(shape, position, SHAPE_POSITION);
  store<u8>(shape, look, SHAPE_LOOK);
}

define(SHAPES, ROLE_MOVE, 7, 0, NONE, NONE, 6);
define(SHAPES, ROLE_MOVE_AND_ROTATE, 9, 0, 6, NONE, 8);
define(SHAPES, ROLE_ROTATE, 3, NONE, 0, NONE, 2);
define(SHAPES, ROLE_HEAD, 1, NONE, NONE, 0, NONE);
// The velocity between the two is ignored, as the client does.
defineSync(SHAPES, 0, 48);
define(STEPPED_SHAPES, ROLE_MOVE, 7, 1, NONE, NONE, 0);
define(STEPPED_SHAPES, ROLE_MOVE_AND_ROTATE, 9, 1, 7, NONE, 0);
define(STEPPED_SHAPES, ROLE_ROTATE, 3, NONE, 1, NONE, 0);
define(STEPPED_SHAPES, ROLE_HEAD, 1, NONE, NONE, 0, NONE);
defineSync(STEPPED_SHAPES, 1, 25);

// @inline
export function isAtLeast(protocol: i32): bool {
  return load<i32>(CELL_MOVEMENT_LAYOUT) >= protocol;
}

// @inline
export function currentShapes(): usize {
  return isAtLeast(FIRST_WITH_STEPS) ? STEPPED_SHAPES : SHAPES;
}

/** Applies a move, a rotation or a head turn whose fields start at `at`. */
// @inline
export function applyShape(entity: usize, shape: usize, at: usize): void {
  const fields = v128.load(at);
  advance(entity, i32x4.shr_s(i8x16.swizzle(fields, v128.load(shape, DELTAS)), 16), v128.load64_splat(shape, IS_MOVE));
  const steps = f32x4.convert_i32x4_s(i32x4.shr_s(i8x16.swizzle(fields, v128.load(shape, ANGLES)), 24));
  const kept = v128.and(v128.load(entity, ENTITY_YAW), v128.load(shape, KEPT));
  v128.store(entity, v128.or(f32x4.mul(steps, v128.load32_splat(DEGREES)), kept), ENTITY_YAW);
}
