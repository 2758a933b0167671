// Reads and joins the nodes of the tree of boxes. `tree` is its address, and nodes go by their numbers.
import { loadZ, storeXYZ } from '../query/lanes';
import {
  NO_NODE,
  NODE_AXIS,
  NODE_BYTES,
  NODE_FIRST_AREA,
  NODE_HEIGHT,
  NODE_HIGH,
  NODE_IS_STALE,
  NODE_LAYERS,
  NODE_LOW,
  NODE_LOWER,
  NODE_NEXT_FREE,
  NODE_PARENT,
  NODE_UPPER,
  ROW_BYTES,
  ROW_IS_CHANGED,
  ROW_NEXT_CHANGED,
  ROW_NODES,
  TREE_BRANCHES,
  TREE_FIRST_CHANGED,
  TREE_FREE_BRANCH,
  TREE_ROOT,
  TREE_ROWS,
} from './layout';

/** A row starts with its box. */
// @inline
export function rowAt(tree: usize, box: i32): usize {
  return tree + TREE_ROWS + box * ROW_BYTES;
}

// @inline
export function nodeAt(tree: usize, node: i32): usize {
  return rowAt(tree, node >> 1) + ROW_NODES + (node & 1) * NODE_BYTES;
}

// @inline
export function linkOf(tree: usize, node: i32, field: i32): i32 {
  return load<i32>(nodeAt(tree, node) + field);
}

// @inline
export function isLeaf(node: i32): bool {
  return (node & 1) === 0;
}

/** Whether there is such a node, with a box in one of the layers. */
// @inline
export function isSeen(tree: usize, node: i32, layers: i32): bool {
  return node !== NO_NODE && (linkOf(tree, node, NODE_LAYERS) & layers) !== 0;
}

/** The lowest node that has all boxes of the layers at or below it, or NO_NODE if there are none. */
export function topOf(tree: usize, layers: i32): i32 {
  let node = load<i32>(tree, TREE_ROOT);
  if (!isSeen(tree, node, layers)) return NO_NODE;
  while (!isLeaf(node)) {
    const isLowerSeen = isSeen(tree, linkOf(tree, node, NODE_LOWER), layers);
    if (isLowerSeen && isSeen(tree, linkOf(tree, node, NODE_UPPER), layers)) break;
    node = linkOf(tree, node, isLowerSeen ? NODE_LOWER : NODE_UPPER);
  }
  return node;
}

/** Half the surface of the box around two nodes, to which the share of rays that meet it is proportional. */
export function jointArea(tree: usize, node: i32, other: i32): f64 {
  const a = nodeAt(tree, node);
  const b = nodeAt(tree, other);
  const highXY = f64x2.pmax(v128.load(a, NODE_HIGH), v128.load(b, NODE_HIGH));
  const highZ = f64x2.pmax(loadZ(a + NODE_HIGH), loadZ(b + NODE_HIGH));
  const xy = f64x2.sub(highXY, f64x2.pmin(v128.load(a, NODE_LOW), v128.load(b, NODE_LOW)));
  const z = f64x2.extract_lane(f64x2.sub(highZ, f64x2.pmin(loadZ(a + NODE_LOW), loadZ(b + NODE_LOW))), 0);
  const x = f64x2.extract_lane(xy, 0);
  const y = f64x2.extract_lane(xy, 1);
  return x * y + (x + y) * z;
}

// @inline
export function areaOf(tree: usize, node: i32): f64 {
  return jointArea(tree, node, node);
}

/** `at` is the address of a node. */
// @inline
export function doubledCenter(at: usize, axis: i32): f64 {
  return load<f64>(at + 8 * axis, NODE_LOW) + load<f64>(at + 8 * axis, NODE_HIGH);
}

