// Blends the samples of a previous path into those of the current one, a vector per object.

import { highHalves, highPairs, lowHalves, lowPairs } from '../core/lanes';
import { add, mul, sub } from '../core/vectors';
import { CHORD_BLEND_DOT } from '../points/layout';
import { arcCosine, sine } from './angles';
import { RUN_OBJECTS } from './layout';

const FROM_WEIGHTS = memory.data(RUN_OBJECTS * 4, 16);
const TO_WEIGHTS = memory.data(RUN_OBJECTS * 4, 16);

// @inline
function product(from: usize, to: usize, at: usize): v128 {
  return mul(v128.load(from + at), v128.load(to + at));
}

export function blendValues(from: usize, to: usize, count: u32, weight: f32): void {
  const weights = f32x4.splat(weight);
  for (let at: usize = 0; at < count << 4; at += 16) {
    const start = v128.load(from + at);
    v128.store(to + at, add(start, mul(sub(v128.load(to + at), start), weights)));
  }
}

export function blendRotations(from: usize, to: usize, count: u32, weight: f32): void {
  const toShare = f32x4.splat(weight);
  const fromShare = f32x4.splat(1 - weight);
  const threshold = f32x4.splat(f32(CHORD_BLEND_DOT));
  // Four objects in the lanes. Both of Unity's blends are a weighted sum made unit; only the weights differ.
  for (let at: usize = 0; at < count << 4; at += 64) {
    const a = product(from, to, at);
    const b = product(from, to, at + 16);
    const c = product(from, to, at + 32);
    const d = product(from, to, at + 48);
    const pairsAB = add(lowPairs(a, b), highPairs(a, b));
    const pairsCD = add(lowPairs(c, d), highPairs(c, d));
    const signedDot = add(lowHalves(pairsAB, pairsCD), highHalves(pairsAB, pairsCD));
    const dot = f32x4.abs(signedDot);
    const isArc = f32x4.lt(dot, threshold);
    const angle = arcCosine(dot);
    const fromWeight = v128.bitselect(sine(mul(angle, fromShare)), fromShare, isArc);
    const toWeight = v128.bitselect(sine(mul(angle, toShare)), toShare, isArc);
    const cross = mul(mul(fromWeight, toWeight), add(dot, dot));
    const length = f32x4.sqrt(add(add(mul(fromWeight, fromWeight), mul(toWeight, toWeight)), cross));
    const sign = v128.xor(signedDot, dot);
    v128.store(FROM_WEIGHTS + (at >> 2), f32x4.div(fromWeight, length));
    v128.store(TO_WEIGHTS + (at >> 2), v128.xor(f32x4.div(toWeight, length), sign));
  }
  for (let at: usize = 0; at < count << 4; at += 16) {
    const start = mul(v128.load(from + at), v128.load32_splat(FROM_WEIGHTS + (at >> 2)));
    v128.store(to + at, add(start, mul(v128.load(to + at), v128.load32_splat(TO_WEIGHTS + (at >> 2)))));
  }
}
