// Blends a range of a sheet's second pose into its first, each lane by its own weight. A weight of 0 changes no value.
// `shares` is the address of the weights, and `isAdditive` that of a vector with all ones in the additive lanes.
import { addProduct } from '../core/lanes';
import { add, mul, ONES, QUAD_BYTES, sub } from '../core/vectors';
import { VECTOR_BYTES } from './layout';
import { multiplyQuads } from './quaternions';
import { SHARE_TERMS_BYTES, slerpShare, storeShareTerms } from './series';

const BLOCK_ROTATIONS = 32;
const BLOCK_BYTES: usize = BLOCK_ROTATIONS * QUAD_BYTES;
const GAPS = memory.data(BLOCK_ROTATIONS * 16, 16);
const OWN_TERMS = memory.data(SHARE_TERMS_BYTES, 16);
const OTHER_TERMS = memory.data(SHARE_TERMS_BYTES, 16);
const PRODUCT = memory.data(QUAD_BYTES, 16);
const SIGN = memory.data<u32>([0x80000000]);

// @inline
function mixQuad(to: usize, from: usize, own: v128, other: v128): void {
  v128.store(to, addProduct(mul(v128.load(to), own), v128.load(from), other));
  v128.store(to, addProduct(mul(v128.load(to, 16), own), v128.load(from, 16), other), 16);
  v128.store(to, addProduct(mul(v128.load(to, 32), own), v128.load(from, 32), other), 32);
  v128.store(to, addProduct(mul(v128.load(to, 48), own), v128.load(from, 48), other), 48);
}

/** A lerp, but additive lanes keep the whole of their own value. */
export function blendNumbers(pose: usize, otherPose: usize, bytes: usize, shares: usize, isAdditive: usize): void {
  const weights = v128.load(shares);
  const rest = sub(v128.load(ONES), v128.andnot(weights, v128.load(isAdditive)));
  let at: usize = 0;
  for (; at + QUAD_BYTES <= bytes; at += QUAD_BYTES) mixQuad(pose + at, otherPose + at, rest, weights);
  for (; at < bytes; at += VECTOR_BYTES) {
    v128.store(pose + at, addProduct(mul(v128.load(pose + at), rest), v128.load(otherPose + at), weights));
  }
}

/** An additive lane turns towards its own rotation times the other, so this puts that product in the other's place. */
function applyDifferences(pose: usize, otherPose: usize, bytes: usize, isAdditive: v128): void {
  if (i32x4.all_true(isAdditive)) {
    for (let at: usize = 0; at < bytes; at += QUAD_BYTES) multiplyQuads(otherPose + at, pose + at, otherPose + at);
    return;
  }
  for (let at: usize = 0; at < bytes; at += QUAD_BYTES) {
    const other = otherPose + at;
    multiplyQuads(PRODUCT, pose + at, other);
    v128.store(other, v128.bitselect(v128.load(PRODUCT), v128.load(other), isAdditive));
    v128.store(other, v128.bitselect(v128.load(PRODUCT, 16), v128.load(other, 16), isAdditive), 16);
    v128.store(other, v128.bitselect(v128.load(PRODUCT, 32), v128.load(other, 32), isAdditive), 32);
    v128.store(other, v128.bitselect(v128.load(PRODUCT, 48), v128.load(other, 48), isAdditive), 48);
  }
}

/** Fills GAPS: 1 less the size of each cosine, with the cosine's sign. */
function findGaps(pose: usize, otherPose: usize, bytes: usize): void {
  const ones = v128.load(ONES);
  const signs = v128.load32_splat(SIGN);
  for (let at: usize = 0; at < bytes; at += QUAD_BYTES) {
    const to = pose + at;
    const from = otherPose + at;
    const cosine = add(
      add(mul(v128.load(to), v128.load(from)), mul(v128.load(to, 16), v128.load(from, 16))),
      add(mul(v128.load(to, 32), v128.load(from, 32)), mul(v128.load(to, 48), v128.load(from, 48))),
    );
    v128.store(at >> 2, v128.bitselect(cosine, sub(ones, v128.andnot(cosine, signs)), signs), GAPS);
  }
}

function turnByGaps(pose: usize, otherPose: usize, bytes: usize): void {
  const signs = v128.load32_splat(SIGN);
  for (let at: usize = 0; at < bytes; at += QUAD_BYTES) {
    const signed = v128.load(at >> 2, GAPS);
    const gap = v128.andnot(signed, signs);
    const other = v128.xor(slerpShare(OTHER_TERMS, gap), v128.and(signed, signs));
    mixQuad(pose + at, otherPose + at, slerpShare(OWN_TERMS, gap), other);
  }
}

/** A slerp the short way. In one loop, each turn would be too long a chain for the next to overlap it. */
export function blendRotations(pose: usize, otherPose: usize, bytes: usize, shares: usize, isAdditive: usize): void {
  if (v128.any_true(v128.load(isAdditive))) applyDifferences(pose, otherPose, bytes, v128.load(isAdditive));
  storeShareTerms(OWN_TERMS, sub(v128.load(ONES), v128.load(shares)));
  storeShareTerms(OTHER_TERMS, v128.load(shares));
  for (let at: usize = 0; at < bytes; at += BLOCK_BYTES) {
    const inBlock = min(BLOCK_BYTES, bytes - at);
    findGaps(pose + at, otherPose + at, inBlock);
    turnByGaps(pose + at, otherPose + at, inBlock);
  }
}
