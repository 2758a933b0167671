import * as layout from '../../../assembly/minecraft-protocol/layout.js';
import { stagingHeap } from '../../core/heap.js';
import { readVarInt } from '../../core/varint.js';
import { Carry } from '../carry.js';
import { frameError, frameOf, framePacket, frameTooLong, inflate, openContent } from '../frames.js';
import { kernel, stagePiece } from '../kernel.js';

/** The game reads a frame's length from three bytes. */
const MAX_FRAME_BYTES = 2 ** 21 - 1 + 3;

/**
 * Carries frames from a connection with one compression threshold to a connection with another. A frame is inflated or
 * deflated only if its packet lies between the two.
 */
export class Reframer {
  readonly #from: number;
  readonly #to: number;
  readonly #carry = new Carry();

  /** -1 means no compression. */
  constructor(from: number, to: number) {
    this.#from = from;
    this.#to = to;
  }

  /**
   * Appends the frames that `piece` completes to `output`.
   * @throws KinevoxError at a frame that cannot be converted.
   */
  push(piece: Uint8Array, output: Uint8Array[]): void {
    const bytes = this.#carry.join(Buffer.from(piece.buffer, piece.byteOffset, piece.length));
    if (bytes === undefined) return;
    const heap = stagingHeap();
    let [at, next] = [0, layout.NEXT_UNSEEN];
    while (at < bytes.length) {
      stagePiece(heap, bytes, at);
      const length = kernel(heap).reframe(bytes.length - at, this.#from, this.#to);
      if (length > 0) output.push(Buffer.from(heap.u8.subarray(layout.OUTPUT, layout.OUTPUT + length)));
      at += heap.i32[layout.CELL_CONSUMED >> 2];
      next = heap.i32[layout.CELL_NEXT_FRAME >> 2];
      if (next === layout.NEXT_TOO_LONG) throw frameTooLong(this.#carry.offset + at);
      if (next === layout.NEXT_CUT || at + next > bytes.length) break;
      if (next !== layout.NEXT_UNSEEN)
        output.push(this.#convert(bytes.subarray(at, at + next), this.#carry.offset + at));
      at += next;
    }
    this.#carry.keep(bytes, at, next);
  }

  #convert(frame: Buffer, offset: number): Buffer {
    const content = frame.subarray(readVarInt(frame, 0)?.end);
    const { size, body } = this.#from < 0 ? { size: 0, body: content } : openContent(content, offset);
    if (body.length === 0) throw frameError('empty-frame', offset, 'holds no packet');
    const staysDeflated = size > 0 && this.#to >= 0 && size >= this.#to;
    if (staysDeflated) return frameOf(size, body);
    const converted = framePacket(size === 0 ? body : inflateExactly(body, size, offset), this.#to);
    if (converted.length <= MAX_FRAME_BYTES) return converted;
    throw frameError('frame-too-long', offset, `would take ${converted.length} bytes on the other connection`);
  }
}

function inflateExactly(zlib: Buffer, size: number, offset: number): Buffer {
  const problem = `does not hold a valid zlib stream of the ${size} bytes that it declares`;
  let packet: Buffer;
  try {
    packet = inflate(zlib, size);
  } catch (cause) {
    throw frameError('invalid-compression', offset, problem, cause);
  }
  if (packet.length !== size) throw frameError('invalid-compression', offset, problem);
  return packet;
}
