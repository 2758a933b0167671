import { INPUT, MARGIN_BYTES, PIECE_BYTES } from '../../assembly/minecraft-protocol/layout.js';
import wasm from '../../build/minecraft-protocol.wasm';
import { copyIn } from '../core/copies.js';
import type { Heap } from '../core/heap.js';
import { defineKernel } from '../core/kernel.js';

export interface Exports {
  layOutWindows(count: number): void;
  applyKeyStream(count: number): void;
  split(available: number, isCompressed: boolean): number;
  reframe(available: number, from: number, to: number): number;
}

export const kernel = /* @__PURE__ */ defineKernel<Exports>('minecraft-protocol', wasm);

/** Copies as much of `bytes` from `start` on as one call of `split` or `reframe` looks at. */
export function stagePiece(heap: Heap, bytes: Uint8Array, start: number): void {
  copyIn(heap, bytes, start, Math.min(PIECE_BYTES + MARGIN_BYTES, bytes.length - start), INPUT);
}
