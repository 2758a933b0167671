// One quaternion to a vector, as x, y, z, w: for kernels that combine what they have sampled.
import { addProduct } from './lanes';
import { CHORD_BLEND_DOT, TAN_D1, TAN_D2, TAN_N1, TAN_N2 } from './layout';

/** What the x, y and z of the left factor do to the signs of the right one, once that is shuffled. */
const PRODUCT_SIGNS = memory.data<f32>([1, -1, 1, -1, 1, 1, -1, -1, -1, 1, 1, -1]);

/** The rotation `b` followed by `a`. */
// @inline
export function multiplyQuaternions(a: v128, b: v128): v128 {
  const forX = f32x4.mul(v128.shuffle<u32>(b, b, 3, 2, 1, 0), v128.load(PRODUCT_SIGNS));
  const forY = f32x4.mul(v128.shuffle<u32>(b, b, 2, 3, 0, 1), v128.load(PRODUCT_SIGNS, 16));
  const forZ = f32x4.mul(v128.shuffle<u32>(b, b, 1, 0, 3, 2), v128.load(PRODUCT_SIGNS, 32));
  const byW = f32x4.mul(v128.shuffle<u32>(a, a, 3, 3, 3, 3), b);
  const byY = f32x4.mul(v128.shuffle<u32>(a, a, 1, 1, 1, 1), forY);
  return f32x4.add(
    addProduct(byW, v128.shuffle<u32>(a, a, 0, 0, 0, 0), forX),
    addProduct(byY, v128.shuffle<u32>(a, a, 2, 2, 2, 2), forZ),
  );
}

// @inline
function dot(a: v128, b: v128): f32 {
  const products = f32x4.mul(a, b);
  const pairs = f32x4.add(products, v128.shuffle<u32>(products, products, 2, 3, 0, 1));
  return f32x4.extract_lane(pairs, 0) + f32x4.extract_lane(pairs, 1);
}

/** The series of atan(t), good to 2e-8 up to t = tan(pi / 8). */
// @inline
function smallArcTangent(t: f32): f32 {
  const z = t * t;
  const tail: f32 = 1.0 / 9 + z * (-1.0 / 11 + z * (1.0 / 13 - z * (1.0 / 15)));
  return t + t * z * (-1.0 / 3 + z * (1.0 / 5 + z * (-1.0 / 7 + z * tail)));
}

/** Unity's unclamped blend of two unit quaternions, the short way round, for any `s` that an easing gives. */
export function slerp(a: v128, b: v128, s: f32): v128 {
  const signedDot = dot(a, b);
  const near = signedDot < 0 ? f32x4.neg(b) : b;
  const cosine = abs<f32>(signedDot);
  // The result is (a + near) + (near - a) * stretch, normalised. The chord takes the stretch as it comes.
  let stretch: f32 = 2 * s - 1;
  if (cosine < f32(CHORD_BLEND_DOT)) {
    const halfCosine = sqrt<f32>(0.5 + 0.5 * cosine);
    const halfSine = sqrt<f32>(0.5 - 0.5 * cosine);
    const x = stretch * 2 * smallArcTangent(halfSine / (1 + halfCosine));
    const z = x * x;
    const numerator = x * (1 + z * (f32(TAN_N1) + z * f32(TAN_N2)));
    const denominator: f32 = 1 + z * (f32(TAN_D1) + z * f32(TAN_D2));
    stretch = (numerator * halfCosine) / (denominator * halfSine);
  }
  const blended = addProduct(f32x4.add(a, near), f32x4.sub(near, a), f32x4.splat(stretch));
  return f32x4.div(blended, f32x4.splat(sqrt<f32>(dot(blended, blended))));
}
