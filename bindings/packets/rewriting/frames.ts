// One packet into its frame, and out of it.
import { MAX_FRAME_BYTES, MAX_PACKET_BYTES } from '../../../assembly/packets/layout.js';
import { expectArray } from '../../core/arguments.js';
import { sizeError } from '../../core/errors.js';
import { readVarInt, varInt } from '../../core/varint.js';
import { fflate } from '../reading/inflate.js';

/** Gives a packet as a zlib stream, as `deflateSync` of `node:zlib` does. */
export type Deflate = (packet: Uint8Array) => Uint8Array;

function expectAtMost(limit: number, bytes: number, what: string): void {
  if (bytes > limit) throw sizeError('too-large', `${what} must have at most ${limit} bytes, got ${bytes}`);
}

/** `name` is for errors. */
export function frameOf(name: string, packet: Uint8Array, threshold: number, deflate: Deflate | undefined): Uint8Array {
  expectArray(name, packet, 'Uint8Array');
  if (packet.length === 0) throw new RangeError(`${name} must start with a packet id, got no bytes`);
  expectAtMost(MAX_PACKET_BYTES, packet.length, name);
  const isDeflated = threshold >= 0 && packet.length >= threshold;
  const content = isDeflated ? (deflate ?? fflate().zlibSync)(packet) : packet;
  expectArray('the result of deflate', content, 'Uint8Array');
  const size = threshold < 0 ? [] : varInt(isDeflated ? packet.length : 0);
  expectAtMost(MAX_FRAME_BYTES, size.length + content.length, `the frame of ${name}`);
  const header = [...varInt(size.length + content.length), ...size];
  const frame = new Uint8Array(header.length + content.length);
  frame.set(header);
  frame.set(content, header.length);
  return frame;
}

/** A copy of what a frame holds that the kernel has checked: a zlib stream of `size` bytes, or the packet if that is 0. */
export function contentOf(frame: Uint8Array, threshold: number): { content: Uint8Array<ArrayBuffer>; size: number } {
  const start = readVarInt(frame, 0)?.end ?? 0;
  const size = threshold < 0 ? undefined : readVarInt(frame, start);
  return { content: frame.slice(size?.end ?? start), size: size?.value ?? 0 };
}
