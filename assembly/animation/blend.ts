// Blends a layer's other pose into its first, each lane by its own weight. A weight of 0 changes no value.
import { addProduct } from '../core/lanes';
import { add, mul, ONES, QUAD_BYTES, sub } from '../core/vectors';
import { squaredAngle, wideSincOfRoot } from './series';

const BLOCK_ROTATIONS = 32;
const BLOCK_BYTES: usize = BLOCK_ROTATIONS * QUAD_BYTES;
const ANGLES = memory.data(BLOCK_ROTATIONS * 16, 16);
const SIGN = memory.data<u32>([0x80000000]);

// @inline
function mixQuad(to: usize, from: usize, own: v128, other: v128): void {
  v128.store(to, addProduct(mul(v128.load(to), own), v128.load(from), other));
  v128.store(to, addProduct(mul(v128.load(to, 16), own), v128.load(from, 16), other), 16);
  v128.store(to, addProduct(mul(v128.load(to, 32), own), v128.load(from, 32), other), 32);
  v128.store(to, addProduct(mul(v128.load(to, 48), own), v128.load(from, 48), other), 48);
}

export function blendNumbers(pose: usize, otherPose: usize, bytes: usize, weightsAddress: usize): void {
  const weights = v128.load(weightsAddress);
  const rest = sub(v128.load(ONES), weights);
  for (let at: usize = 0; at < bytes; at += QUAD_BYTES) mixQuad(pose + at, otherPose + at, rest, weights);
}

/** Fills ANGLES: each squared angle, with the sign of its cosine. */
function findAngles(pose: usize, otherPose: usize, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += QUAD_BYTES) {
    const to = pose + at;
    const from = otherPose + at;
    const cosine = add(
      add(mul(v128.load(to), v128.load(from)), mul(v128.load(to, 16), v128.load(from, 16))),
      add(mul(v128.load(to, 32), v128.load(from, 32)), mul(v128.load(to, 48), v128.load(from, 48))),
    );
    const signs = v128.load32_splat(SIGN);
    const square = squaredAngle(sub(v128.load(ONES), v128.andnot(cosine, signs)));
    v128.store(at >> 2, v128.bitselect(cosine, square, signs), ANGLES);
  }
}

/** sin(w a) / sin(a) is w sinc(w a) / sinc(a), which stays sound as the angle a vanishes. */
function turnByAngles(pose: usize, otherPose: usize, bytes: usize, weightsAddress: usize): void {
  const weights = v128.load(weightsAddress);
  const rest = sub(v128.load(ONES), weights);
  for (let at: usize = 0; at < bytes; at += QUAD_BYTES) {
    const signed = v128.load(at >> 2, ANGLES);
    const signs = v128.load32_splat(SIGN);
    const square = v128.andnot(signed, signs);
    const sinc = wideSincOfRoot(square);
    const own = f32x4.div(mul(rest, wideSincOfRoot(mul(square, mul(rest, rest)))), sinc);
    const other = f32x4.div(mul(weights, wideSincOfRoot(mul(square, mul(weights, weights)))), sinc);
    mixQuad(pose + at, otherPose + at, own, v128.xor(other, v128.and(signed, signs)));
  }
}

/** A slerp the short way. In one loop, each turn would be too long a chain for the next to overlap it. */
export function blendRotations(pose: usize, otherPose: usize, bytes: usize, weightsAddress: usize): void {
  for (let at: usize = 0; at < bytes; at += BLOCK_BYTES) {
    const inBlock = min(BLOCK_BYTES, bytes - at);
    findAngles(pose + at, otherPose + at, inBlock);
    turnByAngles(pose + at, otherPose + at, inBlock, weightsAddress);
  }
}
