// The image of a rig. Plain constants, so that TypeScript and AssemblyScript both import this file.
// Fields are byte offsets into their record. References are byte offsets into the image.
//
// Four characters are posed at once, one in each lane. So each number of a pose or a world matrix takes a vector.

export const LANES = 4;
export const VECTOR_BYTES = 16;

export const HEADER_DURATIONS = 0;
/** The layer of translations, rotations and scales. */
export const HEADER_LAYER = 4;
export const HEADER_STEPS = 8;
/** The steps before this one are of nodes that never move and are no joints, so a call takes them only once. */
export const HEADER_MOVING_STEPS = 12;
export const HEADER_STEPS_END = 16;
/** The identity, then the world matrix of each step. */
export const HEADER_WORLDS = 20;
export const HEADER_JOINT_COUNT = 24;
export const HEADER_BYTES = 28;

// A layer is all that one call samples: the nodes' transforms, or the morph weights of one node. It has two poses,
// the second for the clip that is blended in:
//
//   | plain numbers, in fours | rotations |
export const LAYER_BANDS = 0;
export const LAYER_BANDS_END = 4;
export const LAYER_POSE = 8;
export const LAYER_OTHER_POSE = 12;
/** Where in a pose the rotations start, and where they end. */
export const LAYER_ROTATIONS = 16;
export const LAYER_ROTATIONS_END = 20;
export const LAYER_BYTES = 24;

// A band is a part of a layer whose channels are cut at the same times, so that one search serves them all.
/** For each clip, a reference to its timeline. */
export const BAND_TIMELINES = 0;
export const BAND_ROW_BYTES = 4;
/** Nonzero if some clip has a CUBICSPLINE channel here. */
export const BAND_IS_CUBIC = 8;
// The ranges of a pose that the band fills.
export const BAND_NUMBERS = 12;
export const BAND_NUMBERS_END = 16;
export const BAND_ROTATIONS = 20;
export const BAND_ROTATIONS_END = 24;
export const BAND_BYTES = 28;

// A timeline has one more row than times. The count of times that are not after a moment is the number of its row.
export const TIMELINE_ROWS = 0;
export const TIMELINE_COUNT = 4;
export const TIMELINE_TIMES = 8;
/** The search ends by comparing this many times at once, so as many infinities follow the last. */
export const SEARCH_WIDTH = 16;

// A row: | f32 start, f32 duration | a piece for every four plain numbers | a piece for every rotation |
// With s as the fraction of the row that has passed, and u = s - 0.5:
//
//   line   a, b         a + b s
//   arc    m, v         m cos(u |v|) + v sin(u |v|) / |v|: the quaternion half way, and its velocity there
//   cubic  a, b, c, d   a + b s + c s^2 + d s^3
//
// In a cubic band, numbers have a cubic. A rotation has an arc and a cubic: it is the cubic, normalised, or the arc where
// the cubic is zero.
export const ROW_DURATION = 4;
export const ROW_PIECES = 16;
export const LINE_BYTES = 32;
export const ARC_BYTES = 32;
export const CUBIC_BYTES = 64;

// A step finds one world matrix from its parent's, which an earlier step wrote.
/** References into the first pose of the layer, or to values outside it that no clip changes. */
export const STEP_TRANSLATION = 0;
export const STEP_ROTATION = 4;
export const STEP_SCALE = 8;
export const STEP_PARENT = 12;
export const STEP_WORLD = 16;
/** The offset of the joint's matrix among those of a character, or NO_JOINT. */
export const STEP_JOINT = 20;
/** Four columns of three vectors, each with one number in all its lanes. */
export const STEP_INVERSE_BIND = 32;
export const STEP_BYTES = 224;
export const NO_JOINT = -1;

/** Three rows of four vectors. */
export const WORLD_BYTES = 192;
export const MATRIX_BYTES = 64;