// @inline
export function noteChange(tree: usize, node: i32): void {
  const row = rowAt(tree, node >> 1);
  if (load<i32>(row, ROW_IS_CHANGED) !== 0) return;
  store<i32>(row, 1, ROW_IS_CHANGED);
  store<i32>(row, load<i32>(tree, TREE_FIRST_CHANGED), ROW_NEXT_CHANGED);
  store<i32>(tree, node >> 1, TREE_FIRST_CHANGED);
}

// @inline
function setParent(tree: usize, node: i32, parent: i32): void {
  if (linkOf(tree, node, NODE_PARENT) === parent) return;
  store<i32>(nodeAt(tree, node), parent, NODE_PARENT);
  noteChange(tree, node);
}

export function setRoot(tree: usize, node: i32): void {
  store<i32>(tree, node, TREE_ROOT);
  if (node !== NO_NODE) setParent(tree, node, NO_NODE);
}

/** Makes `branch` the parent of two nodes, and works out all that follows from them. */
export function join(tree: usize, branch: i32, first: i32, second: i32): void {
  const at = nodeAt(tree, branch);
  const a = nodeAt(tree, first);
  const b = nodeAt(tree, second);
  const lowXY = f64x2.pmin(v128.load(a, NODE_LOW), v128.load(b, NODE_LOW));
  const highXY = f64x2.pmax(v128.load(a, NODE_HIGH), v128.load(b, NODE_HIGH));
  storeXYZ(at + NODE_LOW, lowXY, f64x2.pmin(loadZ(a + NODE_LOW), loadZ(b + NODE_LOW)));
  storeXYZ(at + NODE_HIGH, highXY, f64x2.pmax(loadZ(a + NODE_HIGH), loadZ(b + NODE_HIGH)));
  // The bits of a magnitude order as it does, and integers are chosen without a branch.
  let widestAxis = 0;
  let widest: i64 = 0;
  for (let axis = 0; axis < 3; axis++) {
    const rise = reinterpret<i64>(doubledCenter(b, axis) - doubledCenter(a, axis));
    const isWider = (rise & i64.MAX_VALUE) > (widest & i64.MAX_VALUE);
    widestAxis = select<i32>(axis, widestAxis, isWider);
    widest = select<i64>(rise, widest, isWider);
  }
  store<i32>(at, select<i32>(second, first, widest < 0), NODE_LOWER);
  store<i32>(at, select<i32>(first, second, widest < 0), NODE_UPPER);
  store<i32>(at, widestAxis, NODE_AXIS);
  store<i32>(at, load<i32>(a, NODE_LAYERS) | load<i32>(b, NODE_LAYERS), NODE_LAYERS);
  store<i32>(at, 1 + max(load<i32>(a, NODE_HEIGHT), load<i32>(b, NODE_HEIGHT)), NODE_HEIGHT);
  store<i32>(at, 0, NODE_IS_STALE);
  setParent(tree, first, branch);
  setParent(tree, second, branch);
  noteChange(tree, branch);
}

/** `join` for two nodes that were chosen to go together. How loose the branch becomes is measured from now. */
export function pair(tree: usize, branch: i32, first: i32, second: i32): i32 {
  join(tree, branch, first, second);
  store<f32>(nodeAt(tree, branch), <f32>areaOf(tree, branch), NODE_FIRST_AREA);
  return branch;
}

export function takeBranch(tree: usize): i32 {
  const free = load<i32>(tree, TREE_FREE_BRANCH);
  if (free !== NO_NODE) {
    store<i32>(tree, linkOf(tree, free, NODE_NEXT_FREE), TREE_FREE_BRANCH);
    return free;
  }
  const used = load<i32>(tree, TREE_BRANCHES);
  store<i32>(tree, used + 1, TREE_BRANCHES);
  return 2 * used + 1;
}

export function freeBranch(tree: usize, branch: i32): void {
  store<i32>(nodeAt(tree, branch), load<i32>(tree, TREE_FREE_BRANCH), NODE_NEXT_FREE);
  store<i32>(tree, branch, TREE_FREE_BRANCH);
}
