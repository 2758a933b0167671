// Keeps the tree in line with boxes that come, move and go. A box that has moved a little keeps its place, and the
// branches above it are refitted. A stray, one that is new or has gone far, is attached where it now belongs.
import { sooner } from '../query/lanes';
import { buildTree } from './build';
import {
  ATTACHED,
  MAX_TREE_HEIGHT,
  NO_BOX,
  NO_NODE,
  NODE_FIRST_AREA,
  NODE_HEIGHT,
  NODE_IS_STALE,
  NODE_LOWER,
  NODE_PARENT,
  NODE_UPPER,
  ROW_NEXT_FILLED,
  ROW_STATE,
  TREE_ROOT,
  UNUSED,
} from './layout';
import { areaOf, isLeaf, join, jointArea, linkOf, nodeAt, noteChange, rowAt } from './nodes';
import { findAxes, findBounds } from './pose';
import { attach, detach } from './surgery';

/** From one box in so many on, moves are many: the tree may loosen, since a new one costs little for each of them. */
const MANY = 16;
/** Among many moves, a stray is a leaf that would make its grandparent so many times as large. */
const STRAY_GROWTH: f64 = 2;
/** From one stray in so many boxes on, a new tree costs less than finding their places. */
const TOO_MANY_STRAYS = 8;
/** The tree is loose once its refitted branches have grown so much on average. None counts for more than the most. */
const LOOSE_GROWTH: f64 = 2.5;
const MOST_GROWTH: f64 = 16;

function isStray(tree: usize, box: i32, growth: f64): bool {
  if (load<i32>(rowAt(tree, box), ROW_STATE) !== ATTACHED) return true;
  const parent = linkOf(tree, 2 * box, NODE_PARENT);
  const around = parent === NO_NODE ? NO_NODE : linkOf(tree, parent, NODE_PARENT);
  return around !== NO_NODE && jointArea(tree, around, 2 * box) > growth * areaOf(tree, around);
}

// @inline
function markAbove(tree: usize, leaf: i32): void {
  let branch = linkOf(tree, leaf, NODE_PARENT);
  for (; branch !== NO_NODE && linkOf(tree, branch, NODE_IS_STALE) === 0; branch = linkOf(tree, branch, NODE_PARENT)) {
    store<i32>(nodeAt(tree, branch), 1, NODE_IS_STALE);
  }
}

// @inline
function isStale(tree: usize, node: i32): bool {
  return !isLeaf(node) && linkOf(tree, node, NODE_IS_STALE) !== 0;
}

/** Refits a stale branch, and first those below it. Returns the sum of their growths beyond LOOSE_GROWTH. */
function refit(tree: usize, branch: i32): f64 {
  const lower = linkOf(tree, branch, NODE_LOWER);
  const upper = linkOf(tree, branch, NODE_UPPER);
  let excess = -LOOSE_GROWTH;
  if (isStale(tree, lower)) excess += refit(tree, lower);
  if (isStale(tree, upper)) excess += refit(tree, upper);
  join(tree, branch, lower, upper);
  return excess + sooner(MOST_GROWTH, areaOf(tree, branch) / load<f32>(nodeAt(tree, branch), NODE_FIRST_AREA));
}

function keepLow(tree: usize): void {
  const root = load<i32>(tree, TREE_ROOT);
  if (root !== NO_NODE && linkOf(tree, root, NODE_HEIGHT) > MAX_TREE_HEIGHT) buildTree(tree);
}

/** All leave before any is attached, since the branches that they leave do not fit them. */
function replaceStrays(tree: usize, first: i32): void {
  for (let box = first; box !== NO_BOX; box = load<i32>(rowAt(tree, box), ROW_NEXT_FILLED)) {
    if (load<i32>(rowAt(tree, box), ROW_STATE) === ATTACHED) detach(tree, box);
  }
  for (let box = first; box !== NO_BOX; box = load<i32>(rowAt(tree, box), ROW_NEXT_FILLED)) attach(tree, box);
  keepLow(tree);
}

/** Takes in the list of `filled` boxes from `first` on, which have new poses, spans or layers. `count` are in use. */
export function updateTree(tree: usize, first: i32, filled: i32, count: i32): void {
  const areMany = filled * MANY >= count;
  let firstStray = NO_BOX;
  let strays = 0;
  for (let box = first; box !== NO_BOX; ) {
    const row = rowAt(tree, box);
    const next = load<i32>(row, ROW_NEXT_FILLED);
    findAxes(row);
    findBounds(row, nodeAt(tree, 2 * box));
    noteChange(tree, 2 * box);
    if (isStray(tree, box, areMany ? STRAY_GROWTH : 1)) {
      store<i32>(row, firstStray, ROW_NEXT_FILLED);
      firstStray = box;
      strays++;
    } else {
      markAbove(tree, 2 * box);
    }
    box = next;
  }
  if (strays * TOO_MANY_STRAYS >= count) {
    buildTree(tree);
    return;
  }
  const root = load<i32>(tree, TREE_ROOT);
  const isLoose = isStale(tree, root) && refit(tree, root) > 0;
  if (isLoose && areMany) buildTree(tree);
  else replaceStrays(tree, firstStray);
}

export function removeBox(tree: usize, box: i32): void {
  detach(tree, box);
  store<i32>(rowAt(tree, box), UNUSED, ROW_STATE);
  keepLow(tree);
}
