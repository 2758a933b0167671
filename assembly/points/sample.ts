import { blendByFractions, blendByWeights, markNanTimes, weighRotations } from './blend';
import { BLOCK_SAMPLES } from './block';
import { applyEasingRows, finishCirc, measureProgress, SAW_NAN_TIME } from './easing';
import { finishHsv, finishSplines, normaliseSplines } from './flags';
import { MODE_CIRC_MASK, MODE_HSV, MODE_ROTATION, MODE_ROW_SHIFT, MODE_SPLINE } from './layout';
import { locate } from './locate';

/** A pass runs on all of a block or on none of it, so the only branches that data decides are these. */
function sampleBlock(set: usize, ids: usize, times: usize, out: usize, end: usize): void {
  locate(set, ids, times, end);
  const modes = measureProgress(times, end);
  if ((modes & ~SAW_NAN_TIME) >> MODE_ROW_SHIFT) applyEasingRows(set, end);
  if (modes & MODE_CIRC_MASK) finishCirc(end);
  if (modes & MODE_ROTATION) {
    weighRotations(end);
    blendByWeights(out, end);
  } else blendByFractions(out, end);
  if (modes & MODE_SPLINE) {
    finishSplines(out, end);
    if (modes & MODE_ROTATION) normaliseSplines(out, end);
  }
  if (modes & MODE_HSV) finishHsv(out, end);
  if (modes & SAW_NAN_TIME) markNanTimes(times, out, end);
}

/**
 * Writes four floats to `out` for each of `count` pairs of a u32 curve id and an f32 time.
 * Every id must be in the set, and `out` must not overlap the inputs.
 */
export function sampleCurves(set: usize, ids: usize, times: usize, out: usize, count: u32): void {
  for (let done: u32 = 0; done < count; done += BLOCK_SAMPLES) {
    sampleBlock(set, ids + done * 4, times + done * 4, out + done * 16, min<u32>(count - done, BLOCK_SAMPLES) * 4);
  }
}
