import wasm from '../../../build/animation.wasm';
import { defineKernel } from '../../core/kernel.js';

type Fill = (rig: number, job: number, start: number, count: number, out: number, stride: number) => void;
/** Returns the index of the first bad item, or -1. */
type Check = (items: number, count: number, clipCount: number) => number;

export interface Checks {
  findBadClip: Check;
  findNonFinite: Check;
  findBadShare: Check;
  findBadTurn: Check;
  findBadPlacement: Check;
}

interface Exports extends Checks {
  findTimesInClips(rig: number, clips: number, times: number, out: number, count: number, loopFlag: number): void;
  findSpans(properties: number, mask: number, out: number): void;
  poseCrowd: Fill;
  morphCrowd: Fill;
  moveCrowd: Fill;
}

export const kernel = /* @__PURE__ */ defineKernel<Exports>('animation', wasm);
