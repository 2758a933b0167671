import { expectArray, expectDisjoint, expectObject, outTooSmall } from '../core/arguments.js';
import { heapOf, stagingHeap } from '../core/heap.js';
import { stageInput, WINDOW_BYTES, WINDOW_START } from '../core/staging.js';
import { isStrict, type Rules, scaleOf, sizeForScale, type Vector, writeVector } from './codec.js';
import { FEW_VECTORS, kernel, PIECE_VECTORS, SMALL_VECTORS } from './kernel.js';
import { deliver, encodeInPieces, filledPart } from './pieces.js';
import { expectFloats, expectStride, type Floats } from './vectors.js';

/** The options of `encodeLpVec3s`. */
export interface LpVec3EncodeOptions<Out extends Uint8Array = Uint8Array> {
  /** Receives the bytes. 11 bytes a vector are always enough, and 7 while no component exceeds 511. */
  out?: Out;
  /** Floats per vector, 3 by default. A fourth is ignored. */
  stride?: 3 | 4;
  /** `'strict'` by default. */
  rules?: Rules;
}

const INPUT_SLOT = WINDOW_START + WINDOW_BYTES / 2;

function vectorAt(xyz: Floats, at: number): Vector {
  return { x: xyz[at], y: xyz[at + 1], z: xyz[at + 2] };
}

function encodeFew(xyz: Floats, stride: number, strict: boolean, out: Uint8Array | undefined): Uint8Array {
  let length = 0;
  let fitting = 0;
  for (let index = 0; index * stride < xyz.length; index++) {
    length += sizeForScale(scaleOf(vectorAt(xyz, index * stride), strict, index));
    if (out !== undefined && length <= out.length) fitting++;
  }
  const bytes = out ?? new Uint8Array(length);
  if (length > bytes.length) throw outTooSmall(bytes.length, length, { index: fitting });
  for (let at = 0, offset = 0; at < xyz.length; at += stride) {
    const vector = vectorAt(xyz, at);
    offset = writeVector(vector, scaleOf(vector, strict), bytes, offset);
  }
  return filledPart(bytes, length);
}

/** Undefined at any fault, which `encodeMany` then words. */
function encodeSmall(
  xyz: Floats,
  stride: number,
  strict: boolean,
  out: Uint8Array | undefined,
): Uint8Array | undefined {
  const heap = stagingHeap();
  heap.f64.set(xyz, INPUT_SLOT / 8);
  const end = kernel(heap).encode(INPUT_SLOT, xyz.length / stride, 8, stride, strict, WINDOW_START);
  return end < 0 ? undefined : deliver(end - WINDOW_START, out);
}

function encodeMany(xyz: Floats, stride: number, strict: boolean, out: Uint8Array | undefined): Uint8Array {
  const heap = heapOf(xyz) ?? stagingHeap();
  const { encode } = kernel(heap);
  return encodeInPieces(heap, xyz.length / stride, PIECE_VECTORS, out, (first, count) => {
    const input = stageInput(heap, xyz, first * stride, count * stride, INPUT_SLOT);
    const end = encode(input, count, xyz.BYTES_PER_ELEMENT, stride, strict, WINDOW_START);
    // The one-value code words the error for the vector that the kernel refused.
    if (end < 0) scaleOf(vectorAt(xyz, (first + ~end) * stride), strict, first + ~end);
    return end - WINDOW_START;
  });
}

/**
 * Encodes vectors one after another, each as `LpVec3.encode` does. Returns the filled part of `out`, or a new array.
 * After an error, `out` may hold some of the vectors before the error's `index`.
 *
 * @throws KinevoxError `out-of-range`, with `index`, under the strict rules.
 * @throws RangeError if `out` is too small, with the `index` of the first vector that does not fit.
 * @example
 * const bytes = encodeLpVec3s(Float64Array.of(1, 0, -1, 0, 0, 0)); // f1 ff 00 00 ff ff 00
 */
export function encodeLpVec3s<Out extends Uint8Array = Uint8Array<ArrayBuffer>>(
  xyz: Float64Array | Float32Array,
  options: LpVec3EncodeOptions<Out> = {},
): NoInfer<Out> {
  expectFloats('xyz', xyz);
  expectObject('options', options);
  const { out, stride = 3, rules } = options;
  expectStride(stride);
  if (xyz.length % stride !== 0) throw new RangeError(`xyz.length must be a multiple of ${stride}, got ${xyz.length}`);
  if (out !== undefined) {
    expectArray('out', out, 'Uint8Array');
    expectDisjoint('out', out, 'xyz', xyz);
  }
  const strict = isStrict(rules);
  if (xyz.length <= FEW_VECTORS * stride) return encodeFew(xyz, stride, strict, out) as Out;
  const bytes = xyz.length <= SMALL_VECTORS * stride ? encodeSmall(xyz, stride, strict, out) : undefined;
  return (bytes ?? encodeMany(xyz, stride, strict, out)) as Out;
}
