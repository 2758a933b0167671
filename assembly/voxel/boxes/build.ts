// Builds the tree anew, from the top. The boxes keep their numbers.
import { later, sooner } from '../query/lanes';
import {
  ATTACHED,
  ENTRY_BYTES,
  NO_NODE,
  ROW_STATE,
  TREE_BRANCHES,
  TREE_END,
  TREE_FREE_BRANCH,
  TREE_ROOM,
  UNUSED,
} from './layout';
import { areaOf, doubledCenter, nodeAt, pair, rowAt, setRoot, takeBranch } from './nodes';

// An entry is a leaf's doubled center, three f64, and then its number.
const ENTRY_LEAF = 24;
/** A box with this many times the mean area, such as a terrain under a crowd, would widen every branch above it. */
const GIANT_AREA: f64 = 16;

// @inline
function exchange(a: usize, b: usize): void {
  const front = v128.load(a);
  const back = v128.load(a, 16);
  v128.store(a, v128.load(b));
  v128.store(a, v128.load(b, 16), 16);
  v128.store(b, front);
  v128.store(b, back, 16);
}

/** The offset in an entry of the axis on which the centers are furthest apart. */
function widestAxis(first: usize, end: usize): usize {
  let lowXY = v128.load(first);
  let highXY = lowXY;
  let lowZ = load<f64>(first, 16);
  let highZ = lowZ;
  for (let entry = first; entry < end; entry += ENTRY_BYTES) {
    lowXY = f64x2.pmin(lowXY, v128.load(entry));
    highXY = f64x2.pmax(highXY, v128.load(entry));
    lowZ = sooner(lowZ, load<f64>(entry, 16));
    highZ = later(highZ, load<f64>(entry, 16));
  }
  const x = f64x2.extract_lane(f64x2.sub(highXY, lowXY), 0);
  const y = f64x2.extract_lane(f64x2.sub(highXY, lowXY), 1);
  return highZ - lowZ > later(x, y) ? 16 : y > x ? 8 : 0;
}

/** Moves the entries so that none before `middle` lies higher on the axis than any from there on. */
function selectMedian(first: usize, middle: usize, end: usize, axis: usize): void {
  for (let left = first, right = end - ENTRY_BYTES; left < right; ) {
    const pivot = load<f64>(middle + axis);
    let up = left;
    let down = right;
    while (up <= down) {
      while (load<f64>(up + axis) < pivot) up += ENTRY_BYTES;
      while (load<f64>(down + axis) > pivot) down -= ENTRY_BYTES;
      if (up > down) break;
      exchange(up, down);
      up += ENTRY_BYTES;
      down -= ENTRY_BYTES;
    }
    if (down < middle) left = up;
    if (middle < up) right = down;
  }
}

function subtree(tree: usize, first: usize, end: usize): i32 {
  const count = <i32>(end - first) / ENTRY_BYTES;
  if (count === 1) return load<i32>(first, ENTRY_LEAF);
  const middle = first + (count >> 1) * ENTRY_BYTES;
  if (count > 2) selectMedian(first, middle, end, widestAxis(first, end));
  return pair(tree, takeBranch(tree), subtree(tree, first, middle), subtree(tree, middle, end));
}

/** Moves the entries with more than an area to the front, and returns where the others start. */
function splitOffGiants(tree: usize, first: usize, end: usize, area: f64): usize {
  let others = first;
  for (let entry = first; entry < end; entry += ENTRY_BYTES) {
    if (!(areaOf(tree, load<i32>(entry, ENTRY_LEAF)) > area)) continue;
    exchange(entry, others);
    others += ENTRY_BYTES;
  }
  return others;
}

/** At least one box is in use. */
export function buildTree(tree: usize): void {
  const first = rowAt(tree, load<i32>(tree, TREE_ROOM));
  let end = first;
  let total: f64 = 0;
  for (let box = 0; box < load<i32>(tree, TREE_END); box++) {
    if (load<i32>(rowAt(tree, box), ROW_STATE) === UNUSED) continue;
    store<i32>(rowAt(tree, box), ATTACHED, ROW_STATE);
    for (let axis = 0; axis < 3; axis++) store<f64>(end + 8 * axis, doubledCenter(nodeAt(tree, 2 * box), axis));
    store<i32>(end, 2 * box, ENTRY_LEAF);
    total += areaOf(tree, 2 * box);
    end += ENTRY_BYTES;
  }
  store<i32>(tree, 0, TREE_BRANCHES);
  store<i32>(tree, NO_NODE, TREE_FREE_BRANCH);
  const others = splitOffGiants(tree, first, end, (GIANT_AREA * total * ENTRY_BYTES) / <f64>(end - first));
  if (others === first || others === end) setRoot(tree, subtree(tree, first, end));
  else setRoot(tree, pair(tree, takeBranch(tree), subtree(tree, first, others), subtree(tree, others, end)));
}
