// The layout of voxel buffers. Plain constants, so that TypeScript and AssemblyScript both import this file.

/** A chunk is vsid x vsid x CHUNK_HEIGHT voxels. */
export const CHUNK_HEIGHT = 256;
export const CHUNK_HEIGHT_SHIFT = 8;
/** Bitmap words in a column of mip 0. Mip m has `max(COLUMN_WORDS >> m, 1)`. */
export const COLUMN_WORDS = 8;
export const MAX_MIPS = 6;
export const MAX_PYRAMID_LEVELS = 4;

/** vsid and the pool's sides are powers of two. */
export const MAX_VSID = 1024;
export const MAX_POOL_SLOTS = 1048576;
/** Voxel coordinates lie in [-COORDINATE_LIMIT, COORDINATE_LIMIT), so that their differences fit an i32. */
export const COORDINATE_LIMIT = 1073741824;

/** An entry of slot_chunk_idx is x, y, z, 0. An empty slot has I32_MIN in the first three. */
export const SLOT_INDEX_WORDS = 4;
export const I32_MIN = -2147483648;
export const I32_MAX = 2147483647;

/** A colour word is brightness << 24 | 0xRRGGBB. */
export const NEUTRAL_BRIGHTNESS = 0x80;
export const RGB_MASK = 0xffffff;
/** The colour word of a solid voxel whose column stores no colour that it could borrow. */
export const UNTEXTURED_COLOR = 0x80674028;

// GridStaticMeta, as word indices. Words that are not named are zero.
export const META_WORDS = 44;
export const META_OCCUPANCY_OFFSET = 0;
export const META_COLOR_OFFSETS_OFFSET = 1;
export const META_COLORS_OFFSET = 2;
export const META_CHUNK_COLORS_BASE_OFFSET = 3;
export const META_CHUNK_OCCUPANCY_OFFSET = 4;
export const META_SLOT_CHUNK_IDX_OFFSET = 5;
export const META_VSID = 6;
export const META_TOTAL_SLOTS = 7;
export const META_POOL_DIMS = 8;
export const META_OCC_WORDS_PER_SLOT = 12;
export const META_OFFSETS_WORDS_PER_SLOT = 13;
export const META_MIP_COUNT = 14;
export const META_MIP_OCC_REL = 16;
export const META_MIP_COFF_REL = 22;
export const META_AABB_MIN = 28;
export const META_AABB_MAX = 32;
export const META_CHUNK_OCC_MIP_OFF = 36;
export const META_CHUNK_OCC_LEVELS = 40;
