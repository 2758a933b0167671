// The polynomials of a slerp. None takes the angle itself, so a tiny one needs no root and no special case.
import { addProduct } from '../core/lanes';
import { mul, ONES, sub } from '../core/vectors';

// Fitted at Chebyshev nodes, lowest power first, after the constant term.
const COS = memory.data<f32>([-0.49999982, 0.0416614106, -0.0013661167]);
const SINC = memory.data<f32>([-0.166666647, 0.00833274827, -0.000195878909]);
/** A row for each power of the gap from 1 to 7, as a cubic in the square of the weight. Small gaps are fitted best. */
// biome-ignore format: one power a line
const SHARE = memory.data<f32>([
  0.333343041, -0.000005408, 0.0000011088, -0.0000001106,
  0.132983961, -0.033138911, -0.0000397819, 0.0000039503,
  0.0608288405, -0.0226835493, 0.0020055161, -0.0000412981,
  0.0086129102, -0.0014441262, -0.0006175887, 0.0001419879,
  0.0492780328, -0.0262516304, 0.005016558, -0.0004554498,
  -0.036975527, 0.0207457055, -0.0042893365, 0.0004259061,
  0.0227237844, -0.0123889011, 0.0024468238, -0.0002282272,
]);
const SHARE_POWERS: usize = 7;
/** A vector for each power of the gap, from 0 on. */
export const SHARE_TERMS_BYTES = 16 * 8;

/** The three terms at `terms`, in x. */
// @inline
function quadratic(terms: usize, x: v128): v128 {
  const inner = addProduct(v128.load32_splat(terms + 4), x, v128.load32_splat(terms + 8));
  return addProduct(v128.load32_splat(terms), x, inner);
}

/** cos(x), within 2e-7 up to pi / 4. */
// @inline
export function cosOfRoot(square: v128): v128 {
  return addProduct(v128.load(ONES), square, quadratic(COS, square));
}

/** sin(x) / x, within 2e-8 up to pi / 4. */
// @inline
export function sincOfRoot(square: v128): v128 {
  return addProduct(v128.load(ONES), square, quadratic(SINC, square));
}

/**
 * A slerp by the weight w over the angle a takes sin(w a) / sin(a) of its end. Up to a right angle that is, within 5e-7,
 * a polynomial in the gap 1 - cos(a). This stores its terms. They are exactly 0 or 1 for weights of 0 or 1.
 */
// @inline
export function storeShareTerms(terms: usize, weights: v128): void {
  const square = mul(weights, weights);
  const bulge = mul(weights, sub(v128.load(ONES), square));
  v128.store(terms, weights);
  for (let power: usize = 0; power < SHARE_POWERS; power++) {
    const row = SHARE + 16 * power;
    v128.store(
      terms + 16 * power,
      mul(bulge, addProduct(v128.load32_splat(row), square, quadratic(row + 4, square))),
      16,
    );
  }
}

// @inline
function linear(terms: usize, x: v128): v128 {
  return addProduct(v128.load(terms), x, v128.load(terms + 16));
}

/** Evaluates what `storeShareTerms` stored, in pairs, which keeps the chain of steps short. */
// @inline
export function slerpShare(terms: usize, gap: v128): v128 {
  const square = mul(gap, gap);
  const low = addProduct(linear(terms, gap), square, linear(terms + 32, gap));
  return addProduct(low, mul(square, square), addProduct(linear(terms + 64, gap), square, linear(terms + 96, gap)));
}
