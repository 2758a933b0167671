import type { Heap } from '../../core/heap.js';
import type { Image } from '../../core/image.js';

/** References to the lists of the spans that an output needs. */
export interface SpanLists {
  /** For a layer without a mask. */
  readonly whole: number;
  /** With a span for each property, from which the list for a mask is made. */
  readonly byProperty: number;
  /** The most that such a list can take. */
  readonly maskedBytes: number;
}

/** One thing that a rig computes for a crowd. */
export interface Output {
  readonly kernel: 'poseCrowd' | 'morphCrowd' | 'moveCrowd';
  readonly sheet: number;
  readonly spans: SpanLists;
  /** The job's JOB_TARGET. */
  readonly target: number;
  /** For each character. */
  readonly floats: number;
  /** Views of results on their way to an ordinary array, by their count of characters. */
  staged?: { heap: Heap; slot: number; views: Map<number, Float32Array> };
}

/** The compiled tables behind a `Rig`, which WASM reads in place and a GPU copies. */
export interface RigTables {
  readonly image: Image;
  /** Of the image, without its scratch. That holds the spans of masked layers, and from `resultScratch` on, results. */
  readonly bytes: number;
  readonly resultScratch: number;
  readonly clipCount: number;
  readonly stepCount: number;
  readonly durations: Float32Array<ArrayBuffer>;
  readonly matrices: Output;
  // By node.
  readonly parents: Int32Array;
  readonly turnTargets: Int32Array;
  readonly morphs: readonly (Output | undefined)[];
  readonly motions: readonly (Output | undefined)[];
}

/** Kept apart from the class `Rig`, so that the GPU side reaches the tables without importing the compiler. */
export const tablesByRig = /* @__PURE__ */ new WeakMap<object, RigTables>();
