// Finds the piece of each sample, with no branch that depends on the curve or the time.
import { PENDING, PIECES } from './block';
import { HEADER_HAS_INNER_NODES, HEADER_ROOTS, INNER_NODE_TAG, NODE_BOUNDS, NODE_CHILDREN, SLOT_BYTES } from './layout';

const BOUND_BITS = (1 << (NODE_CHILDREN - 1)) - 1;
const TAG_TO_SIGN = 31;
/** By a mask of four lanes: the byte positions of those that are set, in a row. */
const SET_LANES = memory.data(16 * 16, 16);
for (let mask = 1; mask < 16; mask++) {
  for (let bits = mask, at = 16 * mask; bits !== 0; bits &= bits - 1, at += 4) store<u32>(at, 4 * ctz(bits), SET_LANES);
}

/**
 * The address of the child that covers the time at `timeAddress`. NaN takes the first.
 *
 *   bounds   0    0.25  0.5  0.99 | inf ...
 *   < 0.3    1    1     0    0    | 0   ...    two bounds are passed: the third child
 */
// @inline
function childAt(set: usize, node: usize, timeAddress: usize): usize {
  const time = v128.load32_splat(timeAddress);
  const first = f32x4.lt(v128.load(node, NODE_BOUNDS), time);
  const second = f32x4.lt(v128.load(node, NODE_BOUNDS + 16), time);
  const third = f32x4.lt(v128.load(node, NODE_BOUNDS + 32), time);
  const passed = i8x16.narrow_i16x8_s(i16x8.narrow_i32x4_s(first, second), i16x8.narrow_i32x4_s(third, third));
  return set + load<u32>(node) + popcnt(i8x16.bitmask(passed) & BOUND_BITS) * SLOT_BYTES;
}

// @inline
function childOfRoot(set: usize, roots: usize, ids: usize, times: usize, at: usize): usize {
  return childAt(set, roots + load<u32>(ids + at) * SLOT_BYTES, times + at);
}

function leaveRoots(set: usize, roots: usize, ids: usize, times: usize, end: usize): void {
  let at: usize = 0;
  // V8 unrolls no loop of this size, and its own steps would be a fifth of the work.
  for (; at + 16 <= end; at += 16) {
    store<u32>(at, childOfRoot(set, roots, ids, times, at), PIECES);
    store<u32>(at, childOfRoot(set, roots, ids, times, at + 4), PIECES + 4);
    store<u32>(at, childOfRoot(set, roots, ids, times, at + 8), PIECES + 8);
    store<u32>(at, childOfRoot(set, roots, ids, times, at + 12), PIECES + 12);
  }
  for (; at < end; at += 4) store<u32>(at, childOfRoot(set, roots, ids, times, at), PIECES);
}

/** Lists the samples whose child is a node, four a step. Returns the end of the list. */
function listNodes(end: usize): usize {
  v128.store(end, i32x4.splat(0), PIECES);
  let pendingEnd: usize = 0;
  for (let at: usize = 0; at < end; at += 16) {
    const nodes = i32x4.bitmask(i32x4.shl(v128.load(at, PIECES), TAG_TO_SIGN));
    v128.store(pendingEnd, i32x4.add(v128.load(16 * nodes, SET_LANES), i32x4.splat(i32(at))), PENDING);
    pendingEnd += 4 * popcnt(nodes);
  }
  return pendingEnd;
}

/** Each round takes the samples of long curves down one level. */
function descend(set: usize, times: usize, end: usize): void {
  for (let roundEnd = listNodes(end); roundEnd > 0; ) {
    let pendingEnd: usize = 0;
    for (let next: usize = 0; next < roundEnd; next += 4) {
      const at: usize = load<u32>(next, PENDING);
      const child = childAt(set, load<u32>(at, PIECES) - INNER_NODE_TAG, times + at);
      store<u32>(at, child, PIECES);
      store<u32>(pendingEnd, at, PENDING);
      pendingEnd += (child & INNER_NODE_TAG) * 4;
    }
    roundEnd = pendingEnd;
  }
}

/** Fills PIECES for the `end / 4` samples of a block. */
export function locate(set: usize, ids: usize, times: usize, end: usize): void {
  leaveRoots(set, set + load<u32>(set, HEADER_ROOTS), ids, times, end);
  if (load<u32>(set, HEADER_HAS_INNER_NODES)) descend(set, times, end);
}
