// One frame at a time: the long and the deflated ones, which the kernels leave to node:zlib.
import { constants, deflateSync, inflateSync } from 'node:zlib';
import { MAX_PACKET_BYTES } from '../../assembly/minecraft-protocol/layout.js';
import { KinevoxError } from '../core/errors.js';
import { readVarInt, varInt } from '../core/varint.js';

/** The most that a deflate stream can expand. */
const MAX_DEFLATE_RATIO = 1032;

/** A frame whose content is `size`, unless that is undefined, and `body`. */
export function frameOf(size: number | undefined, body: Uint8Array): Buffer {
  const head = size === undefined ? [] : varInt(size);
  return Buffer.concat([Uint8Array.of(...varInt(head.length + body.length), ...head), body]);
}

/** The frame that carries `packet` on a connection with that threshold. */
export function framePacket(packet: Uint8Array, threshold: number): Buffer {
  if (threshold < 0) return frameOf(undefined, packet);
  return packet.length < threshold ? frameOf(0, packet) : frameOf(packet.length, deflateSync(packet));
}

/** Inflates into one buffer if the result has `size` bytes. As in the game, the stream may lack its checksum. */
export function inflate(zlib: Uint8Array, size: number, maxOutputLength = size): Buffer {
  const chunkSize = Math.min(size, maxOutputLength, MAX_DEFLATE_RATIO * zlib.length) + constants.Z_MIN_CHUNK;
  return inflateSync(zlib, { chunkSize, maxOutputLength, finishFlush: constants.Z_SYNC_FLUSH });
}

export function frameError(code: string, offset: number, problem: string, cause?: unknown): KinevoxError {
  return new KinevoxError(code, `The frame at byte ${offset} ${problem}`, { offset, cause });
}

export function frameTooLong(offset: number): KinevoxError {
  return frameError('frame-too-long', offset, `is longer than the limit of ${MAX_PACKET_BYTES} bytes`);
}

/** The content of a frame on a compressed connection: the packet's size, or 0 if `body` is the packet itself. */
export function openContent(content: Buffer, offset: number): { size: number; body: Buffer } {
  const size = readVarInt(content, 0);
  if (size === undefined) throw frameError('invalid-compression', offset, 'does not start with a size');
  if (size.value > MAX_PACKET_BYTES) {
    const problem = `declares a packet of ${size.value} bytes; the limit is ${MAX_PACKET_BYTES}`;
    throw frameError('packet-too-long', offset, problem);
  }
  return { size: size.value, body: content.subarray(size.end) };
}
