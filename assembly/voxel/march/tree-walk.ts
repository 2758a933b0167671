// Takes a block of rays down the tree of boxes. The rays that may meet the node at depth d are in cull queue d.
import { BOX_NUMBERS, NO_NODE, NODE_AXIS, NODE_LOWER, NODE_UPPER } from '../boxes/layout';
import { isLeaf, isSeen, linkOf, nodeAt, rowAt, topOf } from '../boxes/nodes';
import { cullRays, isFalling, queueRays } from './cull';
import { STAGED_BOX } from './layout';
import { marchBox } from './march';

function visitLeaf(tree: usize, leaf: i32, depth: u32, count: u32, purpose: i32): void {
  memory.copy(STAGED_BOX, rowAt(tree, leaf >> 1), 8 * BOX_NUMBERS);
  marchBox(depth, count, purpose);
}

function visit(tree: usize, layers: i32, node: i32, depth: u32, count: u32, purpose: i32): void {
  if (!isSeen(tree, node, layers)) return;
  const kept = cullRays(depth, count, nodeAt(tree, node));
  if (kept === 0) return;
  if (isLeaf(node)) {
    visitLeaf(tree, node, depth + 1, kept, purpose);
    return;
  }
  // The nearer child first, whose hits put much of the other out of reach.
  const startsHigh = isFalling(depth + 1, kept, linkOf(tree, node, NODE_AXIS));
  visit(tree, layers, linkOf(tree, node, startsHigh ? NODE_UPPER : NODE_LOWER), depth + 1, kept, purpose);
  visit(tree, layers, linkOf(tree, node, startsHigh ? NODE_LOWER : NODE_UPPER), depth + 1, kept, purpose);
}

/** Takes the loaded rays through every box of the layers that they meet. */
export function marchTree(tree: usize, layers: i32, rayCount: u32, purpose: i32): void {
  const top = topOf(tree, layers);
  if (top === NO_NODE) return;
  // A lone box has its own test, and nothing to be spared by another before it.
  if (isLeaf(top)) visitLeaf(tree, top, 0, queueRays(rayCount), purpose);
  else visit(tree, layers, top, 0, queueRays(rayCount), purpose);
}
