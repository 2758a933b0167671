// The layout of a compiled set of curves. Offsets count from its start, which must lie on a 16-byte boundary.
//
//   | header | slots: pieces, spline terms and inner nodes | one root node per curve | easing rows |
//
// A curve is cut into pieces, each of which covers the times above the bound of the one before, up to its own.
// Held ends, steps, repeated times and unsorted keys are all settled by that cut, so the kernel knows none of them.

export const HEADER_ROOTS = 0;
export const HEADER_ROWS = 4;
/** Nonzero if some curve has more pieces than one node can tell apart. */
export const HEADER_HAS_INNER_NODES = 8;
export const HEADER_BYTES = 16;

/** Pieces and nodes have one size, so one multiplication finds a child of either sort. */
export const SLOT_BYTES = 48;

// A node: | u32 offset of the first child | f32 bounds of all children but the last, padded with infinity |
export const NODE_BOUNDS = 4;
export const NODE_CHILDREN = 12;
/** Added to the offset of the first child where the children are nodes. */
export const INNER_NODE_TAG = 1;

// A piece: | f32 start, f32 duration, u32 mode, f32 arc | f32x4 base | f32x4 delta |
// With the eased fraction s, its value is base + s * delta. A constant has an infinite duration and no delta.
//
//   rotation  base is the quaternion half way, and delta the unit quaternion at right angles to it along the path.
//             The value is base + delta * tan(x), normalised, with x = (s - 0.5) * arc. A negative arc blends along
//             the chord instead, with x in place of tan(x).
//   HSV       base and delta are hue (in sixths of a turn), saturation, value and alpha.
//   spline    the slot `arc` places further on holds the terms of s^2 and s^3, as its base and delta.
//             A spline that is also a rotation has no arc: its value is only normalised.
export const PIECE_DURATION = 4;
export const PIECE_MODE = 8;
export const PIECE_ARC = 12;
export const PIECE_BASE = 16;
export const PIECE_DELTA = 32;

// An easing is a run of rows: a cubic for each of its equal cells of 0..1, then one for 1 itself.
export const ROW_BYTES = 16;

// The fields of a piece's mode. Linear easing has row 0.
export const MODE_CELLS_MASK = 0x1ff;
/** For Circ, 1 + 2 * centre. Its rows hold the signed square of the distance from that centre. */
export const MODE_CIRC_SHIFT = 9;
export const MODE_CIRC_MASK = 0x600;
export const MODE_SPLINE = 0x800;
export const MODE_HSV = 0x1000;
export const MODE_ROTATION = 0x2000;
/** On constants, the last of the four lanes that the curve uses. */
export const MODE_LAST_LANE_SHIFT = 14;
export const MODE_LAST_LANE_MASK = 0xc000;
export const MODE_ROW_SHIFT = 16;

/** A rotation spline whose squared length is below this has nothing but rounding left to give it a direction. */
export const MIN_SPLINE_SQUARE = 1e-13;

/** From this dot product on, Unity blends two rotations along the chord and normalises. */
export const CHORD_BLEND_DOT = 0.95;

// tan(x) = x (1 + N1 x^2 + N2 x^4) / (1 + D1 x^2 + D2 x^4), fitted for an error in the angle below 1e-8 up to
// |x| = 1.4. The widest arc with the furthest overshoot reaches 1.39.
export const TAN_N1 = -0.11190027442;
export const TAN_N2 = 0.0011135062235;
export const TAN_D1 = -0.44523343684;
export const TAN_D2 = 0.016190686787;
