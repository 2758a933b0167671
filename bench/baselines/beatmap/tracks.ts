// The baseline's tracks and parents, each evaluated once a frame, and its path blends.
import { CYCLE_SLACK, NONE } from '../../../assembly/beatmap/layout.js';
import { CHORD_BLEND_DOT } from '../../../assembly/points/layout.js';
import { ease } from '../../../bindings/points/easings.js';
import type { JsCurves } from '../points.js';
import { requestValues } from './compose.js';
import type { JsChannel, JsParent } from './prepare.js';

const samples = requestValues;
const CHORD_DOT = CHORD_BLEND_DOT;
const PAST_ALL_KEYS = 2e38;

export class JsTracks {
  readonly values: Float32Array;
  readonly curveIds: Uint32Array;
  readonly times: Float32Array;
  count = 0;
  stamp = 0;
  clock = 0.5;

  constructor(channelCount: number) {
    this.values = new Float32Array(4 * channelCount);
    this.curveIds = new Uint32Array(channelCount);
    this.times = new Float32Array(channelCount);
  }

  start(clock: number): void {
    this.clock = clock;
    this.count = 0;
    this.stamp++;
  }

  update(channel: JsChannel): void {
    if (channel.stamp === this.stamp) return;
    channel.stamp = this.stamp;
    const { clock } = this;
    const { starts } = channel;
    let index = 0;
    for (let left = starts.length; left > 1; left -= left >> 1)
      index += (left >> 1) * +(starts[index + (left >> 1)] <= clock);
    const event = channel.events[index];
    const cycles = (clock - event.start) / event.duration;
    const finishedCycles = Math.floor(cycles + CYCLE_SLACK);
    const isRunning = finishedCycles < event.cycles;
    channel.curve = cycles >= 0 ? event.curve : NONE;
    channel.previous = isRunning ? event.previous : NONE;
    if (channel.curve === NONE || (channel.previous === NONE && !channel.hasValue)) return;
    const fraction = Math.max(0, cycles - finishedCycles);
    channel.weight = !isRunning ? 1 : fraction >= event.latch ? PAST_ALL_KEYS : ease(event.easing, fraction);
    if (!channel.hasValue) return;
    channel.slot = this.count << 2;
    this.curveIds[this.count] = channel.curve;
    this.times[this.count++] = channel.weight;
  }

  sample(curves: JsCurves): void {
    curves.sample(this.curveIds.subarray(0, this.count), this.times, this.values);
  }

  place(parent: JsParent): void {
    if (parent.stamp === this.stamp) return;
    parent.stamp = this.stamp;
    const { values } = this;
    const { matrix, rotation, position } = parent;
    const x = values[rotation.slot];
    const y = values[rotation.slot + 1];
    const z = values[rotation.slot + 2];
    const w = values[rotation.slot + 3];
    matrix[0] = 1 - 2 * (y * y + z * z);
    matrix[1] = 2 * (x * y + w * z);
    matrix[2] = 2 * (x * z - w * y);
    matrix[3] = 2 * (x * y - w * z);
    matrix[4] = 1 - 2 * (x * x + z * z);
    matrix[5] = 2 * (y * z + w * x);
    matrix[6] = 2 * (x * z + w * y);
    matrix[7] = 2 * (y * z - w * x);
    matrix[8] = 1 - 2 * (x * x + y * y);
    for (let axis = 0; axis < 3; axis++) matrix[9 + axis] = values[position.slot + axis];
  }
}

/** Blends the first `width` floats of each sample from `from` on into those from `to` on. */
export function blendValues(from: number, to: number, count: number, width: number, weight: number): void {
  for (let lane = 0; lane < width; lane++) {
    for (let at = lane, end = count << 2; at < end; at += 4) {
      const start = samples[(from + at) | 0];
      samples[(to + at) | 0] = start + (samples[(to + at) | 0] - start) * weight;
    }
  }
}

function sine(x: number): number {
  const s = x * x;
  const high = 2.7557319e-6 + s * (-2.5052108e-8 + s * 1.6059044e-10);
  return x * (1 + s * (-1.6666667e-1 + s * 8.3333333e-3) + s * s * s * (-1.984127e-4 + s * high));
}

/** With the kernel's polynomials, which beat Math.acos and Math.sin. */
export function blendRotations(from: number, to: number, count: number, weight: number): void {
  for (let i = 0; i < count; i++) {
    const a = (from + (i << 2)) | 0;
    const b = (to + (i << 2)) | 0;
    const signedDot =
      samples[a] * samples[b] +
      samples[a | 1] * samples[b | 1] +
      samples[a | 2] * samples[b | 2] +
      samples[a | 3] * samples[b | 3];
    const dot = Math.abs(signedDot);
    let fromWeight = 1 - weight;
    let toWeight = weight;
    if (dot < CHORD_DOT) {
      const square = dot * dot;
      const low = 1.570796305 - 0.2145988016 * dot + square * (0.0889789874 - 0.0501743046 * dot);
      const high = 0.030891881 - 0.0170881256 * dot + square * (0.0066700901 - 0.0012624911 * dot);
      const angle = Math.sqrt(1 - dot) * (low + square * square * high);
      fromWeight = sine(angle * fromWeight);
      toWeight = sine(angle * toWeight);
    }
    const scale = 1 / Math.sqrt(fromWeight * fromWeight + toWeight * toWeight + 2 * fromWeight * toWeight * dot);
    fromWeight *= scale;
    toWeight *= scale * (1 - 2 * +(signedDot < 0));
    samples[b] = samples[a] * fromWeight + samples[b] * toWeight;
    samples[b | 1] = samples[a | 1] * fromWeight + samples[b | 1] * toWeight;
    samples[b | 2] = samples[a | 2] * fromWeight + samples[b | 2] * toWeight;
    samples[b | 3] = samples[a | 3] * fromWeight + samples[b | 3] * toWeight;
  }
}
