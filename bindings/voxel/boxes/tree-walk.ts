import { BOX_NUMBERS } from '../../../assembly/voxel/boxes/layout.js';
import type { Heap } from '../../core/heap.js';
import type { BoxTree } from './box-tree.js';
import { AXIS, BOUNDS_NUMBERS, isLeaf, LAYERS, LINK_WORDS, LOWER, NO_NODE, UPPER } from './nodes.js';

/**
 * Takes blocks of rays or bodies down the tree of a scene's boxes, for the length of one call. The kernels keep a queue
 * of them for each depth.
 */
export abstract class TreeWalk {
  readonly heap: Heap;
  readonly #tree: BoxTree;
  readonly #layers: number;
  /** Where the kernels read a box's record. */
  readonly #boxAddress: number;
  #stagedBox = -1;

  constructor(heap: Heap, tree: BoxTree, layers: number, boxAddress: number) {
    this.heap = heap;
    this.#tree = tree;
    this.#layers = layers | 0;
    this.#boxAddress = boxAddress;
  }

  /** Queues at the next depth those that meet the node whose bounds start at `low`, and counts them. */
  protected abstract cull(depth: number, count: number, bounds: Float64Array, low: number): number;

  /** Whether to visit a branch's upper child before its lower one. */
  protected abstract startsHigh(depth: number, count: number, axis: number): boolean;

  /** Tests a queue against the staged box. */
  protected abstract meetBox(depth: number, count: number): void;

  /** Starts with the `count` that are queued at depth 0. */
  protected walk(count: number): void {
    const { root } = this.#tree;
    if (root === NO_NODE || !this.#isSeen(root)) return;
    // A lone box has its own test, and nothing to be spared by another before it.
    if (isLeaf(root)) this.#visitBox(root >> 1, 0, count);
    else this.#visit(root, 0, count);
  }

  #isSeen(node: number): boolean {
    return (this.#tree.links[node * LINK_WORDS + LAYERS] & this.#layers) !== 0;
  }

  #visit(node: number, depth: number, count: number): void {
    if (!this.#isSeen(node)) return;
    const { bounds, links } = this.#tree;
    const kept = this.cull(depth, count, bounds, node * BOUNDS_NUMBERS);
    if (kept === 0) return;
    if (isLeaf(node)) {
      this.#visitBox(node >> 1, depth + 1, kept);
      return;
    }
    const at = node * LINK_WORDS;
    const startsHigh = this.startsHigh(depth + 1, kept, links[at + AXIS]);
    this.#visit(links[at + (startsHigh ? UPPER : LOWER)], depth + 1, kept);
    this.#visit(links[at + (startsHigh ? LOWER : UPPER)], depth + 1, kept);
  }

  #visitBox(box: number, depth: number, count: number): void {
    if (this.#stagedBox !== box) {
      const { boxes } = this.#tree;
      const { f64 } = this.heap;
      const first = this.#boxAddress / 8;
      for (let index = 0; index < BOX_NUMBERS; index++) f64[first + index] = boxes[box * BOX_NUMBERS + index];
      this.#stagedBox = box;
    }
    this.meetBox(depth, count);
  }
}
