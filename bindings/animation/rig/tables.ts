import type { Image } from '../../core/image.js';

/** One thing that a rig computes for a crowd. */
export interface Output {
  readonly kernel: 'poseCrowd' | 'morphCrowd';
  readonly layer: number;
  /** For each character. */
  readonly floats: number;
  /** Views of results on their way to an ordinary array, by their count of characters. */
  readonly views: (Float32Array | undefined)[];
}

/** The compiled tables behind a `Rig`, which WASM reads in place and a GPU copies. */
export interface RigTables {
  readonly image: Image;
  /** Of the image, without its scratch. */
  readonly bytes: number;
  readonly clipCount: number;
  readonly stepCount: number;
  readonly durations: Float32Array<ArrayBuffer>;
  readonly matrices: Output;
  /** By node. */
  readonly morphs: readonly (Output | undefined)[];
}

/** Kept apart from the class `Rig`, so that the GPU side reaches the tables without importing the compiler. */
export const tablesByRig = /* @__PURE__ */ new WeakMap<object, RigTables>();
