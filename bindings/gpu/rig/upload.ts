// Fills the buffer of header.ts. Arrays go by way of WASM memory, so any kind of array works.
import {
  JOB_LOOP_FLAG,
  JOB_PLACEMENTS,
  LAYER_CLIPS,
  LAYER_SPANS,
  LAYER_TIMES,
  LAYER_WEIGHTS,
  MATRIX_BYTES,
  QUATERNION_BYTES,
  TURN_ROTATIONS,
} from '../../../assembly/animation/layout.js';
import { countLayers, layerAt, turnsOf } from '../../animation/rig/crowd.js';
import {
  JOB,
  layerField,
  OUT_SLOT,
  runLength,
  stageMask,
  stageRun,
  startJob,
  turnField,
} from '../../animation/rig/job.js';
import { kernel } from '../../animation/rig/kernel.js';
import type { RigTables } from '../../animation/rig/tables.js';
import type { Crowd } from '../../animation/rig/types.js';
import { CROWD_COUNT, CROWD_END, CROWD_IS_WAITING, CROWD_JOB } from './header.js';

/** One array of a crowd: the field of the job that points to it, and its place in the buffer. */
interface Placed {
  field: number;
  offset: number;
  itemBytes: number;
  /** For times, the field of their clips. */
  clipsField?: number;
}

export interface CrowdPlan {
  bytes: number;
  headerBytes: number;
  arrays: Placed[];
  /** The offset of each layer's mask, or 0. */
  masks: number[];
}

export function planCrowd(crowd: Crowd): CrowdPlan {
  const turnCount = turnsOf(crowd).length;
  const headerBytes = CROWD_JOB + turnField(crowd, turnCount, 0) - JOB;
  const plan: CrowdPlan = { bytes: headerBytes, headerBytes, arrays: [], masks: [] };
  const add = (field: number, itemBytes = 4, clipsField?: number) => {
    plan.arrays.push({ field, offset: plan.bytes, itemBytes, clipsField });
    plan.bytes += crowd.clips.length * itemBytes;
  };
  for (let layer = -1; layer < countLayers(crowd); layer++) {
    add(layerField(layer, LAYER_CLIPS));
    add(layerField(layer, LAYER_TIMES), 4, layerField(layer, LAYER_CLIPS));
    if (layer < 0) continue;
    add(layerField(layer, LAYER_WEIGHTS));
    const { mask } = layerAt(crowd, layer);
    plan.masks.push(mask === undefined ? 0 : plan.bytes);
    plan.bytes += mask?.byteLength ?? 0;
  }
  for (let turn = 0; turn < turnCount; turn++) add(turnField(crowd, turn, TURN_ROTATIONS), QUATERNION_BYTES);
  if (crowd.placements !== undefined) add(JOB + JOB_PLACEMENTS, MATRIX_BYTES);
  return plan;
}

/** Takes a checked crowd. Times are looped here, so that they are the very times that `Rig.pose` samples. */
export function uploadCrowd(
  queue: GPUQueue,
  buffer: GPUBuffer,
  tables: RigTables,
  crowd: Crowd,
  plan: CrowdPlan,
): void {
  const rig = tables.image.address();
  const { heap } = tables.image;
  const total = crowd.clips.length;
  const write = (offset: number, address: number, bytes: number) =>
    queue.writeBuffer(buffer, offset, heap.u8.subarray(address, address + bytes));
  const wordAt = (field: number) => heap.u32[field / 4];

  startJob(tables, tables.matrices, crowd);
  const header = new Uint32Array(plan.headerBytes / 4);
  header.set(heap.u32.subarray(JOB / 4, (JOB + plan.headerBytes - CROWD_JOB) / 4), CROWD_JOB / 4);
  header[CROWD_IS_WAITING / 4] = 1;
  header[CROWD_COUNT / 4] = total;
  header[CROWD_END / 4] = total;
  const wordOf = (field: number) => (CROWD_JOB + field - JOB) / 4;
  for (const { field, offset } of plan.arrays) header[wordOf(field)] = offset;
  for (const [layer, offset] of plan.masks.entries()) {
    header[wordOf(layerField(layer, LAYER_SPANS))] = offset;
    const { mask } = layerAt(crowd, layer);
    if (mask !== undefined) write(offset, stageMask(tables, crowd, layer, mask), mask.byteLength);
  }
  queue.writeBuffer(buffer, 0, header);

  const run = runLength(crowd);
  for (let start = 0; start < total; start += run) {
    const count = Math.min(run, total - start);
    stageRun(tables, crowd, start, count);
    for (const { field, offset, itemBytes, clipsField } of plan.arrays) {
      if (clipsField !== undefined) {
        const loopFlag = wordAt(JOB + JOB_LOOP_FLAG);
        kernel(heap).findTimesInClips(rig, wordAt(clipsField), wordAt(field), OUT_SLOT, count, loopFlag);
      }
      write(offset + start * itemBytes, clipsField === undefined ? wordAt(field) : OUT_SLOT, count * itemBytes);
    }
  }
}
