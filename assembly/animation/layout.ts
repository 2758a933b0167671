// The image of a rig, and the job that a call hands over with it. Plain constants, so that TypeScript and AssemblyScript
// both import this file. Fields are byte offsets into their record. References are byte offsets into the image.
//
// Four characters are posed at once, one in each lane. So each number of a pose or a world matrix takes a vector.

export const LANES = 4;
export const VECTOR_BYTES = 16;

export const HEADER_CLIPS = 0;
/** The number of a clip without channels, which follows the caller's. */
export const HEADER_REST_CLIP = 4;
/** The sheet of translations, rotations and scales. */
export const HEADER_SHEET = 8;
export const HEADER_STEPS = 12;
/** The steps before this one are of nodes that no clip moves and that are no joints. */
export const HEADER_MOVING_STEPS = 16;
export const HEADER_STEPS_END = 20;
/** The parent of the roots, which between calls is the identity, and then the world matrix of each step. */
export const HEADER_WORLDS = 24;
export const HEADER_JOINT_COUNT = 28;
/** For each step, the axes of its parent in the rest pose, a vector each. */
export const HEADER_REST_AXES = 32;
export const HEADER_BYTES = 36;
export const AXES_BYTES = 48;

export const CLIP_DURATION = 0;
export const CLIP_FLAGS = 4;
export const CLIP_BYTES = 8;
export const IS_ADDITIVE = 1;
// One of these two is the job's JOB_LOOP_FLAG.
export const LOOPS_IF_CROWD_DOES = 2;
export const LOOPS_IF_CROWD_DOES_NOT = 4;

// A sheet holds the keys of the nodes' transforms, or those of their morph weights. It has two poses, one after the
// other: the result so far, and the clip that is being blended in.
export const SHEET_SECTIONS = 0;
export const SHEET_SECTIONS_END = 4;
/** For each clip, a reference to its first entry, and then one to the end of all entries. */
export const SHEET_ENTRIES = 8;
export const SHEET_POSE = 12;
export const SHEET_POSE_BYTES = 16;
export const SHEET_BYTES = 20;

// A section is a range of the pose whose pieces are of one kind, and which a clip stores whole or not at all. A band is
// a run of sections whose channels are cut at the same times, so that one search serves them all.
export const SECTION_KIND = 0;
export const SECTION_STARTS_BAND = 4;
export const SECTION_POSE = 8;
/** The pieces of the rest pose. */
export const SECTION_REST = 12;
export const SECTION_BYTES = 16;

// A piece gives four numbers. With s as the fraction of its row that has passed, and u = s - 0.5:
//
//   line     a, b            a + b s
//   cubic    a, b, c, d      a + b s + c s^2 + d s^3
//   arc      m, v            m cos(u |v|) + v sin(u |v|) / |v|: the quaternion half way, and its velocity there
//   spline   an arc, a cubic   the cubic, normalised, or the arc where the cubic is zero
export const KIND_LINES = 0;
export const KIND_CUBICS = 1;
/** This kind and the next are rotations. */
export const KIND_ARCS = 2;
export const KIND_SPLINES = 3;
export const LINE_BYTES = 32;
export const CUBIC_BYTES = 64;
export const ARC_BYTES = 32;
export const SPLINE_BYTES = 96;

// A clip has an entry for each section that it changes, in their order, and a last one for NO_SECTION.
export const ENTRY_SECTION = 0;
/** The section's pieces in the first row. */
export const ENTRY_PIECES = 4;
/** From one row to the next, or 0 where the clip holds the section still. */
export const ENTRY_ROW_BYTES = 8;
/** The same in all entries of a band. */
export const ENTRY_TIMELINE = 12;
export const ENTRY_BYTES = 16;
export const NO_SECTION = 0x7fffffff;

// A timeline has one more row than times. The count of times that are not after a moment is the number of its row.
export const TIMELINE_COUNT = 0;
/** Minus infinity comes before them. */
export const TIMELINE_TIMES = 8;
/** The search ends by comparing this many times at once, so as many infinities follow the last. */
export const SEARCH_WIDTH = 16;

// A span is a part of a section that a layer takes one share of. Lists of them end with NO_SECTION.
export const SPAN_SECTION = 0;
export const SPAN_START = 4;
export const SPAN_END = 8;
export const SPAN_SHARE = 12;
/** Only in lists with a span for each property. */
export const SPAN_NODE = 16;
export const SPAN_BYTES = 20;

// A step finds one world matrix from its parent's, which an earlier step wrote.
/** References into the first pose of the sheet, or to values outside it that no clip changes. */
export const STEP_TRANSLATION = 0;
export const STEP_ROTATION = 4;
export const STEP_SCALE = 8;
export const STEP_PARENT = 12;
export const STEP_WORLD = 16;
/** The offset of the joint's matrix among those of a character, NO_JOINT or FIXED_MATRIX. */
export const STEP_JOINT = 20;
export const STEP_NODE = 24;
/** The joint's inverse bind matrix: four columns of three vectors, each with one number in all its lanes. */
export const STEP_MATRIX = 32;
export const STEP_BYTES = 224;
export const NO_JOINT = -1;
/** The step is no joint, and its own world matrix is multiplied by its STEP_MATRIX. */
export const FIXED_MATRIX = -2;

/** Three rows of four vectors. */
export const WORLD_BYTES = 192;
export const MATRIX_BYTES = 64;
export const QUATERNION_BYTES = 16;
/** A translation and a quaternion. */
export const MOTION_BYTES = 28;

// A job says what a crowd plays. Its arrays are given by address, or on the GPU by their offset in its buffer.
export const JOB_SHEET = 0;
/** For morph weights, a table with a reference into the pose for each. For root motion, the node's step. */
export const JOB_TARGET = 4;
export const JOB_LOOP_FLAG = 8;
/** 0 without placements. */
export const JOB_PLACEMENTS = 12;
export const JOB_SECONDS = 16;
// Offsets from the job: the layers end where the turns start.
export const JOB_TURNS = 20;
export const JOB_END = 24;
/** The first layer is the crowd's own clips, which has no weights. */
export const JOB_LAYERS = 28;

export const LAYER_CLIPS = 0;
export const LAYER_TIMES = 4;
export const LAYER_WEIGHTS = 8;
/** The layer's spans. The GPU has the mask itself here, or 0. */
export const LAYER_SPANS = 12;
export const LAYER_BYTES = 16;

/** A step's STEP_ROTATION, or 0 for a node that moves no joint. */
export const TURN_TARGET = 0;
export const TURN_ROTATIONS = 4;
export const TURN_BYTES = 8;

export const MAX_LAYERS = 16;
export const MAX_TURNS = 64;
