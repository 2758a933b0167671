// The sine and the arc cosine, four at a time.
import { add, mul, ONES, sub } from '../core/vectors';

/** acos(x) = sqrt(1 - x) times this polynomial, highest power first (Abramowitz and Stegun 4.4.46). */
const ACOS_TERMS = memory.data<f32>([
  -0.0012624911, 0.0066700901, -0.0170881256, 0.030891881, -0.0501743046, 0.0889789874, -0.2145988016, 1.570796305,
]);
/** sin(x) / x by powers of x squared: the Taylor series, good to the 2.2 radians that an overshooting easing reaches. */
const SINE_TERMS = memory.data<f32>([
  -7.6471637e-13, 1.6059044e-10, -2.5052108e-8, 2.7557319e-6, -1.984127e-4, 8.3333333e-3, -1.6666667e-1, 1,
]);

// @inline
function polynomial(terms: usize, x: v128): v128 {
  const square = mul(x, x);
  const high = add(mul(pair(terms, x), square), pair(terms + 8, x));
  const low = add(mul(pair(terms + 16, x), square), pair(terms + 24, x));
  return add(mul(high, mul(square, square)), low);
}

// @inline
function pair(terms: usize, x: v128): v128 {
  return add(mul(v128.load32_splat(terms), x), v128.load32_splat(terms, 4));
}

// @inline
export function sine(x: v128): v128 {
  return mul(x, polynomial(SINE_TERMS, mul(x, x)));
}

/** For x from 0 to 1. */
// @inline
export function arcCosine(x: v128): v128 {
  return mul(f32x4.sqrt(sub(v128.load(ONES), x)), polynomial(ACOS_TERMS, x));
}
