// Turns eased fractions into values: weights four samples at a time, then one vector per sample.

import { addProduct } from '../core/lanes';
import { ARCS, BASE_WEIGHTS, DELTA_WEIGHTS, FRACTIONS, HALF, MODES, ONE, PIECES } from './block';
import {
  MODE_LAST_LANE_MASK,
  MODE_LAST_LANE_SHIFT,
  PIECE_BASE,
  PIECE_DELTA,
  TAN_D1,
  TAN_D2,
  TAN_N1,
  TAN_N2,
} from './layout';

const TAN_TERMS = memory.data<f32>([f32(TAN_N1), f32(TAN_N2), f32(TAN_D1), f32(TAN_D2)]);

/** Fills both weights. Lanes without an arc get exactly 1 and their fraction. */
export function weighRotations(end: usize): void {
  const zero = f32x4.splat(0);
  const half = v128.load32_splat(HALF);
  const one = v128.load32_splat(ONE);
  const n1 = v128.load32_splat(TAN_TERMS, 0);
  const n2 = v128.load32_splat(TAN_TERMS, 4);
  const d1 = v128.load32_splat(TAN_TERMS, 8);
  const d2 = v128.load32_splat(TAN_TERMS, 12);
  for (let at: usize = 0; at < end; at += 16) {
    const fraction = v128.load(at, FRACTIONS);
    const arc = v128.load(at, ARCS);
    const x = f32x4.mul(f32x4.sub(fraction, half), arc);
    // With no square, the quotient is x itself: the blend along the chord.
    const square = v128.and(f32x4.mul(x, x), f32x4.lt(zero, arc));
    const sine = f32x4.mul(x, addProduct(one, square, addProduct(n1, square, n2)));
    const cosine = addProduct(one, square, addProduct(d1, square, d2));
    const scale = f32x4.div(one, f32x4.sqrt(addProduct(f32x4.mul(sine, sine), cosine, cosine)));
    v128.store(at, f32x4.mul(cosine, scale), BASE_WEIGHTS);
    v128.store(at, addProduct(v128.and(fraction, f32x4.eq(arc, zero)), sine, scale), DELTA_WEIGHTS);
  }
}

export function blendByWeights(out: usize, end: usize): void {
  for (let at: usize = 0; at < end; at += 4) {
    const piece: usize = load<u32>(at, PIECES);
    const base = f32x4.mul(v128.load(piece, PIECE_BASE), v128.load32_splat(at, BASE_WEIGHTS));
    v128.store(out + at * 4, addProduct(base, v128.load(piece, PIECE_DELTA), v128.load32_splat(at, DELTA_WEIGHTS)));
  }
}

export function blendByFractions(out: usize, end: usize): void {
  for (let at: usize = 0; at < end; at += 4) {
    const piece: usize = load<u32>(at, PIECES);
    const fraction = v128.load32_splat(at, FRACTIONS);
    v128.store(out + at * 4, addProduct(v128.load(piece, PIECE_BASE), v128.load(piece, PIECE_DELTA), fraction));
  }
}

/** A NaN time has found its curve's first piece, a constant. The lanes that the curve uses become NaN. */
export function markNanTimes(times: usize, out: usize, end: usize): void {
  for (let at: usize = 0; at < end; at += 4) {
    if (!isNaN(load<f32>(times + at))) continue;
    const lastLane: usize = (load<u32>(at, MODES) & MODE_LAST_LANE_MASK) >> MODE_LAST_LANE_SHIFT;
    for (let lane: usize = 0; lane <= lastLane; lane++) store<f32>(out + (at + lane) * 4, NaN);
  }
}
