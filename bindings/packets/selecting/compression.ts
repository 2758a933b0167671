// Inflates a selected packet, by the user's function or by fflate.
import { ADLER_OF_NOTHING, FLUSH_MARKER } from '../../../assembly/packets/layout.js';
import { expectArray } from '../../core/arguments.js';
import { stagingHeap } from '../../core/heap.js';
import { stageInput, WINDOW_BYTES, WINDOW_START } from '../../core/staging.js';
import { kernel } from '../kernel.js';
import { invalidCompression } from '../reading/faults.js';
import { inflateInto } from '../reading/inflate.js';

/**
 * Gives the `size` bytes that a zlib stream holds, or throws.
 * @example
 * const inflate = (zlib, size) => inflateSync(zlib, { maxOutputLength: size });
 */
export type Inflate = (zlib: Uint8Array, size: number) => Uint8Array;

type Refuse = (code: string, problem: string) => never;

function checksumOf(bytes: Uint8Array): number {
  const heap = stagingHeap();
  let checksum = ADLER_OF_NOTHING;
  for (let first = 0; first < bytes.length; first += WINDOW_BYTES) {
    const length = Math.min(WINDOW_BYTES, bytes.length - first);
    const at = stageInput(heap, bytes, first, length, WINDOW_START);
    checksum = kernel(heap).extendAdler32(at, at + length, checksum);
  }
  return checksum;
}

/** As the game, it takes a stream that was only flushed, and the start of one that is longer than declared. */
function inflateWithFflate(zlib: Uint8Array, size: number): Uint8Array | undefined {
  const end = zlib.length - 4;
  const trailer = zlib[end] | (zlib[end + 1] << 8) | (zlib[end + 2] << 16) | (zlib[end + 3] << 24);
  const out = new Uint8Array(size + 1);
  const length = inflateInto(out, zlib, trailer !== FLUSH_MARKER);
  const packet = out.subarray(0, size);
  const isRight = length > size || (length === size && (trailer === FLUSH_MARKER || trailer === checksumOf(packet)));
  return isRight ? packet : undefined;
}

/** A packet in a buffer of its own. It must not be called while a reader's input is staged. */
export function inflatePacket(
  zlib: Uint8Array,
  size: number,
  inflate: Inflate | undefined,
  refuse: Refuse,
): Uint8Array<ArrayBuffer> {
  const [code, problem] = invalidCompression(size);
  let packet: Uint8Array | undefined;
  if (inflate === undefined) packet = inflateWithFflate(zlib, size);
  else {
    try {
      packet = inflate(zlib, size);
    } catch (error) {
      refuse(code, `${problem} (${error instanceof Error ? error.message : error})`);
    }
    expectArray('the result of inflate', packet, 'Uint8Array');
  }
  if (packet?.length !== size) refuse(code, problem);
  // Node's result lies in a buffer that other results share, or that was never cleared.
  return new Uint8Array(packet);
}
