// Checks and stages the caller's boxes.
import { BLOCK_BODIES, MAX_MAGNITUDE, STAGED_BODIES } from '../../../assembly/voxel/collision/layout.js';
import { expectArray } from '../../core/arguments.js';
import type { Heap } from '../../core/heap.js';
import { stageInput } from '../../core/staging.js';
import { collisionKernels } from './kernel.js';

export type Boxes = Float32Array | Float64Array;

export const stageBlock = (heap: Heap, boxes: Boxes, width: number, first: number, count: number) =>
  stageInput(heap, boxes, first * width, count * width, STAGED_BODIES);

/** Checks every box before anything is written. Returns their number. */
export function countBoxes(heap: Heap, name: string, boxes: Boxes, width: number): number {
  expectArray(name, boxes, 'Float32Array', 'Float64Array');
  if (boxes.length % width !== 0) throw new RangeError(`${name} must hold ${width} numbers a box, got ${boxes.length}`);
  const total = boxes.length / width;
  for (let first = 0; first < total; first += BLOCK_BODIES) {
    const count = Math.min(BLOCK_BODIES, total - first);
    const address = stageBlock(heap, boxes, width, first, count);
    const bad = collisionKernels(heap).findBadBody(address, count, width, boxes.BYTES_PER_ELEMENT === 8);
    if (bad < 0) continue;
    const index = first + bad;
    const numbers = boxes.subarray(index * width, (index + 1) * width).join(', ');
    const rule = `no min above its max, and numbers within ${MAX_MAGNITUDE} of 0`;
    throw Object.assign(new RangeError(`Box ${index} of ${name} must have ${rule}, got ${numbers}`), { index });
  }
  return total;
}
