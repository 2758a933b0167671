// The polynomials of a slerp. Each takes a square, so that a tiny angle needs no root and no special case.
import { addProduct } from '../core/lanes';
import { mul, ONES } from '../core/vectors';

// Fitted at Chebyshev nodes, lowest power first, after the constant term.
const COS = memory.data<f32>([-0.49999982, 0.0416614106, -0.0013661167]);
const SINC = memory.data<f32>([-0.166666647, 0.00833274827, -0.000195878909]);
const WIDE_SINC = memory.data<f32>([-0.16666666, 0.00833324214, -0.000198227395, 0.00000263475639]);
const ANGLE = memory.data<f32>([1.99999661, 0.333575748, 0.0861466993, 0.0395483215, -0.00860705463, 0.0167348436]);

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

/** sin(x) / x, within 2e-8 up to pi / 2. */
// @inline
function wideSincOfRoot(square: v128): v128 {
  const terms = addProduct(v128.load32_splat(WIDE_SINC), square, quadratic(WIDE_SINC + 4, square));
  return addProduct(v128.load(ONES), square, terms);
}

/** The square of the angle whose cosine is 1 - `gap`, within 6e-6 up to pi / 2. */
// @inline
export function squaredAngle(gap: v128): v128 {
  return mul(gap, addProduct(quadratic(ANGLE, gap), mul(gap, mul(gap, gap)), quadratic(ANGLE + 12, gap)));
}

/** sin(w a) / sin(a), as w sinc(w a) / sinc(a), which stays sound as the angle a vanishes. */
// @inline
export function slerpShare(square: v128, weights: v128): v128 {
  return f32x4.div(mul(weights, wideSincOfRoot(mul(square, mul(weights, weights)))), wideSincOfRoot(square));
}
