// The private layout of sparse chunks. Plain constants, so that TypeScript and AssemblyScript both import this file.
//
// A chunk is a table of sectors, each the root of a tree with 4 x 4 x 4 children to a node:
//
//   sector, 64^3 voxels  ->  brick, 16^3  ->  leaf, 4^3  ->  voxel
//
// All of it lies in the `occupancy` buffer, and a pointer is the index of a word there. A slot's word of
// `chunkColorsBase` points to its table, and means something only while the slot's bit in the pyramid is set.
//
// A mask is two words, the low one first, and is aligned to a word only. Child (x, y, z) is bit z + 4 x + 16 y, the
// order of a Chunk. Only what exists is stored, so a child is found by its rank: the number of set bits below its own.
// In a chunk narrower than a node, the children beyond its sides are empty, though that space is another chunk's.
//
// The masks are also the geometry of the coarser levels: a bit is a cell of mip 0, 2 or 4, and a block of 2 x 2 x 2
// bits one of mip 1, 3 or 5. The block around bit b is `BLOCK_BITS << (b & BLOCK_CORNER)`, within one word.

export const LEAF_SHIFT = 2;
export const BRICK_SHIFT = 4;
export const SECTOR_SHIFT = 6;
export const BRICK_SIDE = 16;
export const BLOCK_BITS = 0x00330033;
export const BLOCK_CORNER = 0x2a;

/** The table has sector (x, y, z) at index `z + 4 * (x + y * max(vsid / 64, 1))`. An empty one is all zero. */
export const SECTOR_WORDS = 4;
/** The mask of bricks that hold a solid voxel. */
export const SECTOR_BRICKS = 0;
/** The brick of rank r is at `SECTOR_CHILDREN + r * SECTOR_STRIDE`. */
export const SECTOR_CHILDREN = 2;
/** BRICK_WORDS, or 0 where the bricks are all alike and one stands for them. */
export const SECTOR_STRIDE = 3;

export const BRICK_WORDS = 8;
/** The mask of leaves that hold a solid voxel. */
export const BRICK_LEAVES = 0;
/** The mask of those that hold air too. The others are solid throughout, and store no mask. */
export const BRICK_MIXED = 2;
/**
 * Points to these parts, one after the other. A solid brick of one colour, or of none, has none of them.
 *
 *   solid      a mask of voxels for each mixed leaf, by its rank in BRICK_MIXED
 *   textured   with PAINT_SOME: the mask of painted leaves, then a mask of textured voxels for each of those
 *   starts     with a width above 0: a u16 for each painted leaf, the number of textured voxels in the leaves before
 *   palette    with a width of 1 to 8: colour words, last entry first, so entry i is the word at `fields - 1 - i`
 *   fields     `width` bits for each textured voxel, by leaf and then by bit, packed from the low end of each word
 */
export const BRICK_DATA = 4;
/** `fields << FORMAT_FIELDS_SHIFT | starts << FORMAT_STARTS_SHIFT | paint | width`. Places count words from the data. */
export const BRICK_FORMAT = 5;
/** The mean of some of its colours, for coarse levels. At a width of 0, the colour of every textured voxel. */
export const BRICK_COLOR = 6;
/** The words of its data, and in the high half the words that the data may grow to where it lies. */
export const BRICK_SIZE = 7;

export const FORMAT_WIDTH_MASK = 63;
/** Up to here a field is an index into the palette. */
export const MAX_PALETTE_WIDTH = 8;
/** A field is 0xRRGGBB, and the brightness is that of BRICK_COLOR. */
export const RGB_WIDTH = 24;
/** A field is the colour word. */
export const WORD_WIDTH = 32;

/** Which solid voxels are textured. The others borrow, as in a dense chunk. A painted leaf has a textured voxel. */
export const FORMAT_PAINT_MASK = 192;
export const PAINT_NONE = 0;
/** All: the painted leaves are BRICK_LEAVES, and a leaf's textured mask is its solid one. */
export const PAINT_ALL = 64;
export const PAINT_SOME = 128;

export const FORMAT_STARTS_SHIFT = 8;
export const FORMAT_STARTS_MASK = 4095;
export const FORMAT_FIELDS_SHIFT = 20;
