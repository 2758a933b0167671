import { MAX_PACKET_BYTES, NEXT_TOO_LONG, NEXT_UNSEEN } from '../../../assembly/minecraft-protocol/layout.js';
import { KinevoxError } from '../../core/errors.js';
import { Carry } from '../carry.js';
import type { Client } from '../client.js';
import { frameTooLong, inflate, openContent } from '../frames.js';
import { parseWithLight } from './light.js';
import { PLAIN_PLAN, type Plan, planFor } from './plan.js';
import { splitPiece } from './split.js';

/** The index in `bytes` of the length before `content`, whose VarInt has 7 bits in a byte. */
function frameStart(bytes: Buffer, content: Buffer): number {
  return content.byteOffset - bytes.byteOffset - Math.ceil((32 - Math.clz32(content.length)) / 7);
}

/**
 * Does the work of a client's splitter and decompressor, and of its parser for hot packets, without a stream between
 * them. Every packet still leaves through the client's deserializer, so bundles and events are the client's own.
 */
export class Intake {
  readonly carry = new Carry();
  readonly #client: Client;
  /** Not thrown, so that it cannot be mistaken for the error of a listener. */
  #fault: KinevoxError | undefined;

  constructor(client: Client) {
    this.#client = client;
  }

  /** Emits the packets that `piece` completes. Returns the fault of a frame after which the stream cannot go on. */
  push(piece: Buffer): KinevoxError | undefined {
    const bytes = this.carry.join(piece);
    if (bytes === undefined) return undefined;
    let [end, next] = [0, NEXT_UNSEEN];
    while (end < bytes.length && next === NEXT_UNSEEN && this.#fault === undefined) {
      ({ end, next } = this.#emitPiece(bytes, end));
    }
    this.carry.keep(bytes, end, next);
    if (next === NEXT_TOO_LONG) this.#fault ??= frameTooLong(this.carry.offset);
    return this.#fault;
  }

  #emitPiece(bytes: Buffer, start: number): { end: number; next: number } {
    const client = this.#client;
    const { deserializer, decompressor } = client;
    const plan = client.state === 'play' && !client.isServer ? planFor(deserializer.proto) : PLAIN_PLAN;
    const piece = splitPiece(bytes, start, decompressor !== null, plan.shapes);
    for (const frame of piece.frames) {
      // After an error of its parser, a client emits no more packets.
      if (deserializer.destroyed) break;
      if ('metadata' in frame) deserializer.push(frame);
      else this.#emitContent(frame, this.carry.offset + frameStart(bytes, frame), plan);
      if (client.deserializer === deserializer && client.decompressor === decompressor && !this.#fault) continue;
      // A listener changed the state or turned compression on, so the later frames must be read again.
      const last = 'metadata' in frame ? frame.fullBuffer : frame;
      return { end: last.byteOffset + last.length - bytes.byteOffset, next: NEXT_UNSEEN };
    }
    return piece;
  }

  #emitContent(content: Buffer, offset: number, { lightIds }: Plan): void {
    const { deserializer, decompressor } = this.#client;
    const packet = decompressor === null ? content : this.#decompress(content, offset);
    if (packet === undefined || packet.length === 0) return;
    const parsed = lightIds.includes(packet[0]) ? parseWithLight(deserializer.proto, packet) : undefined;
    if (parsed !== undefined) deserializer.push(parsed);
    else deserializer._transform(packet, 'binary', (error) => error && deserializer.destroy(error));
  }

  /** As minecraft-protocol does, it logs a broken zlib stream and skips it, and takes one of the wrong size. */
  #decompress(content: Buffer, offset: number): Buffer | undefined {
    if (content[0] === 0) return content.subarray(1);
    try {
      const { size, body } = openContent(content, offset);
      return size === 0 ? body : inflate(body, size, MAX_PACKET_BYTES);
    } catch (error) {
      if (error instanceof KinevoxError) this.#fault = error;
      else if (!this.#client.hideErrors) console.error(`Skipped the frame at byte ${offset}: ${error}`);
      return undefined;
    }
  }
}
