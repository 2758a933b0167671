// Samples are worked through in blocks, by short passes that hand on their results in the arrays below.
// Each array has four bytes per sample, so one byte position `at` serves them all, and ids and times too.

export const BLOCK_SAMPLES = 256;
export const BLOCK_BYTES = 4 * BLOCK_SAMPLES;
/** Room to pad the last group of four. */
const ARRAY_BYTES = BLOCK_BYTES + 16;

/** The address of each sample's piece. */
export const PIECES = memory.data(ARRAY_BYTES, 16);
/** The way through the piece from 0 to 1, eased in place. */
export const FRACTIONS = memory.data(ARRAY_BYTES, 16);
export const MODES = memory.data(ARRAY_BYTES, 16);
export const ARCS = memory.data(ARRAY_BYTES, 16);
export const BASE_WEIGHTS = memory.data(ARRAY_BYTES, 16);
export const DELTA_WEIGHTS = memory.data(ARRAY_BYTES, 16);
/** Positions of the samples that need another step. */
export const PENDING = memory.data(ARRAY_BYTES, 16);

// Constants come from memory, since V8 would build a literal vector anew in every turn of a loop.
export const HALF = memory.data<f32>([0.5]);
export const ONE = memory.data<f32>([1]);
