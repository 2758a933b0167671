// Brings channels up to date, each once a frame. The twin of bindings/beatmap/timing/channel.ts.
import { sampleCurves } from '../points/sample';
import { clock, curveSet, image, stamp } from './image';
import {
  CHANNEL_BYTES,
  CHANNEL_CURVE,
  CHANNEL_EVENT_COUNT,
  CHANNEL_HAS_VALUE,
  CHANNEL_PREVIOUS,
  CHANNEL_STAMP,
  CHANNEL_VALUE,
  CHANNEL_WEIGHT,
  CYCLE_SLACK,
  EVENT_BYTES,
  EVENT_CURVE,
  EVENT_CYCLES,
  EVENT_DURATION,
  EVENT_EASING,
  EVENT_LATCH,
  EVENT_PREVIOUS,
  EVENT_START,
  HEADER_LATCHED_CURVE,
  NONE,
} from './layout';

const QUEUE_LENGTH = 256;
const QUEUED_CHANNELS = memory.data(QUEUE_LENGTH * 4, 16);
const QUEUED_CURVES = memory.data(QUEUE_LENGTH * 4, 16);
const QUEUED_TIMES = memory.data(QUEUE_LENGTH * 4, 16);
const QUEUED_VALUES = memory.data(QUEUE_LENGTH * 16, 16);

let queued: u32 = 0;

/** Of `count` events or spans, each led by its start, the last that has started, or the first if none has. */
// @inline
export function findCurrent(first: usize, count: u32, itemBytes: u32): usize {
  let item = first;
  for (let left = count; left > 1; left -= left >> 1) {
    const middle = item + (left >> 1) * itemBytes;
    item = select<usize>(middle, item, load<f64>(middle) <= clock);
  }
  return item;
}

/** Sets the channel's curves at once. Its value and weight follow with `flushChannels`. */
export function updateChannel(channel: usize): void {
  if (load<u32>(channel, CHANNEL_STAMP) === stamp) return;
  store<u32>(channel, stamp, CHANNEL_STAMP);

  const event = findCurrent(channel + CHANNEL_BYTES, load<u32>(channel, CHANNEL_EVENT_COUNT), EVENT_BYTES);
  const elapsed = clock - load<f64>(event, EVENT_START);
  const cycles = elapsed / load<f64>(event, EVENT_DURATION);
  const finishedCycles = floor(cycles + CYCLE_SLACK);
  const isRunning = finishedCycles < load<f64>(event, EVENT_CYCLES);
  const curve = select<i32>(load<i32>(event, EVENT_CURVE), NONE, elapsed >= 0);
  const previous = select<i32>(load<i32>(event, EVENT_PREVIOUS), NONE, isRunning);
  store<i32>(channel, curve, CHANNEL_CURVE);
  store<i32>(channel, previous, CHANNEL_PREVIOUS);
  if (curve === NONE || (previous === NONE && !load<bool>(channel, CHANNEL_HAS_VALUE))) return;

  const fraction = isRunning ? max(0, cycles - finishedCycles) : 1;
  const isLatched = isRunning && fraction >= load<f64>(event, EVENT_LATCH);
  const easing = select<u32>(load<u32>(image, HEADER_LATCHED_CURVE), load<u32>(event, EVENT_EASING), isLatched);
  store<usize>(QUEUED_CHANNELS + (queued << 2), channel);
  store<u32>(QUEUED_CURVES + (queued << 2), easing);
  store<f32>(QUEUED_TIMES + (queued << 2), f32(fraction));
  if (++queued === QUEUE_LENGTH) flushChannels();
}

/** Samples the easings of the queued channels, then their curves at the eased times. */
export function flushChannels(): void {
  const count = queued;
  if (count === 0) return;
  queued = 0;
  sampleCurves(curveSet(), QUEUED_CURVES, QUEUED_TIMES, QUEUED_VALUES, count);
  for (let at: usize = 0; at < count << 2; at += 4) {
    const channel = load<usize>(QUEUED_CHANNELS + at);
    const eased = load<f32>(QUEUED_VALUES + (at << 2));
    store<f32>(channel, eased, CHANNEL_WEIGHT);
    store<f32>(QUEUED_TIMES + at, eased);
    store<u32>(QUEUED_CURVES + at, load<u32>(channel, CHANNEL_CURVE));
  }
  sampleCurves(curveSet(), QUEUED_CURVES, QUEUED_TIMES, QUEUED_VALUES, count);
  for (let at: usize = 0; at < count << 2; at += 4) {
    v128.store(load<usize>(QUEUED_CHANNELS + at), v128.load(QUEUED_VALUES + (at << 2)), CHANNEL_VALUE);
  }
}

// @inline
export function isSet(channel: usize): bool {
  return load<i32>(channel, CHANNEL_CURVE) !== NONE;
}
