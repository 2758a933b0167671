// The boxes of a scene. Plain constants, so that TypeScript and AssemblyScript both import this file.

// A box is the part of space that a grid's voxels lie in, with the pose of the grid or an instance. Indices of f64:
export const BOX_NUMBERS = 26;
export const BOX_POSITION = 0;
export const BOX_VOXEL_SIZE = 3;
/** The world's x, y and z axes in the grid's frame, three numbers each. */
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

/** A tree of boxes that grows higher is built anew, and is then about half as high at the most. */
export const MAX_TREE_HEIGHT = 46;
