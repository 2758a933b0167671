// Attaches and detaches single leaves. Only the nodes on the way to the root change.
import { sooner } from '../query/lanes';
import {
  ATTACHED,
  DETACHED,
  NO_NODE,
  NODE_HEIGHT,
  NODE_LOWER,
  NODE_PARENT,
  NODE_UPPER,
  ROW_STATE,
  TREE_ROOT,
} from './layout';
import { areaOf, freeBranch, isLeaf, join, jointArea, linkOf, pair, rowAt, setRoot, takeBranch } from './nodes';

/** Costs that differ by less than this share count as equal. */
const TIED_SHARE: f64 = 0.1;

function otherChild(tree: usize, branch: i32, child: i32): i32 {
  return linkOf(tree, branch, NODE_LOWER) ^ linkOf(tree, branch, NODE_UPPER) ^ child;
}

/** Lets `child` change places with a child of its sibling, if that makes the sibling smaller. */
function rotate(tree: usize, branch: i32, child: i32, sibling: i32): bool {
  if (isLeaf(sibling)) return false;
  const lower = linkOf(tree, sibling, NODE_LOWER);
  const upper = linkOf(tree, sibling, NODE_UPPER);
  const kept = jointArea(tree, child, lower) < jointArea(tree, child, upper) ? lower : upper;
  if (!(jointArea(tree, child, kept) < areaOf(tree, sibling))) return false;
  join(tree, branch, pair(tree, sibling, child, kept), lower ^ upper ^ kept);
  return true;
}

function replace(tree: usize, parent: i32, child: i32, successor: i32): void {
  if (parent === NO_NODE) {
    setRoot(tree, successor);
    return;
  }
  join(tree, parent, otherChild(tree, parent, child), successor);
  for (let branch = parent; branch !== NO_NODE; branch = linkOf(tree, branch, NODE_PARENT)) {
    const lower = linkOf(tree, branch, NODE_LOWER);
    const upper = linkOf(tree, branch, NODE_UPPER);
    if (!rotate(tree, branch, lower, upper) && !rotate(tree, branch, upper, lower)) join(tree, branch, lower, upper);
  }
}

/** A branch grows, and the new one below it is at least as large as the leaf. */
function costBelow(tree: usize, child: i32, leaf: i32): f64 {
  return jointArea(tree, child, leaf) + (isLeaf(child) ? 0 : areaOf(tree, leaf) - areaOf(tree, child));
}

/** Goes down for as long as that adds less area than a new branch right here would. */
function bestSibling(tree: usize, leaf: i32): i32 {
  let node = load<i32>(tree, TREE_ROOT);
  while (!isLeaf(node)) {
    const lower = linkOf(tree, node, NODE_LOWER);
    const upper = linkOf(tree, node, NODE_UPPER);
    const lowerCost = costBelow(tree, lower, leaf);
    const upperCost = costBelow(tree, upper, leaf);
    if (areaOf(tree, node) < sooner(lowerCost, upperCost)) break;
    // Boxes that lie on each other would otherwise form a chain.
    const isTied = !(abs(lowerCost - upperCost) > TIED_SHARE * lowerCost);
    const isLowerBest = isTied
      ? linkOf(tree, lower, NODE_HEIGHT) <= linkOf(tree, upper, NODE_HEIGHT)
      : lowerCost < upperCost;
    node = isLowerBest ? lower : upper;
  }
  return node;
}

export function attach(tree: usize, box: i32): void {
  store<i32>(rowAt(tree, box), ATTACHED, ROW_STATE);
  if (load<i32>(tree, TREE_ROOT) === NO_NODE) {
    setRoot(tree, 2 * box);
    return;
  }
  const sibling = bestSibling(tree, 2 * box);
  const parent = linkOf(tree, sibling, NODE_PARENT);
  replace(tree, parent, sibling, pair(tree, takeBranch(tree), sibling, 2 * box));
}

export function detach(tree: usize, box: i32): void {
  store<i32>(rowAt(tree, box), DETACHED, ROW_STATE);
  const parent = linkOf(tree, 2 * box, NODE_PARENT);
  if (parent === NO_NODE) {
    setRoot(tree, NO_NODE);
    return;
  }
  replace(tree, linkOf(tree, parent, NODE_PARENT), parent, otherChild(tree, parent, 2 * box));
  freeBranch(tree, parent);
}
