// Takes a body across its patch, one plane at a time. A face stops only the axis that it stands on, so a slide is no
// new move: the other axes go on as before, and the body ends exactly on a plane or where its move would take it.
//
// Times are rounded, but they only put the crossings in order. FIRST is kept from passing any cell that the body may
// end in, so wherever it ends was tested.
import { swap } from '../../../query/lanes';
import {
  BLOCKED,
  block,
  CONTACT,
  DOWNWARD,
  FINAL_FIRST,
  FINAL_LAST,
  FIRST,
  GAP,
  LAST,
  SPAN,
  SPEED,
  STEPS_LEFT,
  TRAIL,
} from './record';
import { hasSolid } from './square';

// biome-ignore format: one vector a line
const NUMBERS = memory.data<i32>([
  3, 3, 3, 3,
  0, 1, 2, 2,
  0x4b400000, 0x4b400000, 0x4b400000, 0x4b400000,
  0x3f800000, 0x3f800000, 0x3f800000, 0x3f800000,
], 16);
/** A time gives its lowest bits to the number of its axis, so that no two are equal. */
const AXIS_BITS = 0;
const AXIS_NUMBERS = 16;
/** As an f32, adding this rounds to an integer. As an i32, taking it away again leaves that integer. */
const ROUNDER = 32;
const ONE = 48;

/** Lifts the body by the fewest layers that let it into the cells up to `next`, if it may and if there is room. */
function stepUp(record: usize, first: v128, slab: v128, next: v128): bool {
  // Down is the rising direction, and the mask is -1.
  const up = v128.load(record, DOWNWARD);
  let last = v128.load(record, LAST);
  let finalLast = v128.load(record, FINAL_LAST);
  for (let left = load<i32>(record, STEPS_LEFT) - 1; left >= 0; left--) {
    first = i32x4.add(first, up);
    last = i32x4.add(last, up);
    slab = i32x4.add(slab, up);
    next = i32x4.add(next, up);
    finalLast = i32x4.add(finalLast, up);
    if (hasSolid(record, first, last)) return false;
    if (hasSolid(record, slab, next)) continue;
    v128.store(record, first, FIRST);
    v128.store(record, next, LAST);
    v128.store(record, finalLast, FINAL_LAST);
    v128.store(record, up, CONTACT);
    store<i32>(record, left, STEPS_LEFT);
    return true;
  }
  return false;
}

/** 1 if the body has planes left to cross. */
// @inline
export function isUnderway(record: usize): u32 {
  return u32(v128.any_true(i32x4.lt_s(v128.load(record, LAST), v128.load(record, FINAL_LAST))));
}

/** Takes a body that is underway over the next plane, or up onto what lies behind it, or stops it there. */
// @inline
export function crossPlane(record: usize): void {
  const last = v128.load(record, LAST);
  const speed = v128.load(record, SPEED);
  const isDone = i32x4.ge_s(last, v128.load(record, FINAL_LAST));
  const exact = f32x4.div(v128.load(record, GAP), speed);
  const tagged = v128.or(v128.andnot(exact, v128.load(NUMBERS, AXIS_BITS)), v128.load(NUMBERS, AXIS_NUMBERS));
  // Times that are not negative compare as their bits do.
  const times = v128.or(tagged, isDone);
  const ofPairs = i32x4.min_u(times, swap(times));
  const time = i32x4.min_u(ofPairs, v128.shuffle<i32>(ofPairs, ofPairs, 1, 0, 3, 2));
  const axis = i32x4.eq(times, time);

  const rounder = v128.load(NUMBERS, ROUNDER);
  const trail = i32x4.sub(f32x4.add(f32x4.add(v128.load(record, TRAIL), f32x4.mul(time, speed)), rounder), rounder);
  const most = i32x4.min_s(v128.load(record, FINAL_FIRST), i32x4.sub(last, v128.load(record, SPAN)));
  const first = i32x4.max_s(v128.load(record, FIRST), i32x4.min_s(trail, most));
  const next = i32x4.sub(last, axis);
  const slab = v128.bitselect(next, first, axis);
  const isSolid = u32(hasSolid(record, slab, next));
  v128.store(record, f32x4.add(v128.load(record, GAP), v128.and(v128.load(NUMBERS, ONE), axis)), GAP);

  const isOnGround = u32(v128.any_true(v128.and(v128.load(record, BLOCKED), v128.load(record, DOWNWARD))));
  if ((isSolid & isOnGround & u32(load<i32>(record, STEPS_LEFT) > 0)) !== 0 && stepUp(record, first, slab, next))
    return;
  const ifSolid = i32x4.splat(-isSolid);
  const stopped = v128.and(axis, ifSolid);
  block(record, stopped, first, last);
  v128.store(record, i32x4.add(next, stopped), LAST);
  v128.store(record, v128.or(v128.load(record, BLOCKED), stopped), BLOCKED);
  v128.store(record, v128.bitselect(axis, v128.load(record, CONTACT), ifSolid), CONTACT);
}
