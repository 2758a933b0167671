// Matrices of four objects in the lanes, a vector for each entry. Beatmap frames and rigs are built from these.
//
// The rotation of the unit quaternion (x, y, z, w). Products that two entries share are computed once when inlined.
//
//   diagonal(y, z)          skewMinus(x, y, z, w)   skewPlus(x, z, y, w)
//   skewPlus(x, y, z, w)    diagonal(x, z)          skewMinus(y, z, x, w)
//   skewMinus(x, z, y, w)   skewPlus(y, z, x, w)    diagonal(x, y)
import { add, mul, sub } from './vectors';

// @inline
export function twice(a: v128): v128 {
  return add(a, a);
}

/** 1 - 2 (a a + b b). The caller loads `ones`, so that it is loaded once. */
// @inline
export function diagonal(ones: v128, a: v128, b: v128): v128 {
  return sub(ones, add(mul(a, twice(a)), mul(b, twice(b))));
}

/** 2 (a b + w c) */
// @inline
export function skewPlus(a: v128, b: v128, c: v128, w: v128): v128 {
  return add(mul(a, twice(b)), mul(w, twice(c)));
}

/** 2 (a b - w c) */
// @inline
export function skewMinus(a: v128, b: v128, c: v128, w: v128): v128 {
  return sub(mul(a, twice(b)), mul(w, twice(c)));
}

/** The row (a, b, c) times the column (x, y, z). */
// @inline
export function rowByColumn(a: v128, b: v128, c: v128, x: v128, y: v128, z: v128): v128 {
  return add(add(mul(a, x), mul(b, y)), mul(c, z));
}
