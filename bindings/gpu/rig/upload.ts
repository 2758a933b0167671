// Sends a crowd to the `Crowd` struct of pose.wgsl. Arrays go by way of WASM memory, so any kind of array works.
import { OUT_SLOT, RUN } from '../../animation/rig/crowd.js';
import { kernel } from '../../animation/rig/kernel.js';
import type { RigTables } from '../../animation/rig/tables.js';
import type { Crowd } from '../../animation/rig/types.js';
import { stageInput } from '../../core/staging.js';
import { BUFFER_COPY_DST, BUFFER_STORAGE } from '../flags.js';

const HEADER_WORDS = 2;
const COLUMNS = 5;
const TIMES_SLOT = OUT_SLOT + 4 * RUN;

export function createCrowdBuffer(device: GPUDevice, capacity: number): GPUBuffer {
  const size = 4 * (HEADER_WORDS + COLUMNS * capacity);
  return device.createBuffer({ label: 'kinevox crowd', size, usage: BUFFER_STORAGE | BUFFER_COPY_DST });
}

/** Takes a checked crowd. Times are looped here, so that they are the very times that `Rig.pose` samples. */
export function uploadCrowd(queue: GPUQueue, buffer: GPUBuffer, { image }: RigTables, crowd: Crowd): void {
  const { heap } = image;
  const { loop, blend } = crowd;
  const total = crowd.clips.length;
  const write = (word: number, address: number, count: number) =>
    queue.writeBuffer(buffer, 4 * word, heap.u8.subarray(address, address + 4 * count));
  heap.u32[OUT_SLOT / 4] = total;
  heap.u32[OUT_SLOT / 4 + 1] = blend === undefined ? 0 : 1;
  write(0, OUT_SLOT, HEADER_WORDS);

  for (let start = 0; start < total; start += RUN) {
    const count = Math.min(RUN, total - start);
    const writeColumn = (column: number, address: number) =>
      write(HEADER_WORDS + column * total + start, address, count);
    const writePlaying = (column: number, { clips, times }: Crowd) => {
      const clipsAddress = stageInput(heap, clips, start, count, OUT_SLOT);
      const timesAddress = stageInput(heap, times, start, count, TIMES_SLOT);
      if (loop) kernel(heap).loopTimes(image.address(), clipsAddress, timesAddress, TIMES_SLOT, count);
      writeColumn(column, clipsAddress);
      writeColumn(column + 1, loop ? TIMES_SLOT : timesAddress);
    };
    writePlaying(0, crowd);
    if (blend === undefined) continue;
    writePlaying(2, blend);
    writeColumn(4, stageInput(heap, blend.weights, start, count, OUT_SLOT));
  }
}
