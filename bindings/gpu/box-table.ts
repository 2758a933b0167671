// The tree of boxes in the form that trace.wgsl reads. Each box has a row: its leaf, a branch, and the box itself.
import {
  BOX_ANCHOR,
  BOX_AXES,
  BOX_GRID_ID,
  BOX_HIGH,
  BOX_LOW,
  BOX_META_INDEX,
  BOX_NUMBERS,
  BOX_VOXEL_SIZE,
} from '../../assembly/voxel/boxes/layout.js';
import { worldCoordinate } from '../voxel/boxes/box-record.js';
import type { BoxTree } from '../voxel/boxes/box-tree.js';
import * as nodes from '../voxel/boxes/nodes.js';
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

function packNode({ bounds, links }: BoxTree, node: number, to: number): void {
  for (let axis = 0; axis < 3; axis++) {
    const low = bounds[node * nodes.BOUNDS_NUMBERS + axis];
    const half = (bounds[node * nodes.BOUNDS_NUMBERS + nodes.HIGH + axis] - low) / 2;
    floats[to + CENTER + axis] = low + half;
    floats[to + HALF_SIDES + axis] = half + Math.abs(low + half - floats[to + CENTER + axis]);
  }
  const at = node * nodes.LINK_WORDS;
  row[to + LAYERS] = links[at + nodes.LAYERS];
  row[to + PARENT] = links[at + nodes.PARENT];
  if (nodes.isLeaf(node)) return;
  row[to + LOWER] = links[at + nodes.LOWER];
  row[to + UPPER] = links[at + nodes.UPPER];
  row[to + AXIS] = links[at + nodes.AXIS];
}

function packBox(boxes: Float64Array, from: number, to: number): void {
  const anchor = from + BOX_ANCHOR;
  for (let axis = 0; axis < 3; axis++) {
    const inWorld = worldCoordinate(boxes, from, axis, boxes[anchor], boxes[anchor + 1], boxes[anchor + 2]);
    floats[to + WORLD_ANCHOR + axis] = Math.round(inWorld);
    floats[to + WORLD_ANCHOR_REST + axis] = inWorld - floats[to + WORLD_ANCHOR + axis];
    row[to + LOW + axis] = boxes[from + BOX_LOW + axis];
    row[to + HIGH + axis] = boxes[from + BOX_HIGH + axis];
    row[to + ANCHOR + axis] = boxes[anchor + axis];
  }
  for (let index = 0; index < 9; index++) floats[to + AXES + index] = boxes[from + BOX_AXES + index];
  floats[to + VOXEL_SIZE] = boxes[from + BOX_VOXEL_SIZE];
  row[to + GRID_ID] = boxes[from + BOX_GRID_ID];
  row[to + META_INDEX] = boxes[from + BOX_META_INDEX];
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
    const { root, bounds } = this.#tree;
    const at = root * nodes.BOUNDS_NUMBERS;
    return root === nodes.NO_NODE ? new Float64Array(6) : bounds.subarray(at, at + nodes.BOUNDS_NUMBERS);
  }

  /** Visits the runs of words that differ from what the device has. Those of neighbouring rows are joined. */
  drain(visit: (start: number, end: number) => void): void {
    const tree = this.#tree;
    const known = this.#fit(tree.end * ROW_WORDS);
    const { words } = this;
    let [start, end] = [0, 0];
    this.#changed.drain(tree.end, (firstBox, endBox) => {
      for (let box = firstBox; box < endBox; box++) {
        packNode(tree, 2 * box, 0);
        packNode(tree, 2 * box + 1, ROW_BRANCH);
        packBox(tree.boxes, box * BOX_NUMBERS, ROW_BOX);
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
