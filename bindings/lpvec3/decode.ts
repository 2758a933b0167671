import { MAX_SHORT_BYTES, MAX_VECTOR_BYTES, WORD_BYTES } from '../../assembly/lpvec3/layout.js';
import { expectArray, expectDisjoint, expectInteger, expectObject, outTooSmall } from '../core/arguments.js';
import { copyOut } from '../core/copies.js';
import { heapOf, stagingHeap } from '../core/heap.js';
import { collectOutput, stageInput, stageOutput, WINDOW_BYTES, WINDOW_START } from '../core/staging.js';
import { readVector } from './codec.js';
import { FEW_VECTORS, kernel, PIECE_VECTORS, SMALL_VECTORS } from './kernel.js';
import { expectFloats, expectStride, type Floats } from './vectors.js';

/** The options of `decodeLpVec3s`. */
export interface LpVec3DecodeOptions<Out extends Float64Array | Float32Array = Float64Array | Float32Array> {
  /** Receives the vectors. A Float32Array gets the nearest f32 to each f64 result. */
  out?: Out;
  /** Floats per vector, 3 by default. A fourth is set to 0, as a WGSL `array<vec3f>` has room for. */
  stride?: 3 | 4;
  /** Decode exactly this many vectors, and leave the bytes after them. By default, all of the bytes are decoded. */
  count?: number;
}

/** What `decodeLpVec3s` returns: the vectors, their number, and how many bytes they took. */
export interface DecodedLpVec3s<Out extends Float64Array | Float32Array = Float64Array<ArrayBuffer>> {
  /** The filled part of `out`, or a new array. */
  values: Out;
  count: number;
  bytesRead: number;
}

const INPUT_SLOT = WINDOW_START + WINDOW_BYTES / 2;
/** Where only the bytes may need staging, a piece is as long as their slot allows. */
const IN_PLACE_VECTORS = 16384;

function decodeOne(bytes: Uint8Array, stride: number, result: DecodedLpVec3s<Floats>): void {
  const vector = { x: 0, y: 0, z: 0 };
  result.bytesRead += readVector(bytes, result.bytesRead, vector, result.count);
  const { values } = result;
  const at = stride * result.count++;
  values[at] = vector.x;
  values[at + 1] = vector.y;
  values[at + 2] = vector.z;
  if (stride === 4) values[at + 3] = 0;
}

function decodeSmall(bytes: Uint8Array, stride: number, result: DecodedLpVec3s<Floats>, wanted: number): void {
  const { values } = result;
  const heap = stagingHeap();
  const { decode, endOfDecoded } = kernel(heap);
  const floatBytes = values.BYTES_PER_ELEMENT;
  heap.u8.set(bytes, INPUT_SLOT);
  const decoded = decode(
    INPUT_SLOT + result.bytesRead,
    INPUT_SLOT + bytes.length,
    WINDOW_START,
    wanted,
    floatBytes,
    stride,
  );
  copyOut(heap, values, result.count * stride, decoded * stride, WINDOW_START);
  result.count += decoded;
  result.bytesRead = endOfDecoded() - INPUT_SLOT;
  if (decoded === 0) decodeOne(bytes, stride, result);
}

function decodePiece(bytes: Uint8Array, stride: number, result: DecodedLpVec3s<Floats>, wanted: number): void {
  const { values, count, bytesRead } = result;
  const outHeap = heapOf(values);
  const heap = outHeap ?? heapOf(bytes) ?? stagingHeap();
  const most = Math.min(wanted, outHeap === undefined ? PIECE_VECTORS : IN_PLACE_VECTORS);
  const { decode, endOfDecoded } = kernel(heap);
  const length = Math.min(bytes.length - bytesRead, most * MAX_SHORT_BYTES + MAX_VECTOR_BYTES);
  const input = stageInput(heap, bytes, bytesRead, length, INPUT_SLOT);
  const output = stageOutput(heap, values, count * stride, WINDOW_START);
  const decoded = decode(input, input + length, output, most, values.BYTES_PER_ELEMENT, stride);
  collectOutput(heap, values, count * stride, decoded * stride, WINDOW_START);
  result.count += decoded;
  result.bytesRead += endOfDecoded() - input;
  // The one-value code words the error for the vector at which the kernel stopped.
  if (decoded === 0) decodeOne(bytes, stride, result);
}

/** The count is known only at the end, so this makes a generous guess from the bytes that are left. */
function enlarge(result: DecodedLpVec3s<Floats>, bytesLeft: number, stride: number, wanted: number): void {
  const count = Math.min(wanted, result.count + Math.ceil(Math.max(bytesLeft / 4, result.count / 2)));
  const values = new Float64Array(count * stride);
  values.set(result.values);
  result.values = values;
}

/**
 * Decodes vectors that lie one after another, each as `LpVec3.decode` does. After an error, `out` holds the
 * vectors before the error's `index`, and the rest of it is untouched.
 *
 * @throws KinevoxError `truncated` or `varint-too-long`, with the vector's `offset` and `index`.
 * @throws RangeError if `out` is too small, with the `index` of the first vector that does not fit.
 * @example
 * const { values } = decodeLpVec3s(bytes, { out: arena.f32(4 * 1000), stride: 4 });
 * device.queue.writeBuffer(buffer, 0, values);
 */
export function decodeLpVec3s<Out extends Float64Array | Float32Array = Float64Array<ArrayBuffer>>(
  bytes: Uint8Array,
  options: LpVec3DecodeOptions<Out> = {},
): DecodedLpVec3s<NoInfer<Out>> {
  expectArray('bytes', bytes, 'Uint8Array');
  expectObject('options', options);
  const { out, stride = 3, count } = options;
  expectStride(stride);
  if (count !== undefined) expectInteger('count', count, 0, Number.MAX_SAFE_INTEGER);
  if (out !== undefined) {
    expectFloats('out', out);
    expectDisjoint('out', out, 'bytes', bytes);
  }
  const wanted = count ?? bytes.length;
  const result: DecodedLpVec3s<Floats> = { values: out ?? new Float64Array(0), count: 0, bytesRead: 0 };
  while (count === undefined ? result.bytesRead < bytes.length : result.count < count) {
    const bytesLeft = bytes.length - result.bytesRead;
    const room = Math.floor(result.values.length / stride) - result.count;
    const most = Math.min(room, wanted - result.count);
    if (bytesLeft === 0 || room > 0) {
      if (most <= FEW_VECTORS || bytesLeft <= FEW_VECTORS * WORD_BYTES) decodeOne(bytes, stride, result);
      else if (bytes.length <= SMALL_VECTORS * WORD_BYTES)
        decodeSmall(bytes, stride, result, Math.min(most, bytesLeft));
      else decodePiece(bytes, stride, result, most);
    } else if (out === undefined) {
      enlarge(result, bytesLeft, stride, wanted);
    } else {
      const needed = (count ?? result.count + 1) * stride;
      throw outTooSmall(out.length, needed, { index: result.count, offset: result.bytesRead });
    }
  }
  const length = result.count * stride;
  if (length < result.values.length) result.values = out?.subarray(0, length) ?? result.values.slice(0, length);
  return result as DecodedLpVec3s<Out>;
}
