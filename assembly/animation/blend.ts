// Blends a layer's other pose into its first, each lane by its own weight. A weight of 0 changes no value.
import { addProduct } from '../core/lanes';
import { add, mul, ONES, QUAD_BYTES, sub } from '../core/vectors';
import { squaredAngle, wideSincOfRoot } from './series';

// @inline
function mix(to: usize, from: usize, offset: usize, own: v128, other: v128): void {
  v128.store(to + offset, addProduct(mul(v128.load(to + offset), own), v128.load(from + offset), other));
}

// @inline
function mixQuad(to: usize, from: usize, own: v128, other: v128): void {
  mix(to, from, 0, own, other);
  mix(to, from, 16, own, other);
  mix(to, from, 32, own, other);
  mix(to, from, 48, own, other);
}

export function blendNumbers(pose: usize, otherPose: usize, bytes: usize, weightsAddress: usize): void {
  const weights = v128.load(weightsAddress);
  const rest = sub(v128.load(ONES), weights);
  for (let at: usize = 0; at < bytes; at += QUAD_BYTES) mixQuad(pose + at, otherPose + at, rest, weights);
}

/** A slerp the short way: sin(w a) / sin(a) is w sinc(w a) / sinc(a), which stays sound as the angle a vanishes. */
export function blendRotations(pose: usize, otherPose: usize, bytes: usize, weightsAddress: usize): void {
  const weights = v128.load(weightsAddress);
  const ones = v128.load(ONES);
  const rest = sub(ones, weights);
  const weightsSquared = mul(weights, weights);
  const restSquared = mul(rest, rest);
  for (let at: usize = 0; at < bytes; at += QUAD_BYTES) {
    const to = pose + at;
    const from = otherPose + at;
    const cosine = add(
      add(mul(v128.load(to), v128.load(from)), mul(v128.load(to, 16), v128.load(from, 16))),
      add(mul(v128.load(to, 32), v128.load(from, 32)), mul(v128.load(to, 48), v128.load(from, 48))),
    );
    const shortCosine = f32x4.abs(cosine);
    const square = squaredAngle(sub(ones, shortCosine));
    const sinc = wideSincOfRoot(square);
    const own = f32x4.div(mul(rest, wideSincOfRoot(mul(square, restSquared))), sinc);
    const other = f32x4.div(mul(weights, wideSincOfRoot(mul(square, weightsSquared))), sinc);
    mixQuad(to, from, own, v128.xor(other, v128.xor(cosine, shortCosine)));
  }
}
