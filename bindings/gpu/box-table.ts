// The tree of boxes in the form that trace.wgsl reads: nodes depth first, and each leaf followed by its box.
import {
  BOX_AXES,
  BOX_GRID_ID,
  BOX_HIGH,
  BOX_LOW,
  BOX_META_INDEX,
  BOX_NUMBERS,
  BOX_VOXEL_SIZE,
} from '../../assembly/voxel/march/layout.js';
import {
  type BoxTree,
  NODE_BOX,
  NODE_CENTER,
  NODE_END,
  NODE_HALF_SIDES,
  NODE_NUMBERS,
  worldCoordinate,
} from '../voxel/march/box-tree.js';

const NODE_WORDS = 8;
const CENTER = 0;
const HALF_SIDES = 3;
/** The words of the node and all below it. */
const SPAN = 6;
const IS_LEAF = 7;

const BOX_WORDS = 24;
/** The box's middle voxel corner in the world, as a whole number and the rest. It keeps the shader's numbers small. */
const ANCHOR = 0;
const ANCHOR_REST = 3;
const AXES = 6;
const VOXEL_SIZE = 15;
const LOW = 16;
const HIGH = 19;
const GRID_ID = 22;
const META_INDEX = 23;

export interface BoxTable {
  words: Int32Array<ArrayBuffer>;
  /** A low and a high corner in the world, with every box between them. */
  bounds: Float64Array;
}

/** The words of a tree of this many boxes. */
export function treeWords(boxCount: number): number {
  return Math.max(2 * boxCount - 1, 0) * NODE_WORDS + boxCount * BOX_WORDS;
}

function packBox(boxes: Float64Array, from: number, words: Int32Array, floats: Float32Array, to: number): void {
  const middle = (axis: number) => Math.floor((boxes[from + BOX_LOW + axis] + boxes[from + BOX_HIGH + axis]) / 2);
  for (let axis = 0; axis < 3; axis++) {
    const anchor = worldCoordinate(boxes, from, axis, middle(0), middle(1), middle(2));
    floats[to + ANCHOR + axis] = Math.round(anchor);
    floats[to + ANCHOR_REST + axis] = anchor - floats[to + ANCHOR + axis];
    words[to + LOW + axis] = boxes[from + BOX_LOW + axis];
    words[to + HIGH + axis] = boxes[from + BOX_HIGH + axis];
  }
  for (let index = 0; index < 9; index++) floats[to + AXES + index] = boxes[from + BOX_AXES + index];
  floats[to + VOXEL_SIZE] = boxes[from + BOX_VOXEL_SIZE];
  words[to + GRID_ID] = boxes[from + BOX_GRID_ID];
  words[to + META_INDEX] = boxes[from + BOX_META_INDEX];
}

export function packBoxTree({ boxes, nodes }: BoxTree): BoxTable {
  const words = new Int32Array(treeWords(boxes.length / BOX_NUMBERS));
  const floats = new Float32Array(words.buffer);
  const bounds = new Float64Array(6);
  for (let node = 0, at = 0, to = 0; at < nodes.length; node++, at += NODE_NUMBERS) {
    for (let axis = 0; axis < 3; axis++) {
      const center = nodes[at + NODE_CENTER + axis];
      const half = nodes[at + NODE_HALF_SIDES + axis];
      floats[to + CENTER + axis] = center;
      floats[to + HALF_SIDES + axis] = half + Math.abs(center - Math.fround(center));
      if (node === 0) [bounds[axis], bounds[3 + axis]] = [center - half, center + half];
    }
    const box = nodes[at + NODE_BOX];
    words[to + SPAN] = treeWords((nodes[at + NODE_END] - node + 1) / 2);
    words[to + IS_LEAF] = Number(box >= 0);
    to += NODE_WORDS;
    if (box < 0) continue;
    packBox(boxes, box * BOX_NUMBERS, words, floats, to);
    to += BOX_WORDS;
  }
  return { words, bounds };
}
