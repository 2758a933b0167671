import wasm from '../../build/lpvec3.wasm';
import { defineKernel } from '../core/kernel.js';
import { WINDOW_BYTES } from '../core/staging.js';

interface Exports {
  decode(at: number, end: number, out: number, count: number, floatBytes: number, stride: number): number;
  endOfDecoded(): number;
  encode(input: number, count: number, floatBytes: number, stride: number, strict: boolean, out: number): number;
}

export const kernel = /* @__PURE__ */ defineKernel<Exports>('lpvec3', wasm);

/** Up to this many vectors, plain JavaScript is done before a kernel has its arrays. */
export const FEW_VECTORS = 2;
/** Up to this many, one call that looks for no arena and makes no pieces is about 1.5 times as fast. */
export const SMALL_VECTORS = 48;
/** Vectors per call of a kernel: as many as half the window holds, at four f64 each. */
export const PIECE_VECTORS = WINDOW_BYTES / 64;
