// Arrays of vectors: three floats each, or four where the fourth is padding.
import { expectArray, expectChoice } from '../core/arguments.js';

export type Floats = Float64Array | Float32Array;

export function expectStride(stride: unknown): void {
  if (stride !== 3 && stride !== 4) expectChoice('stride', stride, [3, 4]);
}

export function expectFloats(name: string, value: unknown): asserts value is Floats {
  expectArray(name, value, 'Float64Array', 'Float32Array');
}
