// Tracking and rewriting protocol 770 in plain JavaScript, for just the packets that the traffic has.
import { MoveCause } from 'kinevox/packets';
import { IDS } from '../inputs/traffic.js';
import { BaselineFrames, idBytesOf, idOf, MAX_ROWS, STARVED, stopsOf } from './frames.js';

const {
  spawn: SPAWN,
  sync: SYNC,
  move: MOVE,
  moveAndRotate: MOVE_AND_ROTATE,
  rotate: ROTATE,
  head: HEAD,
  velocity: VELOCITY,
  remove: REMOVE,
} = IDS;
const DEGREES = 360 / 256;
const SLOTS = 1024;
const FREE = -1;
const IS_WATCHED = Uint8Array.from({ length: 256 }, (_, id) => Number(Object.values(IDS).includes(id)));

/** It fills the columns of `batch.moves`, and nothing else. */
export class BaselineTracker extends BaselineFrames {
  count = 0;
  readonly entityId = new Int32Array(MAX_ROWS);
  readonly type = new Int32Array(MAX_ROWS);
  readonly ticks = new Int32Array(MAX_ROWS);
  readonly cause = new Uint8Array(MAX_ROWS);
  readonly position = new Float64Array(3 * MAX_ROWS);
  readonly velocity = new Float64Array(3 * MAX_ROWS);
  readonly angles = new Float32Array(3 * MAX_ROWS);
  readonly onGround = new Uint8Array(MAX_ROWS);
  readonly frameStart = new Float64Array(MAX_ROWS);
  readonly #ids = new Int32Array(SLOTS).fill(FREE);
  /** By slot, in 16 numbers: position, velocity, the position in rounded 4096ths, angles, ground flag and type. */
  readonly #states = new Float64Array(16 * SLOTS);

  constructor() {
    super(true, Object.values(IDS));
  }

  push(piece: Uint8Array): this {
    if (!this.feed(piece)) this.count = 0;
    return this;
  }

  protected scan(start: number, end: number, origin: number): number {
    const { view, entityId, type, ticks, cause, position, velocity, angles, onGround, frameStart } = this;
    const ids = this.#ids;
    const states = this.#states;
    let at = start;
    let row = 0;
    while (at < end) {
      const length = view.getUint16(at, true);
      const next = length > 0x7f ? this.passOver(at, end) : (at + 1 + length) | 0;
      if (next === STARVED || (length <= 0x7f && next > end)) break;
      const id = view.getUint8(at + 2);
      if (length <= 0x7f && IS_WATCHED[id] !== 0) {
        const idStart = (at + 3 + +(id === REMOVE)) | 0;
        const word = view.getInt32(idStart, true);
        const entity = idOf(word, stopsOf(word));
        const field = (idStart + idBytesOf(stopsOf(word))) | 0;
        let slot = Math.imul(entity, 0x9e3779b1) >>> 22;
        while (ids[slot] !== entity && ids[slot] !== FREE) slot = (slot + 1) & (SLOTS - 1);
        const state = slot << 4;
        let size = 1;
        if (id === HEAD) {
          states[state + 11] = view.getInt8(field) * DEGREES;
          cause[row] = MoveCause.head;
        } else if (id === MOVE_AND_ROTATE || id === MOVE) {
          const x = view.getInt16(field);
          const y = view.getInt16(field + 2);
          const z = view.getInt16(field + 4);
          states[state + 6] += x;
          states[state + 7] += y;
          states[state + 8] += z;
          if (x !== 0) states[state] = states[state + 6] * (1 / 4096);
          if (y !== 0) states[state + 1] = states[state + 7] * (1 / 4096);
          if (z !== 0) states[state + 2] = states[state + 8] * (1 / 4096);
          size = 7;
          if (id === MOVE_AND_ROTATE) {
            states[state + 9] = view.getInt8(field + 6) * DEGREES;
            states[state + 10] = view.getInt8(field + 7) * DEGREES;
            size = 9;
          }
          states[state + 12] = view.getUint8(next - 1);
          cause[row] = MoveCause.move;
        } else if (id === VELOCITY) {
          states[state + 3] = view.getInt16(field) / 8000;
          states[state + 4] = view.getInt16(field + 2) / 8000;
          states[state + 5] = view.getInt16(field + 4) / 8000;
          size = 6;
          cause[row] = MoveCause.velocity;
        } else {
          ids[slot] = entity;
          size = this.#readRare(id, field, state, row) - field;
        }
        if (field + size !== next) throw new Error('Malformed packet');
        const out = 3 * row;
        position[out] = states[state];
        position[out + 1] = states[state + 1];
        position[out + 2] = states[state + 2];
        velocity[out] = states[state + 3];
        velocity[out + 1] = states[state + 4];
        velocity[out + 2] = states[state + 5];
        angles[out] = states[state + 9];
        angles[out + 1] = states[state + 10];
        angles[out + 2] = states[state + 11];
        onGround[row] = states[state + 12];
        entityId[row] = entity;
        type[row] = states[state + 13];
        ticks[row] = 0;
        frameStart[row++] = origin + at;
      }
      at = next;
    }
    this.count = row;
    return at;
  }

