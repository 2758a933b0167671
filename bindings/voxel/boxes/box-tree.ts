// A tree over the boxes of a scene, so that a ray is tested against few of them however many there are. A box that
// comes, goes or moves changes only the nodes on its way to the root.
import { BOX_NUMBERS } from '../../../assembly/voxel/boxes/layout.js';
import type { RangeSet } from '../storage/range-set.js';
import {
  AXIS,
  areaOf,
  BOUNDS_NUMBERS,
  doubledCenter,
  HEIGHT,
  HIGH,
  isLeaf,
  jointArea,
  LAYERS,
  LINK_WORDS,
  LOWER,
  NO_NODE,
  PARENT,
  UPPER,
} from './nodes.js';
import { splitInHalves, splitOffGiants } from './split.js';

const LEAST_ROOM = 8;
/** Costs that differ by less than this share count as equal. */
const TIED_SHARE = 0.1;

export class BoxTree {
  root = NO_NODE;
  /** The boxes in use lie below this number, with gaps between them. */
  end = 0;
  /** `BOX_NUMBERS` numbers a box. */
  boxes = new Float64Array(0);
  bounds = new Float64Array(0);
  links = new Int32Array(0);
  /** Each collects the boxes whose numbers, leaf or branch have changed. */
  readonly watchers = new Set<RangeSet>();
  #freeBoxes: number[] = [];
  #freeBranches: number[] = [];

  get count(): number {
    return this.end - this.#freeBoxes.length;
  }

  get height(): number {
    return this.root === NO_NODE ? 0 : this.#link(this.root, HEIGHT);
  }

  /** A box to fill, with its leaf's bounds and layers, and then to `insert`. The arrays may be new afterwards. */
  allocate(): number {
    const free = this.#freeBoxes.pop();
    if (free !== undefined) return free;
    if (this.end * BOX_NUMBERS === this.boxes.length) this.#grow(Math.max(2 * this.end, LEAST_ROOM));
    this.#freeBranches.push(2 * this.end + 1);
    return this.end++;
  }

  /** Forgets all boxes. Those allocated next are joined by `build`. */
  clear(): void {
    this.root = NO_NODE;
    this.end = 0;
    this.#freeBoxes = [];
    this.#freeBranches = [];
  }

  build(): void {
    if (this.end === 0) return;
    const leaves = new Int32Array(this.end).map((_, box) => 2 * box);
    const subtree = (first: number, end: number, split = 0): number => {
      if (end - first === 1) return leaves[first];
      const middle = split || splitInHalves(this.bounds, leaves, first, end);
      return this.#newBranch(subtree(first, middle), subtree(middle, end));
    };
    for (const watcher of this.watchers) watcher.add(0, this.end);
    this.#setRoot(subtree(0, this.end, splitOffGiants(this.bounds, leaves)));
  }

  insert(box: number): void {
    const leaf = 2 * box;
    if (this.root === NO_NODE) {
      this.#setRoot(leaf);
      return;
    }
    const sibling = this.#bestSibling(leaf);
    const parent = this.#link(sibling, PARENT);
    this.#replace(parent, sibling, this.#newBranch(sibling, leaf));
  }

  remove(box: number): void {
    this.#detach(2 * box);
    this.#freeBoxes.push(box);
  }

  /** After a box was filled anew. One that still lies in its grandparent keeps its place. */
  update(box: number): void {
    const leaf = 2 * box;
    const parent = this.#link(leaf, PARENT);
    const around = parent === NO_NODE ? NO_NODE : this.#link(parent, PARENT);
    this.touch(leaf);
    if (around === NO_NODE || jointArea(this.bounds, around, leaf) === areaOf(this.bounds, around)) {
      this.#refit(parent);
    } else {
      this.#detach(leaf);
      this.insert(box);
    }
  }

  touch(node: number): void {
    if (this.watchers.size > 0) for (const watcher of this.watchers) watcher.add(node >> 1, (node >> 1) + 1);
  }

