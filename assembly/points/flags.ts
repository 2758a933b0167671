// Finishes the samples of splines and HSV blends. Each flag gathers its samples without a branch.

import { addProduct } from '../core/lanes';
import { ARCS, FRACTIONS, MODES, ONE, PENDING, PIECES } from './block';
import { MIN_SPLINE_SQUARE, MODE_HSV, MODE_ROTATION, MODE_SPLINE, PIECE_BASE, PIECE_DELTA, SLOT_BYTES } from './layout';

/** Lists in PENDING the samples whose mode has all of `flags`, and returns the end of the list. */
function gather(flags: u32, end: usize): usize {
  let pendingEnd: usize = 0;
  for (let at: usize = 0; at < end; at += 4) {
    store<u32>(pendingEnd, at, PENDING);
    pendingEnd += usize((load<u32>(at, MODES) & flags) === flags) * 4;
  }
  return pendingEnd;
}

export function finishSplines(out: usize, end: usize): void {
  const pendingEnd = gather(MODE_SPLINE, end);
  for (let next: usize = 0; next < pendingEnd; next += 4) {
    const at: usize = load<u32>(next, PENDING);
    const piece: usize = load<u32>(at, PIECES);
    const terms = piece + i32(load<f32>(at, ARCS)) * SLOT_BYTES;
    const s = v128.load32_splat(at, FRACTIONS);
    const curvature = addProduct(v128.load(terms, PIECE_BASE), s, v128.load(terms, PIECE_DELTA));
    const slope = addProduct(v128.load(piece, PIECE_DELTA), s, curvature);
    v128.store(out + at * 4, addProduct(v128.load(piece, PIECE_BASE), s, slope));
  }
}

/** The sum of the squares of all lanes, in every lane. */
// @inline
function squaredLength(vector: v128): v128 {
  const squares = f32x4.mul(vector, vector);
  const pairs = f32x4.add(squares, v128.shuffle<u32>(squares, squares, 1, 0, 3, 2));
  return f32x4.add(pairs, v128.shuffle<u32>(pairs, pairs, 2, 3, 0, 1));
}

/** A cubic from q to -q passes through zero, which is no rotation. The key before it stands in there. */
export function normaliseSplines(out: usize, end: usize): void {
  const pendingEnd = gather(MODE_SPLINE | MODE_ROTATION, end);
  for (let next: usize = 0; next < pendingEnd; next += 4) {
    const at: usize = load<u32>(next, PENDING);
    let value = v128.load(out + at * 4);
    let square = squaredLength(value);
    if (f32x4.extract_lane(square, 0) < f32(MIN_SPLINE_SQUARE)) {
      value = v128.load(load<u32>(at, PIECES), PIECE_BASE);
      square = squaredLength(value);
    }
    v128.store(out + at * 4, f32x4.div(value, f32x4.sqrt(square)));
  }
}

/** The hue, in sixths of a turn, at which red, green and blue are lowest. */
const OPPOSITE_HUES = memory.data<f32>([3, 5, 1, 0]);
const SIX = memory.data<f32>([6]);
const TWO = memory.data<f32>([2]);

/** Converts the blended hue, saturation and value in `out` to red, green and blue. */
export function finishHsv(out: usize, end: usize): void {
  const pendingEnd = gather(MODE_HSV, end);
  const zero = f32x4.splat(0);
  const one = v128.load32_splat(ONE);
  const two = v128.load32_splat(TWO);
  const six = v128.load32_splat(SIX);
  const oppositeHues = v128.load(OPPOSITE_HUES);
  for (let next: usize = 0; next < pendingEnd; next += 4) {
    const colour = out + load<u32>(next, PENDING) * 4;
    const hue = load<f32>(colour);
    const saturation = load<f32>(colour, 4);
    const alpha = load<f32>(colour, 12);
    // A channel is at its lowest within one sixth of its opposite hue, and at its highest from two sixths on.
    const gap = f32x4.abs(f32x4.sub(f32x4.splat(hue), oppositeHues));
    const distance = f32x4.pmin(gap, f32x4.abs(f32x4.sub(six, gap)));
    const dip = f32x4.pmin(f32x4.pmax(f32x4.sub(two, distance), zero), one);
    const rgb = f32x4.mul(v128.load32_splat(colour, 8), f32x4.sub(one, f32x4.mul(f32x4.splat(saturation), dip)));
    // An easing that overshoots can carry the hue past the sectors that Unity knows.
    const isBlack = (hue < -1 || hue >= 7) && saturation !== 0;
    v128.store(colour, f32x4.replace_lane(isBlack ? zero : rgb, 3, alpha));
  }
}
