// Calls the kernel on a compiled beatmap.
import { INSTANCE_BYTES } from '../../../assembly/beatmap/layout.js';
import wasm from '../../../build/beatmap.wasm';
import { outTooSmall } from '../../core/arguments.js';
import { defineKernel } from '../../core/kernel.js';
import { collectOutput, stageInput, stageOutput, WINDOW_START } from '../../core/staging.js';
import type { Jump } from '../flight/jumps.js';
import type { Compiled } from './image-builder.js';
import { INSTANCE_FLOATS } from './instance.js';

interface Exports {
  beginFrame(
    image: number,
    clock: number,
    speed: number,
    halfJump: number,
    hasHead: number,
    x: number,
    y: number,
    z: number,
  ): number;
  writeInstances(out: number, count: number): void;
  writeNodeMatrices(image: number, clock: number, nodes: number, count: number, out: number): void;
}

const kernel = /* @__PURE__ */ defineKernel<Exports>('beatmap', wasm);

/** An ordinary array is filled through the window, this many instances at a time. */
const STAGED_INSTANCES = Math.floor(2 ** 16 / INSTANCE_BYTES);

export const MATRIX_FLOATS = 16;
const STAGED_MATRICES = 1024;

/** The objects that are live at one beat, in no particular order. */
export interface BeatmapFrame<Instances extends Float32Array = Float32Array<ArrayBuffer>> {
  count: number;
  /** For each instance, its index in `Beatmap.objects`. */
  objects: Uint32Array<ArrayBuffer>;
  /** `INSTANCE_FLOATS` floats for each, laid out as `INSTANCE_WGSL`. */
  instances: Instances;
}

function currentAddress({ image, live, curves }: Compiled): number {
  live.refresh(image, curves);
  return image.address();
}

const NO_HEAD = [0, 0, 0];

/** `head` is in world space. `objects` is used if it is given, and must hold the most objects that can be live. */
export function writeFrame(
  compiled: Compiled,
  clock: number,
  { speed, halfJump }: Jump,
  head: readonly number[] | undefined,
  out?: Float32Array,
  objects?: Uint32Array<ArrayBuffer>,
): BeatmapFrame<Float32Array> {
  const address = currentAddress(compiled);
  const { heap } = compiled.image;
  const place = head ?? NO_HEAD;
  const count = kernel(heap).beginFrame(address, clock, speed, halfJump, head ? 1 : 0, place[0], place[1], place[2]);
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

/** Fills `out` with the world matrices of `nodes`, which are offsets into the image. */
export function writeMatrices<Out extends Float32Array>(
  compiled: Compiled,
  nodes: Int32Array,
  clock: number,
  out: Out,
): Out {
  const address = currentAddress(compiled);
  const { heap } = compiled.image;
  const matrices = WINDOW_START + 4 * STAGED_MATRICES;
  for (let first = 0; first < nodes.length; first += STAGED_MATRICES) {
    const count = Math.min(STAGED_MATRICES, nodes.length - first);
    const list = stageInput(heap, nodes, first, count, WINDOW_START);
    kernel(heap).writeNodeMatrices(
      address,
      clock,
      list,
      count,
      stageOutput(heap, out, first * MATRIX_FLOATS, matrices),
    );
    collectOutput(heap, out, first * MATRIX_FLOATS, count * MATRIX_FLOATS, matrices);
  }
  return out;
}
