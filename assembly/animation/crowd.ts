// Checks a crowd's arrays, and brings its times into their clips.
import { HEADER_DURATIONS } from './layout';

/** Below this many turns of a clip, turns * duration is exact in f64. */
const EXACT_TURNS: f64 = 268435456;
const MAGNITUDE_BITS = 0x7fffffff;

/** Whether some word of `count` exceeds `limit` once masked. */
// @inline
function hasAbove(words: usize, count: u32, mask: u32, limit: u32): bool {
  const masks = i32x4.splat(mask);
  let highest = i32x4.splat(0);
  let at = words;
  const end = words + count * 4;
  for (; at + 16 <= end; at += 16) highest = i32x4.max_u(highest, v128.and(v128.load(at), masks));
  for (; at < end; at += 4) highest = i32x4.max_u(highest, v128.and(v128.load32_splat(at), masks));
  return v128.any_true(i32x4.gt_u(highest, i32x4.splat(limit)));
}

export function hasBadClip(clips: usize, count: u32, clipCount: u32): bool {
  return clipCount === 0 || hasAbove(clips, count, ~0, clipCount - 1);
}

export function hasNonFinite(floats: usize, count: u32): bool {
  return hasAbove(floats, count, MAGNITUDE_BITS, reinterpret<u32>(f32.MAX_VALUE));
}

/** `time` modulo the clip's duration, from 0 up. A clip that ends at or before 0 holds its end. */
// @inline
export function loopedTime(rig: usize, clip: u32, time: f32): f32 {
  const duration: f64 = load<f32>(rig + load<u32>(rig, HEADER_DURATIONS) + clip * 4);
  if (duration <= 0) return 0;
  const turns = floor<f64>(time / duration);
  if (abs<f64>(turns) < EXACT_TURNS) return f32(time - turns * duration);
  const rest = f64(time) % duration;
  return f32(rest < 0 ? rest + duration : rest);
}

/** For the GPU, whose own modulo would round differently, and so could land on the other side of a step. */
export function loopTimes(rig: usize, clips: usize, times: usize, out: usize, count: u32): void {
  for (let at: usize = 0; at < count * 4; at += 4) {
    store<f32>(out + at, loopedTime(rig, load<u32>(clips + at), load<f32>(times + at)));
  }
}
