// One quaternion to a vector, as x, y, z, w: for kernels that combine what they have sampled.
import { addProduct } from '../core/lanes';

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
