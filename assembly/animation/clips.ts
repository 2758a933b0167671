// Brings a crowd's times into their clips.
import { CLIP_BYTES, CLIP_DURATION, CLIP_FLAGS, HEADER_CLIPS } from './layout';

/** Below this many turns of a clip, turns * duration is exact in f64. */
const EXACT_TURNS: f64 = 268435456;

/** The address of a clip's record. */
// @inline
export function recordOf(rig: usize, clip: u32): usize {
  return rig + load<u32>(rig, HEADER_CLIPS) + clip * CLIP_BYTES;
}

/** `time` modulo a duration above 0, from 0 up. */
// @inline
export function loopedTime(time: f64, duration: f64): f64 {
  const turns = floor<f64>(time / duration);
  if (abs<f64>(turns) < EXACT_TURNS) return time - turns * duration;
  const rest = time % duration;
  return rest < 0 ? rest + duration : rest;
}

/** A clip that ends at or before 0 cannot loop, and holds its end. */
// @inline
export function timeInClip(record: usize, time: f32, loopFlag: u32): f32 {
  const duration = load<f32>(record, CLIP_DURATION);
  if (!(load<u32>(record, CLIP_FLAGS) & loopFlag)) return select<f32>(time, duration, time < duration);
  return duration <= 0 ? duration : f32(loopedTime(time, duration));
}

/** For the GPU, whose own modulo would round differently, and so could land on the other side of a step. */
export function findTimesInClips(rig: usize, clips: usize, times: usize, out: usize, count: u32, loopFlag: u32): void {
  for (let at: usize = 0; at < count * 4; at += 4) {
    store<f32>(out + at, timeInClip(recordOf(rig, load<u32>(clips + at)), load<f32>(times + at), loopFlag));
  }
}
