// The tree of boxes in the form that trace.wgsl reads. Each box has a row: its leaf, a branch, and the box itself.
import * as cpu from '../../assembly/voxel/boxes/layout.js';
import type { Heap } from '../core/heap.js';
import type { BoxTree } from '../voxel/boxes/box-tree.js';
import { RangeSet } from '../voxel/storage/range-set.js';

export const ROW_WORDS = 48;
const ROW_BRANCH = 8;
const ROW_BOX = 20;

const CENTER = 0;
const HALF_SIDES = 3;
const LAYERS = 6;
const PARENT = 7;
// Branches only.
const LOWER = 8;
const UPPER = 9;
const AXIS = 10;

/** The box's anchor in the world, as a whole number and the rest. It keeps the shader's numbers small. */
const WORLD_ANCHOR = 0;
const WORLD_ANCHOR_REST = 3;
const AXES = 6;
const VOXEL_SIZE = 15;
const LOW = 16;
const HIGH = 19;
const ANCHOR = 22;
const GRID_ID = 25;
const META_INDEX = 26;

const row = /* @__PURE__ */ new Int32Array(ROW_WORDS);
const floats = /* @__PURE__ */ (() => new Float32Array(row.buffer))();

/** `at` is the node's address. */
function packNode({ f64, i32 }: Heap, at: number, to: number): void {
  for (let axis = 0; axis < 3; axis++) {
    const low = f64[((at + cpu.NODE_LOW) >> 3) + axis];
    const half = (f64[((at + cpu.NODE_HIGH) >> 3) + axis] - low) / 2;
    floats[to + CENTER + axis] = low + half;
    floats[to + HALF_SIDES + axis] = half + Math.abs(low + half - floats[to + CENTER + axis]);
  }
  row[to + LAYERS] = i32[(at + cpu.NODE_LAYERS) >> 2];
  row[to + PARENT] = i32[(at + cpu.NODE_PARENT) >> 2];
}

function packBranch(heap: Heap, at: number, to: number): void {
  packNode(heap, at, to);
  row[to + LOWER] = heap.i32[(at + cpu.NODE_LOWER) >> 2];
  row[to + UPPER] = heap.i32[(at + cpu.NODE_UPPER) >> 2];
  row[to + AXIS] = heap.i32[(at + cpu.NODE_AXIS) >> 2];
}

/** `from` is the box's first f64. */
function packBox({ f64 }: Heap, from: number, to: number): void {
  const anchor = from + cpu.BOX_ANCHOR;
  for (let axis = 0; axis < 3; axis++) {
    const parts = from + cpu.BOX_AXES + 3 * axis;
    const along = f64[parts] * f64[anchor] + f64[parts + 1] * f64[anchor + 1] + f64[parts + 2] * f64[anchor + 2];
    const inWorld = f64[from + cpu.BOX_POSITION + axis] + along * f64[from + cpu.BOX_VOXEL_SIZE];
    floats[to + WORLD_ANCHOR + axis] = Math.round(inWorld);
    floats[to + WORLD_ANCHOR_REST + axis] = inWorld - floats[to + WORLD_ANCHOR + axis];
    row[to + LOW + axis] = f64[from + cpu.BOX_LOW + axis];
    row[to + HIGH + axis] = f64[from + cpu.BOX_HIGH + axis];
    row[to + ANCHOR + axis] = f64[anchor + axis];
  }
  for (let index = 0; index < 9; index++) floats[to + AXES + index] = f64[from + cpu.BOX_AXES + index];
  floats[to + VOXEL_SIZE] = f64[from + cpu.BOX_VOXEL_SIZE];
  row[to + GRID_ID] = f64[from + cpu.BOX_GRID_ID];
  row[to + META_INDEX] = f64[from + cpu.BOX_META_INDEX];
}

/** Follows a tree, and packs the rows that have changed. */
export class BoxTable {
  /** What the device has. */
  words = new Int32Array(0);
  readonly #tree: BoxTree;
  readonly #changed = new RangeSet();

  constructor(tree: BoxTree) {
    this.#tree = tree;
    tree.watchers.add(this.#changed);
    this.#changed.add(0, tree.end);
  }

  /** The low and the high corner in the world, with every box between them. */
  get bounds(): Float64Array {
    const { root, heap } = this.#tree;
    if (root === cpu.NO_NODE) return new Float64Array(6);
    const low = (this.#tree.nodeAt(root) + cpu.NODE_LOW) / 8;
    return heap.f64.slice(low, low + 6);
  }

  /** Visits the runs of words that differ from what the device has. Those of neighbouring rows are joined. */
  drain(visit: (start: number, end: number) => void): void {
    const tree = this.#tree;
    const known = this.#fit(tree.end * ROW_WORDS);
    const { words } = this;
    const { heap } = tree;
    tree.reportChanges();
    let [start, end] = [0, 0];
    this.#changed.drain(tree.end, (firstBox, endBox) => {
      for (let box = firstBox; box < endBox; box++) {
        packNode(heap, tree.nodeAt(2 * box), 0);
        packBranch(heap, tree.nodeAt(2 * box + 1), ROW_BRANCH);
        packBox(heap, tree.boxAt(box) >> 3, ROW_BOX);
        for (let index = 0, at = box * ROW_WORDS; index < ROW_WORDS; index++, at++) {
          if (at < known && words[at] === row[index]) continue;
          words[at] = row[index];
          if (start === end || at > end + ROW_WORDS) {
            if (start < end) visit(start, end);
            start = at;
          }
          end = at + 1;
        }
      }
    });
    if (start < end) visit(start, end);
  }

  release(): void {
    this.#tree.watchers.delete(this.#changed);
  }

  /** Returns how many of the words the device has. It may drop those past the end. */
  #fit(length: number): number {
    const known = Math.min(this.words.length, length);
    if (4 * length <= this.words.buffer.byteLength) {
      this.words = new Int32Array(this.words.buffer, 0, length);
    } else {
      const before = this.words;
      this.words = new Int32Array(2 * length).subarray(0, length);
      this.words.set(before);
    }
    return known;
  }
}
