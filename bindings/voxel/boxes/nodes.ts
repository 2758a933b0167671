// The nodes of the tree of boxes. Box b has the leaf 2b. Odd numbers are branches, of which there is one fewer than
// there are boxes, so room for a box is room for a leaf and a branch.

export const NO_NODE = -1;

/** A node's low and then its high corner in the world. */
export const BOUNDS_NUMBERS = 6;
export const HIGH = 3;

// A node's links, as indices of i32.
export const LINK_WORDS = 6;
export const PARENT = 0;
/** Of a branch's two children, the one that lies lower along `AXIS`. A rising ray looks there first. */
export const LOWER = 1;
export const UPPER = 2;
export const AXIS = 3;
/** The layers of all boxes at and below the node. */
export const LAYERS = 4;
/** The most branches from the node down to a leaf. */
export const HEIGHT = 5;

export function isLeaf(node: number): boolean {
  return (node & 1) === 0;
}

/** Half the surface of the box around two nodes, to which the share of rays that meet it is proportional. */
export function jointArea(bounds: Float64Array, node: number, other: number): number {
  const a = node * BOUNDS_NUMBERS;
  const b = other * BOUNDS_NUMBERS;
  const x = Math.max(bounds[a + HIGH], bounds[b + HIGH]) - Math.min(bounds[a], bounds[b]);
  const y = Math.max(bounds[a + HIGH + 1], bounds[b + HIGH + 1]) - Math.min(bounds[a + 1], bounds[b + 1]);
  const z = Math.max(bounds[a + HIGH + 2], bounds[b + HIGH + 2]) - Math.min(bounds[a + 2], bounds[b + 2]);
  return x * y + y * z + z * x;
}

export function areaOf(bounds: Float64Array, node: number): number {
  return jointArea(bounds, node, node);
}

export function doubledCenter(bounds: Float64Array, node: number, axis: number): number {
  return bounds[node * BOUNDS_NUMBERS + axis] + bounds[node * BOUNDS_NUMBERS + HIGH + axis];
}
