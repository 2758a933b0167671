// Samples a part of a section for four characters. A piece holds four numbers of one character, and a pose holds one number of
// four characters in each vector, so pieces are transposed on the way:
//
//   row of a   x y z w          x of a b c d
//   row of b   x y z w    ->    y of a b c d
//   row of c   x y z w          z of a b c d
//   row of d   x y z w          w of a b c d
import { addProduct, firstLanes, fourthLanes, secondLanes, thirdLanes } from '../core/lanes';
import { add, mul, ONES, QUAD_BYTES, storeQuad } from '../core/vectors';
import { MIN_SPLINE_SQUARE } from '../points/layout';
import { ARC_BYTES, CUBIC_BYTES, KIND_ARCS, KIND_CUBICS, KIND_LINES, LINE_BYTES, SPLINE_BYTES } from './layout';
import { FRACTIONS, FROM_MIDDLE, PIECES } from './rows';
import { cosOfRoot, sincOfRoot } from './series';

const MIN_SQUARE = memory.data<f32>([f32(MIN_SPLINE_SQUARE)]);
const SPLINES = memory.data(QUAD_BYTES, 16);

/** The address of the piece `at` bytes into a lane's row. */
// @inline
function pieceOf(lane: usize, at: usize): usize {
  return load<usize>(PIECES + lane * 4) + at;
}

// @inline
function fractionOf(lane: usize): v128 {
  return v128.load32_splat(FRACTIONS + lane * 4);
}

// @inline
function line(piece: usize, s: v128): v128 {
  return addProduct(v128.load(piece), v128.load(piece, 16), s);
}

/** The line after the one at `piece`, with offsets that fold into the address. */
// @inline
function nextLine(piece: usize, s: v128): v128 {
  return addProduct(v128.load(piece, 32), v128.load(piece, 48), s);
}

// @inline
function cubic(piece: usize, s: v128): v128 {
  return addProduct(v128.load(piece), addProduct(v128.load(piece, 16), nextLine(piece, s), s), s);
}

function sampleLines(first: usize, end: usize, start: usize): void {
  const a = pieceOf(0, 0);
  const b = pieceOf(1, 0);
  const c = pieceOf(2, 0);
  const d = pieceOf(3, 0);
  const sa = fractionOf(0);
  const sb = fractionOf(1);
  const sc = fractionOf(2);
  const sd = fractionOf(3);
  let to = first;
  let at = start;
  // Two at a time, since the loop's own steps would be a quarter of the work.
  for (; to + QUAD_BYTES < end; to += 2 * QUAD_BYTES, at += 2 * LINE_BYTES) {
    storeQuad(to, line(a + at, sa), line(b + at, sb), line(c + at, sc), line(d + at, sd));
    storeQuad(to + QUAD_BYTES, nextLine(a + at, sa), nextLine(b + at, sb), nextLine(c + at, sc), nextLine(d + at, sd));
  }
  if (to < end) storeQuad(to, line(a + at, sa), line(b + at, sb), line(c + at, sc), line(d + at, sd));
}

// @inline
function storeArcs(to: usize, a: usize, b: usize, c: usize, d: usize, u: v128): void {
  const velocityA = v128.load(a, 16);
  const velocityB = v128.load(b, 16);
  const velocityC = v128.load(c, 16);
  const velocityD = v128.load(d, 16);
  const x = firstLanes(velocityA, velocityB, velocityC, velocityD);
  const y = secondLanes(velocityA, velocityB, velocityC, velocityD);
  const z = thirdLanes(velocityA, velocityB, velocityC, velocityD);
  const w = fourthLanes(velocityA, velocityB, velocityC, velocityD);
  const square = mul(add(add(mul(x, x), mul(y, y)), add(mul(z, z), mul(w, w))), mul(u, u));
  const cos = cosOfRoot(square);
  const along = mul(sincOfRoot(square), u);
  const middleA = v128.load(a);
  const middleB = v128.load(b);
  const middleC = v128.load(c);
  const middleD = v128.load(d);
  v128.store(to, addProduct(mul(x, along), firstLanes(middleA, middleB, middleC, middleD), cos));
  v128.store(to, addProduct(mul(y, along), secondLanes(middleA, middleB, middleC, middleD), cos), 16);
  v128.store(to, addProduct(mul(z, along), thirdLanes(middleA, middleB, middleC, middleD), cos), 32);
  v128.store(to, addProduct(mul(w, along), fourthLanes(middleA, middleB, middleC, middleD), cos), 48);
}

/** The first arc lies `start` bytes into each row, and `stride` bytes lead to the next. */
function sampleArcs(first: usize, end: usize, start: usize, stride: usize): void {
  const a = pieceOf(0, 0);
  const b = pieceOf(1, 0);
  const c = pieceOf(2, 0);
  const d = pieceOf(3, 0);
  for (let to = first, at = start; to < end; to += QUAD_BYTES, at += stride) {
    storeArcs(to, a + at, b + at, c + at, d + at, v128.load(FROM_MIDDLE));
  }
}

// @inline
function storeCubics(to: usize, at: usize): void {
  const a = cubic(pieceOf(0, at), fractionOf(0));
  const b = cubic(pieceOf(1, at), fractionOf(1));
  const c = cubic(pieceOf(2, at), fractionOf(2));
  const d = cubic(pieceOf(3, at), fractionOf(3));
  storeQuad(to, a, b, c, d);
}

/** Replaces the quaternions at `to` by those of SPLINES, normalised, in the lanes where these are not zero. */
// @inline
function takeSplines(to: usize): void {
  const x = v128.load(SPLINES);
  const y = v128.load(SPLINES, 16);
  const z = v128.load(SPLINES, 32);
  const w = v128.load(SPLINES, 48);
  const square = add(add(mul(x, x), mul(y, y)), add(mul(z, z), mul(w, w)));
  const isZero = f32x4.lt(square, v128.load32_splat(MIN_SQUARE));
  const scale = f32x4.div(v128.load(ONES), f32x4.sqrt(square));
  v128.store(to, v128.bitselect(v128.load(to), mul(x, scale), isZero));
  v128.store(to, v128.bitselect(v128.load(to, 16), mul(y, scale), isZero), 16);
  v128.store(to, v128.bitselect(v128.load(to, 32), mul(z, scale), isZero), 32);
  v128.store(to, v128.bitselect(v128.load(to, 48), mul(w, scale), isZero), 48);
}

function sampleCubics(first: usize, end: usize, start: usize): void {
  for (let to = first, at = start; to < end; to += QUAD_BYTES, at += CUBIC_BYTES) storeCubics(to, at);
}

function sampleSplines(first: usize, end: usize, start: usize): void {
  sampleArcs(first, end, start, SPLINE_BYTES);
  for (let to = first, at = start; to < end; to += QUAD_BYTES, at += SPLINE_BYTES) {
    storeCubics(SPLINES, at + ARC_BYTES);
    takeSplines(to);
  }
}

/** Fills the whole quads that cover `start` to `end`, in a section whose first quad is at `section`. All are addresses. */
// @inline
export function sampleRange(kind: i32, section: usize, start: usize, end: usize): void {
  const skipped = (start - section) / QUAD_BYTES;
  const first = section + skipped * QUAD_BYTES;
  if (kind === KIND_LINES) sampleLines(first, end, skipped * LINE_BYTES);
  else if (kind === KIND_ARCS) sampleArcs(first, end, skipped * ARC_BYTES, ARC_BYTES);
  else if (kind === KIND_CUBICS) sampleCubics(first, end, skipped * CUBIC_BYTES);
  else sampleSplines(first, end, skipped * SPLINE_BYTES);
}
