// What the packet baselines share: joining pushes, and passing over frames that are long or compressed.
import { firstByteOf } from './zlib-head.js';

const MAX_PUSH_BYTES = 65536;
/** A compressed frame is judged by this much. */
const HEAD_BYTES = 256;
export const MAX_ROWS = MAX_PUSH_BYTES / 3 + HEAD_BYTES;
export const STARVED = -1;

export abstract class BaselineFrames {
  protected readonly buffer = new ArrayBuffer(MAX_PUSH_BYTES + 2 * HEAD_BYTES);
  protected readonly bytes = new Uint8Array(this.buffer);
  protected readonly view = new DataView(this.buffer);
  /** The bytes before a short frame's packet id. */
  protected readonly prefix: number;
  /** Set by `varInt`. */
  protected cursor = 0;
  /** Bytes kept from the last push, or if negative, bytes of the next one to skip. */
  #kept = 0;
  #received = 0;
  readonly #watched: number[];

  constructor(isCompressed: boolean, watched: number[]) {
    this.prefix = isCompressed ? 2 : 1;
    this.#watched = watched;
  }

  /** Returns the offset of the first frame that is not read, which may lie past `end`. */
  protected abstract scan(start: number, end: number, origin: number): number;

  /** Returns false if all of `piece` belongs to a frame that is being skipped. */
  protected feed(piece: Uint8Array): boolean {
    const kept = Math.max(0, this.#kept);
    const end = kept + piece.length;
    const isScanned = -this.#kept < piece.length;
    if (isScanned) this.bytes.set(piece, kept);
    const at = isScanned ? this.scan(kept - this.#kept, end, this.#received - kept) : -this.#kept;
    if (at < end) this.bytes.copyWithin(0, at, end);
    this.#kept = end - at;
    this.#received += piece.length;
    return isScanned;
  }

  /** The end of a frame that is long or compressed, or STARVED. These inputs have none that matters. */
  protected passOver(at: number, end: number): number {
    const length = this.varInt(at);
    const next = this.cursor + length;
    if (this.cursor > end || Math.min(next, this.cursor + (this.prefix === 1 ? 1 : HEAD_BYTES)) > end) return STARVED;
    const isDeflated = this.prefix === 2 && this.varInt(this.cursor) > 0;
    const id = isDeflated ? firstByteOf(this.view, this.cursor) : this.bytes[this.cursor];
    if (this.#watched.includes(id)) throw new Error('A long packet that matters');
    return next;
  }

  protected varInt(start: number): number {
    let at = start;
    let value = 0;
    for (let shift = 0, byte = 0x80; byte > 0x7f; shift += 7) {
      byte = this.bytes[at++];
      value |= (byte & 0x7f) << shift;
    }
    this.cursor = at;
    return value;
  }
}

/** The top bits that are clear in the four bytes of an entity id. The next two take it as `stops`. */
export const stopsOf = (word: number) => ~word & 0x80808080;

/** 4 if the id has five bytes. */
export const idBytesOf = (stops: number) => 4 - ((Math.clz32(stops & -stops) >> 3) & 3);

export function idOf(word: number, stops: number): number {
  const bits = word & (stops ^ (stops - 1));
  return (bits & 0x7f) | ((bits >> 1) & 0x3f80) | ((bits >> 2) & 0x1fc000) | ((bits >> 3) & 0xfe00000);
}