  /** Returns the offset after the packet. An entity that is removed keeps its slot, since it comes back. */
  #readRare(id: number, start: number, state: number, row: number): number {
    const { view } = this;
    const states = this.#states;
    this.cause[row] =
      id === SYNC
        ? MoveCause.sync
        : id === SPAWN
          ? MoveCause.spawn
          : id === ROTATE
            ? MoveCause.rotate
            : MoveCause.remove;
    if (id === REMOVE) return start;
    if (id === ROTATE) {
      for (let i = 0; i < 2; i++) states[state + 9 + i] = view.getInt8(start + i) * DEGREES;
      states[state + 12] = view.getUint8(start + 2);
      return start + 3;
    }
    if (id === SPAWN) states[state + 13] = this.varInt(start + 16);
    const at = id === SPAWN ? this.cursor : start;
    for (let axis = 0; axis < 3; axis++) {
      states[state + axis] = view.getFloat64(at + 8 * axis);
      states[state + 6 + axis] = Math.round(states[state + axis] * 4096);
    }
    if (id === SYNC) {
      states[state + 9] = view.getFloat32(at + 48);
      states[state + 10] = view.getFloat32(at + 52);
      states[state + 12] = view.getUint8(at + 56);
      return at + 57;
    }
    states[state + 10] = view.getInt8(at + 24) * DEGREES;
    states[state + 9] = view.getInt8(at + 25) * DEGREES;
    states[state + 11] = view.getInt8(at + 26) * DEGREES;
    states[state + 12] = 0;
    this.varInt(at + 27);
    for (let axis = 0; axis < 3; axis++) states[state + 3 + axis] = view.getInt16(this.cursor + 2 * axis) / 8000;
    return this.cursor + 6;
  }
}

export const SCALE = 0.6;
export const scaled = (steps: number) => Math.round((steps / 8000) * SCALE * 8000);

/** It has the scaling built in, and patches in place, since an old velocity never changes its length. */
export class BaselineRewriter extends BaselineFrames {
  #output: Uint8Array = new Uint8Array(0);

  constructor() {
    super(true, [SPAWN, VELOCITY]);
  }

  /** Each result has a buffer of its own, as kinevox's has. */
  push(piece: Uint8Array): Uint8Array {
    return this.feed(piece) ? this.#output : new Uint8Array(piece);
  }

  protected scan(start: number, end: number): number {
    const { view } = this;
    let at = start;
    while (at < end) {
      const length = view.getUint16(at, true);
      const next = length > 0x7f ? this.passOver(at, end) : (at + 1 + length) | 0;
      if (next === STARVED || (length <= 0x7f && next > end)) break;
      const id = view.getUint8(at + 2);
      if (length <= 0x7f && (id === VELOCITY || id === SPAWN)) {
        for (let field = next - 6; field < next; field += 2) view.setInt16(field, scaled(view.getInt16(field)));
      }
      at = next;
    }
    this.#output = new Uint8Array(new Uint8Array(this.buffer, 0, Math.min(at, end)));
    return at;
  }
}
