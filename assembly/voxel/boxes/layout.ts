// The boxes of a scene and the tree over them. Plain constants, so that TypeScript and AssemblyScript both import this.

// A box is the part of space that a grid's voxels lie in, with the pose of the grid or an instance. Indices of f64:
export const BOX_NUMBERS = 30;
export const BOX_POSITION = 0;
export const BOX_VOXEL_SIZE = 3;
/** The world's x, y and z axes in the grid's frame, three numbers each. The kernel works them out, and the next. */
export const BOX_AXES = 4;
/** 1 if the grid is turned or scaled. */
export const BOX_TRANSFORMED = 13;
/** In voxels of the grid; the high corner is exclusive. */
export const BOX_LOW = 14;
export const BOX_HIGH = 17;
/** The id that hits report: the grid's or the instance's. */
export const BOX_GRID_ID = 20;
export const BOX_META_INDEX = 21;
/** The word of chunk_colors_base at which a sparse grid keeps its true meta. -1 for a dense grid. */
export const BOX_SPARSE_META = 22;
/** The voxel corner from which the shaders measure. */
export const BOX_ANCHOR = 23;
/** A unit quaternion. */
export const BOX_ROTATION = 26;

// Box b has the leaf 2b. Odd numbers are branches, of which there is one fewer than there are boxes, so room for a box
// is room for a leaf and a branch. Everything below is a byte offset, and an i32 unless it says otherwise.
export const NO_NODE = -1;
export const NO_BOX = -1;
/** A tree that grows higher is built anew, and is then about half as high at the most. */
export const MAX_TREE_HEIGHT = 46;

export const NODE_BYTES = 80;
/** The corners in the world, three f64 each. */
export const NODE_LOW = 0;
export const NODE_HIGH = 24;
export const NODE_PARENT = 48;
/** Of a branch's two children, the one that lies lower along NODE_AXIS. A rising ray looks there first. */
export const NODE_LOWER = 52;
export const NODE_UPPER = 56;
export const NODE_AXIS = 60;
/** The layers of all boxes at and below the node. */
export const NODE_LAYERS = 64;
/** The most branches from the node down to a leaf. */
export const NODE_HEIGHT = 68;
/** An f32: the area of a branch when it was given its children. */
export const NODE_FIRST_AREA = 72;
/** 1 while a leaf below the branch has moved, and the branch has not followed. */
export const NODE_IS_STALE = 76;
/** Of a branch that is not in use. */
export const NODE_NEXT_FREE = NODE_IS_STALE;

// A row:  | box | leaf | branch | state | links of two lists |
export const ROW_NODES = 8 * BOX_NUMBERS;
export const ROW_STATE = ROW_NODES + 2 * NODE_BYTES;
/** The list of the boxes that the binding has filled for the next update. */
export const ROW_NEXT_FILLED = ROW_STATE + 4;
/** The list of the rows that have changed since the binding last asked. */
export const ROW_NEXT_CHANGED = ROW_STATE + 8;
export const ROW_IS_CHANGED = ROW_STATE + 12;
export const ROW_BYTES = ROW_STATE + 16;

export const UNUSED = 0;
/** In use, but no branch leads to its leaf. */
export const DETACHED = 1;
export const ATTACHED = 2;

// The tree:  | header | a row for each box that there is room for | an entry for each, used while it is built |
export const TREE_ROOT = 0;
export const TREE_ROOM = 4;
/** The boxes in use lie below this number, with gaps between them. */
export const TREE_END = 8;
/** The branches that were ever used since the last build, and the first of those that are free again. */
export const TREE_BRANCHES = 12;
export const TREE_FREE_BRANCH = 16;
export const TREE_FIRST_CHANGED = 20;
export const TREE_ROWS = 64;
export const ENTRY_BYTES = 32;
