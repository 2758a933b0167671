// A balanced tree over the boxes of a scene, so that a ray is tested against few of them however many there are.
import {
  BOX_AXES,
  BOX_HIGH,
  BOX_LOW,
  BOX_NUMBERS,
  BOX_POSITION,
  BOX_VOXEL_SIZE,
} from '../../../assembly/voxel/march/layout.js';

// A node is a box in the world. Indices of f64:
export const NODE_NUMBERS = 8;
export const NODE_CENTER = 0;
export const NODE_HALF_SIDES = 3;
/** The first node that is not this one or below it. */
export const NODE_END = 6;
/** The box of a leaf; -1 in other nodes. */
export const NODE_BOX = 7;

/** Room for rounding: a share of the half sides, and one of the distance from the world's origin. */
const SIDE_PADDING = 1.001;
const CENTER_PADDING = 1e-14;

export interface BoxTree {
  /** `BOX_NUMBERS` numbers a box. */
  boxes: Float64Array;
  /** Depth first, so a node's first child follows it. Empty without boxes. */
  nodes: Float64Array;
}

/** One world coordinate of a point of the grid of the box at `at`. */
export function worldCoordinate(
  boxes: Float64Array,
  at: number,
  axis: number,
  x: number,
  y: number,
  z: number,
): number {
  const row = at + BOX_AXES + 3 * axis;
  const along = boxes[row] * x + boxes[row + 1] * y + boxes[row + 2] * z;
  return boxes[at + BOX_POSITION + axis] + along * boxes[at + BOX_VOXEL_SIZE];
}

/** The low and the high corner in the world, six numbers a box. */
function worldBounds(boxes: Float64Array): Float64Array {
  const bounds = new Float64Array((6 * boxes.length) / BOX_NUMBERS);
  for (let at = 0, out = 0; at < boxes.length; at += BOX_NUMBERS, out += 6) {
    const middle = (axis: number) => (boxes[at + BOX_LOW + axis] + boxes[at + BOX_HIGH + axis]) / 2;
    for (let axis = 0; axis < 3; axis++) {
      const center = worldCoordinate(boxes, at, axis, middle(0), middle(1), middle(2));
      let half = 0;
      for (let side = 0; side < 3; side++) {
        half += Math.abs(boxes[at + BOX_AXES + 3 * axis + side]) * (boxes[at + BOX_HIGH + side] - middle(side));
      }
      half = half * boxes[at + BOX_VOXEL_SIZE] * SIDE_PADDING + Math.abs(center) * CENTER_PADDING;
      bounds[out + axis] = center - half;
      bounds[out + 3 + axis] = center + half;
    }
  }
  return bounds;
}

export function buildBoxTree(boxes: Float64Array): BoxTree {
  const count = boxes.length / BOX_NUMBERS;
  const bounds = worldBounds(boxes);
  const nodes = new Float64Array(Math.max(2 * count - 1, 0) * NODE_NUMBERS);
  const doubledCenter = (box: number, axis: number) => bounds[6 * box + axis] + bounds[6 * box + 3 + axis];

  /** Splits at the median, along the axis on which the boxes' centers are furthest apart. */
  function addNode(node: number, members: Uint32Array): void {
    const at = node * NODE_NUMBERS;
    let widestAxis = 0;
    let widest = 0;
    for (let axis = 0; axis < 3; axis++) {
      let [low, high, first, last] = [Infinity, -Infinity, Infinity, -Infinity];
      for (const box of members) {
        low = Math.min(low, bounds[6 * box + axis]);
        high = Math.max(high, bounds[6 * box + 3 + axis]);
        first = Math.min(first, doubledCenter(box, axis));
        last = Math.max(last, doubledCenter(box, axis));
      }
      nodes[at + NODE_CENTER + axis] = (low + high) / 2;
      nodes[at + NODE_HALF_SIDES + axis] = (high - low) / 2;
      if (last - first > widest) [widestAxis, widest] = [axis, last - first];
    }
    nodes[at + NODE_END] = node + 2 * members.length - 1;
    nodes[at + NODE_BOX] = members.length === 1 ? members[0] : -1;
    if (members.length === 1) return;
    members.sort((a, b) => doubledCenter(a, widestAxis) - doubledCenter(b, widestAxis));
    const middle = members.length >> 1;
    addNode(node + 1, members.subarray(0, middle));
    addNode(node + 2 * middle, members.subarray(middle));
  }

  if (count > 0)
    addNode(
      0,
      new Uint32Array(count).map((_, box) => box),
    );
  return { boxes, nodes };
}
