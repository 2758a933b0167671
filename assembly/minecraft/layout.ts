// Where one section passes through the staging window. Plain constants, so that TypeScript and AssemblyScript both
// import this file.
//
// A section is 16 x 16 x 16 blocks, in the order x + 16 z + 256 y. Its values fill big-endian longs from the low end,
// and none spans two longs. Up to MAX_PALETTE_WIDTH bits a value is an index into the palette, and above that a state.
import { WINDOW_START } from '../core/layout.js';

export const SECTION_BLOCKS = 4096;
export const MIN_WIDTH = 4;
export const MAX_PALETTE_WIDTH = 8;
export const MAX_WIDTH = 16;

/** The last long may have values past the section's end, and kernels store whole vectors. */
const SPARE_BYTES = 64;

/** A u16 for each entry. */
export const PALETTE = WINDOW_START;
export const LONGS = PALETTE + (2 << MAX_PALETTE_WIDTH);
/** A byte for each block. */
export const INDICES = LONGS + 2 * SECTION_BLOCKS;
/** A u16 for each block. */
export const STATES = INDICES + SECTION_BLOCKS + SPARE_BYTES;
