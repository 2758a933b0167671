// Packet streams in plain JavaScript: no allocation, and no branch on the length of an id.
import { SPAWN_ID, VELOCITY_ID } from '../inputs/minecraft.js';
import { BaselineFrames, idBytesOf, idOf, MAX_ROWS, STARVED, stopsOf } from './frames.js';
import { readVector, writeVector } from './lpvec3.js';

/** Clientbound, in the play state. It fills the columns that a PacketReader does. */
export class BaselineReader extends BaselineFrames {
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

  constructor(isCompressed: boolean) {
    super(isCompressed, [VELOCITY_ID, SPAWN_ID]);
  }

  push(piece: Uint8Array): this {
    if (!this.feed(piece)) this.count = this.spawnCount = 0;
    return this;
  }

  protected scan(start: number, end: number, origin: number): number {
    const { view, prefix, kind, entityId, vector, frameStart, frameEnd } = this;
    const lengthMask = prefix === 1 ? 0xff : 0xffff;
    let at = start;
    let row = 0;
    this.spawnCount = 0;
    while (at < end) {
      const length = view.getUint16(at, true) & lengthMask;
      if (length > 0x7f) {
        const after = this.passOver(at, end);
        if (after === STARVED) break;
        at = after;
        continue;
      }
      const next = (at + 1 + length) | 0;
      if (next > end) break;
      const id = view.getUint8(at + prefix);
      if (id === VELOCITY_ID || id === SPAWN_ID) {
        const word = view.getInt32(at + prefix + 1, true);
        const stops = stopsOf(word);
        let field = (at + prefix + 1 + idBytesOf(stops)) | 0;
        let entity = idOf(word, stops);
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

  #readSpawn(at: number, row: number): number {
    const view = this.view;
    const words = this.spawnWords;
    const spawn = this.spawnCount++;
    words[8 * spawn] = row;
    for (let i = 0; i < 4; i++) words[8 * spawn + 4 + i] = view.getInt32(at + 4 * i, true);
    words[8 * spawn + 1] = this.varInt(at + 16);
    for (let i = 0; i < 3; i++) this.position[3 * spawn + i] = view.getFloat64(this.cursor + 8 * i);
    const angles = readVector(view, this.cursor + 24, this.vector, 3 * row);
    words[8 * spawn + 3] = view.getInt32(angles, true) & 0xffffff;
    words[8 * spawn + 2] = this.varInt(angles + 3);
    return this.cursor;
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
