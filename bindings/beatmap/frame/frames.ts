// Calls the kernel on a compiled beatmap.
import { INSTANCE_BYTES, NODE_MATRIX } from '../../../assembly/beatmap/layout.js';
import wasm from '../../../build/beatmap.wasm';
import { outTooSmall } from '../../core/arguments.js';
import { defineKernel } from '../../core/kernel.js';
import { collectOutput, stageOutput, WINDOW_START } from '../../core/staging.js';
import type { CompiledBeatmap } from './compile.js';
import { INSTANCE_FLOATS } from './instance.js';

interface Exports {
  beginFrame(image: number, clock: number): number;
  writeInstances(out: number, count: number): void;
  placeNode(image: number, node: number, clock: number): void;
}

const kernel = /* @__PURE__ */ defineKernel<Exports>('beatmap', wasm);

/** An ordinary array is filled through the window, this many instances at a time. */
const STAGED_INSTANCES = Math.floor(2 ** 16 / INSTANCE_BYTES);

/** The notes, bombs and walls that are live at one beat, in no particular order. */
export interface BeatmapFrame<Instances extends Float32Array = Float32Array<ArrayBuffer>> {
  count: number;
  /** For each instance, its index in `Beatmap.objects`. */
  objects: Uint32Array<ArrayBuffer>;
  /** `INSTANCE_FLOATS` floats for each, laid out as `INSTANCE_WGSL`. */
  instances: Instances;
}

function currentAddress({ image, live, curves }: CompiledBeatmap): number {
  live.refresh(image, curves);
  return image.address();
}

/** `objects` is used if it is given, and must hold the most objects that can be live. */
export function writeFrame(
  compiled: CompiledBeatmap,
  clock: number,
  out?: Float32Array,
  objects?: Uint32Array<ArrayBuffer>,
): BeatmapFrame<Float32Array> {
  const address = currentAddress(compiled);
  const { heap } = compiled.image;
  const count = kernel(heap).beginFrame(address, clock);
  const floats = count * INSTANCE_FLOATS;
  if (out !== undefined && out.length < floats) {
    throw outTooSmall(out.length, floats, { index: Math.floor(out.length / INSTANCE_FLOATS) });
  }
  const instances = out ?? new Float32Array(floats);
  const step = heap.holds(instances) ? count : STAGED_INSTANCES;
  for (let first = 0; first < count; first += step) {
    const length = Math.min(step, count - first);
    kernel(heap).writeInstances(stageOutput(heap, instances, first * INSTANCE_FLOATS, WINDOW_START), length);
    collectOutput(heap, instances, first * INSTANCE_FLOATS, length * INSTANCE_FLOATS, WINDOW_START);
  }
  const indices = objects?.subarray(0, count) ?? new Uint32Array(count);
  collectOutput(heap, indices, 0, count, address + compiled.objectIndices);
  return { count, objects: indices, instances: out?.subarray(0, floats) ?? instances };
}

export function nodeMatrix(compiled: CompiledBeatmap, node: number, clock: number): Float32Array<ArrayBuffer> {
  const address = currentAddress(compiled);
  const { heap } = compiled.image;
  kernel(heap).placeNode(address, compiled.nodes[node], clock);
  const first = (address + compiled.nodes[node] + NODE_MATRIX) / 4;
  return heap.f32.slice(first, first + 16);
}
