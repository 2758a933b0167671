// Takes bodies down the tree of boxes. Those that may meet the node at depth d are in body queue d.
import { NO_NODE, NODE_LOWER, NODE_UPPER } from '../boxes/layout';
import { isLeaf, isSeen, linkOf, nodeAt, rowAt, topOf } from '../boxes/nodes';
import { cullBodies } from './bodies';
import { collideBodies } from './search';

function visit(tree: usize, layers: i32, node: i32, depth: u32, count: u32, wanted: i32): void {
  if (!isSeen(tree, node, layers)) return;
  const kept = cullBodies(depth, count, nodeAt(tree, node));
  if (kept === 0) return;
  if (isLeaf(node)) {
    collideBodies(rowAt(tree, node >> 1), depth + 1, kept, wanted);
    return;
  }
  visit(tree, layers, linkOf(tree, node, NODE_LOWER), depth + 1, kept, wanted);
  visit(tree, layers, linkOf(tree, node, NODE_UPPER), depth + 1, kept, wanted);
}

/** Finds the first contact of each loaded body with the boxes of the layers. `wanted` is one of the WANTS. */
export function collideTree(tree: usize, layers: i32, count: u32, wanted: i32): void {
  const top = topOf(tree, layers);
  if (top === NO_NODE) return;
  if (isLeaf(top)) collideBodies(rowAt(tree, top >> 1), 0, count, wanted);
  else visit(tree, layers, top, 0, count, wanted);
}