  #link(node: number, field: number): number {
    return this.links[node * LINK_WORDS + field];
  }

  #otherChild(branch: number, child: number): number {
    return this.#link(branch, LOWER) ^ this.#link(branch, UPPER) ^ child;
  }

  #grow(room: number): void {
    const { boxes, bounds, links } = this;
    this.boxes = new Float64Array(room * BOX_NUMBERS);
    this.bounds = new Float64Array(2 * room * BOUNDS_NUMBERS);
    this.links = new Int32Array(2 * room * LINK_WORDS);
    this.boxes.set(boxes);
    this.bounds.set(bounds);
    this.links.set(links);
  }

  #setParent(node: number, parent: number): void {
    if (this.#link(node, PARENT) === parent) return;
    this.links[node * LINK_WORDS + PARENT] = parent;
    this.touch(node);
  }

  #setRoot(node: number): void {
    this.root = node;
    this.#setParent(node, NO_NODE);
    this.touch(node);
  }

  #newBranch(first: number, second: number): number {
    const branch = this.#freeBranches.pop() as number;
    this.#join(branch, first, second);
    this.touch(first);
    this.touch(second);
    return branch;
  }

  /** Makes `branch` the parent of two nodes, and works out all that follows from them. */
  #join(branch: number, first: number, second: number): void {
    const { bounds, links } = this;
    let widestAxis = 0;
    let widest = 0;
    for (let axis = 0; axis < 3; axis++) {
      const [a, b, at] = [
        first * BOUNDS_NUMBERS + axis,
        second * BOUNDS_NUMBERS + axis,
        branch * BOUNDS_NUMBERS + axis,
      ];
      bounds[at] = Math.min(bounds[a], bounds[b]);
      bounds[at + HIGH] = Math.max(bounds[a + HIGH], bounds[b + HIGH]);
      const rise = doubledCenter(bounds, second, axis) - doubledCenter(bounds, first, axis);
      if (Math.abs(rise) > Math.abs(widest)) {
        widestAxis = axis;
        widest = rise;
      }
    }
    const at = branch * LINK_WORDS;
    links[at + LOWER] = widest < 0 ? second : first;
    links[at + UPPER] = widest < 0 ? first : second;
    links[at + AXIS] = widestAxis;
    links[at + LAYERS] = this.#link(first, LAYERS) | this.#link(second, LAYERS);
    links[at + HEIGHT] = 1 + Math.max(this.#link(first, HEIGHT), this.#link(second, HEIGHT));
    this.#setParent(first, branch);
    this.#setParent(second, branch);
    this.touch(branch);
  }

  /** Goes down for as long as that adds less area than a new branch right here would. */
  #bestSibling(leaf: number): number {
    const { bounds } = this;
    // A branch grows, and the new one below it is at least as large as the leaf.
    const costBelow = (child: number) =>
      jointArea(bounds, child, leaf) + (isLeaf(child) ? 0 : areaOf(bounds, leaf) - areaOf(bounds, child));
    let node = this.root;
    while (!isLeaf(node)) {
      const [lower, upper] = [this.#link(node, LOWER), this.#link(node, UPPER)];
      const [lowerCost, upperCost] = [costBelow(lower), costBelow(upper)];
      if (areaOf(bounds, node) < Math.min(lowerCost, upperCost)) break;
      // Boxes that lie on each other would otherwise form a chain.
      const isTied = !(Math.abs(lowerCost - upperCost) > TIED_SHARE * lowerCost);
      node = (isTied ? this.#link(lower, HEIGHT) <= this.#link(upper, HEIGHT) : lowerCost < upperCost) ? lower : upper;
    }
    return node;
  }

  #detach(leaf: number): void {
    const parent = this.#link(leaf, PARENT);
    if (parent === NO_NODE) {
      this.root = NO_NODE;
      return;
    }
    this.#freeBranches.push(parent);
    this.#replace(this.#link(parent, PARENT), parent, this.#otherChild(parent, leaf));
  }

  #replace(parent: number, child: number, successor: number): void {
    if (parent === NO_NODE) {
      this.#setRoot(successor);
      return;
    }
    this.#join(parent, this.#otherChild(parent, child), successor);
    this.#refit(parent);
  }

  #refit(from: number): void {
    for (let branch = from; branch !== NO_NODE; branch = this.#link(branch, PARENT)) {
      const [lower, upper] = [this.#link(branch, LOWER), this.#link(branch, UPPER)];
      if (!this.#rotate(branch, lower, upper) && !this.#rotate(branch, upper, lower)) this.#join(branch, lower, upper);
    }
  }

  /** Lets `child` change places with a child of its sibling, if that makes the sibling smaller. */
  #rotate(branch: number, child: number, sibling: number): boolean {
    if (isLeaf(sibling)) return false;
    const { bounds } = this;
    const [lower, upper] = [this.#link(sibling, LOWER), this.#link(sibling, UPPER)];
    const kept = jointArea(bounds, child, lower) < jointArea(bounds, child, upper) ? lower : upper;
    if (!(jointArea(bounds, child, kept) < areaOf(bounds, sibling))) return false;
    this.#join(sibling, child, kept);
    this.#join(branch, sibling, lower ^ upper ^ kept);
    return true;
  }
}
