import wasm from '../../../build/animation.wasm';
import { defineKernel } from '../../core/kernel.js';

interface Exports {
  hasBadClip(clips: number, count: number, clipCount: number): number;
  hasNonFinite(floats: number, count: number): number;
  loopTimes(rig: number, clips: number, times: number, out: number, count: number): void;
  setCrowd(clips: number, times: number, loop: number): void;
  setBlend(clips: number, times: number, weights: number): void;
  poseCrowd(rig: number, layer: number, start: number, count: number, out: number, stride: number): void;
  morphCrowd(rig: number, layer: number, start: number, count: number, out: number, stride: number): void;
}

export const kernel = /* @__PURE__ */ defineKernel<Exports>('animation', wasm);
