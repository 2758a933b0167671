// Packet streams without compression, in plain JavaScript: no allocation, and no branch on the length of an id.
import { SPAWN_ID, VELOCITY_ID } from '../inputs/minecraft.js';
import { readVector, writeVector } from './lpvec3.js';

const MAX_PUSH_BYTES = 65536;
/** A frame longer than this is none of ours, so it is skipped as it arrives. */
const MAX_KEPT_BYTES = 128;
const MAX_ROWS = MAX_PUSH_BYTES / 4 + MAX_KEPT_BYTES;

/** Clientbound, in the play state. It fills the columns that a PacketReader does. */
export class BaselineReader {
  count = 0;
  spawnCount = 0;
  readonly kind = new Uint8Array(MAX_ROWS);
  readonly entityId = new Int32Array(MAX_ROWS);
  readonly vector = new Float64Array(3 * MAX_ROWS);
  readonly frameStart = new Float64Array(MAX_ROWS);
  readonly frameEnd = new Float64Array(MAX_ROWS);
  /** By spawn: row, type, data, the three angles, and four words of UUID. */
  readonly spawnWords = new Int32Array(8 * MAX_ROWS);
  readonly position = new Float64Array(3 * MAX_ROWS);
  readonly #bytes = new Uint8Array(MAX_PUSH_BYTES + 2 * MAX_KEPT_BYTES);
  readonly #view = new DataView(this.#bytes.buffer);
  /** Bytes kept from the last push, or if negative, bytes of the next one to skip. */
  #kept = 0;
  #received = 0;
  /** Set by `#varInt`. */
  #cursor = 0;

  push(piece: Uint8Array): this {
    const kept = Math.max(0, this.#kept);
    const end = kept + piece.length;
    this.#bytes.set(piece, kept);
    const at = this.#scan(kept - this.#kept, end, this.#received - kept);
    if (at < end) this.#bytes.copyWithin(0, at, end);
    this.#kept = end - at;
    this.#received += piece.length;
    return this;
  }

  #scan(start: number, end: number, origin: number): number {
    const view = this.#view;
    const { kind, entityId, vector, frameStart, frameEnd } = this;
    let at = start;
    let row = 0;
    this.spawnCount = 0;
    while (at < end) {
      const length = view.getUint8(at);
      const next = (at + 1 + length) | 0;
      if (length > 0x7f) {
        const longLength = this.#varInt(at);
        if (this.#cursor > end) break;
        at = this.#cursor + longLength;
        continue;
      }
      if (next > end) break;
      const id = view.getUint8(at + 1);
      if (id === VELOCITY_ID || id === SPAWN_ID) {
        const word = view.getInt32(at + 2, true);
        const stops = ~word & 0x80808080;
        const bits = word & (stops ^ (stops - 1));
        let field = (at + 6 - (Math.clz32(stops & -stops) >> 3)) | 0;
        let entity = (bits & 0x7f) | ((bits >> 1) & 0x3f80) | ((bits >> 2) & 0x1fc000) | ((bits >> 3) & 0xfe00000);
        if (stops === 0) entity |= view.getUint8(field++) << 28;
        const last = id === SPAWN_ID ? this.#readSpawn(field, row) : readVector(view, field, vector, 3 * row);
        if (last !== next) throw new Error('Malformed packet');
        kind[row] = +(id === SPAWN_ID);
        entityId[row] = entity;
        frameStart[row] = origin + at;
        frameEnd[row++] = origin + next;
      }
      at = next;
    }
    this.count = row;
    return at;
  }

  #varInt(start: number): number {
    let at = start;
    let value = 0;
    for (let shift = 0, byte = 0x80; byte > 0x7f; shift += 7) {
      byte = this.#bytes[at++];
      value |= (byte & 0x7f) << shift;
    }
    this.#cursor = at;
    return value;
  }

  #readSpawn(at: number, row: number): number {
    const view = this.#view;
    const words = this.spawnWords;
    const spawn = this.spawnCount++;
    words[8 * spawn] = row;
    for (let i = 0; i < 4; i++) words[8 * spawn + 4 + i] = view.getInt32(at + 4 * i, true);
    words[8 * spawn + 1] = this.#varInt(at + 16);
    for (let i = 0; i < 3; i++) this.position[3 * spawn + i] = view.getFloat64(this.#cursor + 8 * i);
    const angles = readVector(view, this.#cursor + 24, this.vector, 3 * row);
    words[8 * spawn + 3] = view.getInt32(angles, true) & 0xffffff;
    words[8 * spawn + 2] = this.#varInt(angles + 3);
    return this.#cursor;
  }
}

/** By the leading zeros of an id: its length as a VarInt, and the "more" bits of its first four bytes. */
const ID_LENGTHS = Uint8Array.from({ length: 33 }, (_, zeros) => Math.max(1, Math.ceil((32 - zeros) / 7)));
const MORE_BITS = Int32Array.from(ID_LENGTHS, (length) => [0, 0x80, 0x8080, 0x808080, 0x80808080][length - 1]);

/** Returns the number of bytes. */
export function writeVelocities(ids: Int32Array, xyz: Float64Array, view: DataView): number {
  let at = 0;
  for (let row = 0; row < ids.length; row++) {
    const id = ids[row];
    const zeros = Math.clz32(id);
    const groups = (id & 0x7f) | ((id << 1) & 0x7f00) | ((id << 2) & 0x7f0000) | ((id << 3) & 0x7f000000);
    view.setInt32(at + 2, groups | MORE_BITS[zeros], true);
    if (zeros < 4) view.setUint8(at + 6, id >>> 28);
    const end = writeVector(xyz, 3 * row, view, (at + 2 + ID_LENGTHS[zeros]) | 0);
    view.setUint16(at, (end - at - 1) | (VELOCITY_ID << 8), true);
    at = end;
  }
  return at;
}
