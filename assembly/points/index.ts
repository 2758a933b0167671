import { BLOCK_BYTES, BLOCK_SAMPLES } from './block';
import { sampleCurves } from './sample';

/** Whether any of `count` ids is not below `curveCount`. */
export function hasBadId(ids: usize, count: i32, curveCount: u32): bool {
  let largest = i32x4.splat(0);
  let checked = 0;
  for (; checked + 16 <= count; checked += 16) {
    const group = ids + checked * 4;
    const front = i32x4.max_u(v128.load(group), v128.load(group, 16));
    largest = i32x4.max_u(largest, i32x4.max_u(front, i32x4.max_u(v128.load(group, 32), v128.load(group, 48))));
  }
  for (; checked < count; checked++) largest = i32x4.max_u(largest, v128.load32_splat(ids + checked * 4));
  return count > 0 && v128.any_true(i32x4.ge_u(largest, i32x4.splat(curveCount)));
}

/** `sampleCurves`, unless an id is bad. Returns whether it ran. A small batch then enters WASM only once. */
export function sampleGoodIds(set: usize, ids: usize, times: usize, out: usize, count: u32, curveCount: u32): bool {
  if (hasBadId(ids, count, curveCount)) return false;
  sampleCurves(set, ids, times, out, count);
  return true;
}

const RUN_IDS = memory.data(BLOCK_BYTES, 16);
const RUN_TIMES = memory.data(BLOCK_BYTES, 16);

/** Samples the `count` curves from `firstId` on, all at one time. */
export function sampleRun(set: usize, firstId: u32, time: f32, out: usize, count: u32): void {
  const step = i32x4.splat(4);
  let ids = i32x4.add(i32x4.splat(firstId), i32x4(0, 1, 2, 3));
  for (let done: u32 = 0; done < count; done += BLOCK_SAMPLES) {
    const blockCount = min<u32>(count - done, BLOCK_SAMPLES);
    for (let at: usize = 0; at < blockCount * 4; at += 16) {
      v128.store(at, ids, RUN_IDS);
      v128.store(at, f32x4.splat(time), RUN_TIMES);
      ids = i32x4.add(ids, step);
    }
    sampleCurves(set, RUN_IDS, RUN_TIMES, out + done * 16, blockCount);
  }
}
