// What a frame needs of each object, in typed columns: a map can have millions.
import * as layout from '../../../assembly/beatmap/layout.js';
import { KinevoxError } from '../../core/errors.js';
import { MAX_HEAP_BYTES } from '../../core/heap.js';
import type { Track } from '../load/model.js';

/** The tracks of an object. Objects with the same ones share the list. */
export interface TrackList {
  tracks: readonly Track[];
  /** The styles that are on it, by what else tells them apart. */
  readonly styles: Map<number, Style>;
}

/** What the objects of one group have in common. */
export interface Style {
  readonly index: number;
  readonly list: TrackList;
  /** The FLAG_ constants of the layout, but for those about static rotations. */
  readonly flags: number;
  /** A bit for each of OBJECT_PROPERTIES that the objects animate themselves. */
  readonly ownBits: number;
  /** The last parent that any of the tracks got before the objects spawned, where two compete. Else NONE. */
  readonly nodeAtSpawn: number;
}

const FLAG_BITS = 9;
const GROWTH = 1.25;

function grown<Column extends Float64Array | Int32Array>(column: Column, length: number): Column {
  const larger = new (column.constructor as new (length: number) => Column)(length);
  larger.set(column);
  return larger;
}

/** A body is a number: its row. It is live from its spawn up to, but not at, its end. */
export class Bodies {
  count = 0;
  readonly recordBytes = layout.JUMPING_RECORD_BYTES;
  readonly styles: Style[] = [];
  spawns: Float64Array;
  ends: Float64Array;
  /** The records of the layout, `recordBytes` apart, without their curves. */
  words: Int32Array;
  #floats: Float32Array;
  #doubles: Float64Array;
  #styleIndices: Int32Array;
  /** Where a body's curves start in `ownCurves`. */
  ownStarts: Int32Array;
  ownCurves: Int32Array = new Int32Array(64);
  #ownCount = 0;

  constructor(capacity: number) {
    this.#expectRoom(capacity);
    this.spawns = new Float64Array(capacity);
    this.ends = new Float64Array(capacity);
    this.#styleIndices = new Int32Array(capacity);
    this.ownStarts = new Int32Array(capacity);
    this.words = new Int32Array((capacity * this.recordBytes) / 4);
    this.#floats = new Float32Array(this.words.buffer);
    this.#doubles = new Float64Array(this.words.buffer);
  }

  /** A new body, of zeros. `object` is its place in `Beatmap.objects`. */
  add(object: number): number {
    if (this.count === this.spawns.length) this.#grow();
    this.setInteger(this.count, layout.RECORD_INDEX, object);
    return this.count++;
  }

  /** A new body with the record and the life of `body`. It still needs its style and curves. */
  copy(body: number): number {
    const copy = this.add(0);
    const words = this.recordBytes / 4;
    this.words.copyWithin(copy * words, body * words, (body + 1) * words);
    this.spawns[copy] = this.spawns[body];
    this.ends[copy] = this.ends[body];
    return copy;
  }

  styleOf(body: number): Style {
    return this.styles[this.#styleIndices[body]];
  }

  setStyle(body: number, list: TrackList, flags: number, ownBits: number, nodeAtSpawn = layout.NONE): void {
    const key = flags + (ownBits << FLAG_BITS) + (nodeAtSpawn + 1) * 2 ** (FLAG_BITS + layout.PROPERTY_COUNT);
    let style = list.styles.get(key);
    if (style === undefined) {
      style = { index: this.styles.length, list, flags, ownBits, nodeAtSpawn };
      list.styles.set(key, style);
      this.styles.push(style);
    }
    this.#styleIndices[body] = style.index;
  }

  /** `curves` has a curve or NONE for each of OBJECT_PROPERTIES. Returns the bits for the style. */
  setOwnCurves(body: number, curves: readonly number[]): number {
    if (this.#ownCount + curves.length > this.ownCurves.length)
      this.ownCurves = grown(this.ownCurves, 2 * this.#ownCount);
    this.ownStarts[body] = this.#ownCount;
    let bits = 0;
    for (let property = 0; property < curves.length; property++) {
      if (curves[property] === layout.NONE) continue;
      this.ownCurves[this.#ownCount++] = curves[property];
      bits |= 1 << property;
    }
    return bits;
  }

  /** The reverse of `setOwnCurves`. */
  ownCurvesOf(body: number): number[] {
    const { ownBits } = this.styleOf(body);
    let next = this.ownStarts[body];
    return Array.from({ length: layout.PROPERTY_COUNT }, (_, property) =>
      ownBits & (1 << property) ? this.ownCurves[next++] : layout.NONE,
    );
  }

  /** Its place in `Beatmap.objects`. */
  objectOf(body: number): number {
    return this.words[(body * this.recordBytes + layout.RECORD_INDEX) >>> 2];
  }

  /** Whether the quaternion in `field` is any rotation. */
  isTurned(body: number, field: number): boolean {
    return this.float(body, field) !== 0 || this.float(body, field + 4) !== 0 || this.float(body, field + 8) !== 0;
  }

  hitOf(body: number): number {
    return this.#doubles[(body * this.recordBytes + layout.RECORD_HIT) / 8];
  }

  setHit(body: number, clock: number): void {
    this.#doubles[(body * this.recordBytes + layout.RECORD_HIT) / 8] = clock;
  }

  float(body: number, field: number): number {
    return this.#floats[(body * this.recordBytes + field) >>> 2];
  }

  setFloat(body: number, field: number, value: number): void {
    this.#floats[(body * this.recordBytes + field) >>> 2] = value;
  }

  setInteger(body: number, field: number, value: number): void {
    this.words[(body * this.recordBytes + field) >>> 2] = value;
  }

  setFloats(body: number, field: number, x: number, y: number, z: number, w: number): void {
    const at = (body * this.recordBytes + field) >>> 2;
    const floats = this.#floats;
    floats[at] = x;
    floats[at + 1] = y;
    floats[at + 2] = z;
    floats[at + 3] = w;
  }

  setVector(body: number, field: number, vector: readonly number[]): void {
    this.setFloats(body, field, vector[0], vector[1], vector[2], vector[3]);
  }

  #expectRoom(count: number): void {
    if (count * this.recordBytes <= MAX_HEAP_BYTES) return;
    throw new KinevoxError('too-large', `The compiled beatmap takes more than the limit of ${MAX_HEAP_BYTES} bytes`);
  }

  #grow(): void {
    this.#expectRoom(this.count + 1);
    const capacity = Math.min(Math.ceil(this.count * GROWTH) + 64, Math.floor(MAX_HEAP_BYTES / this.recordBytes));
    this.spawns = grown(this.spawns, capacity);
    this.ends = grown(this.ends, capacity);
    this.#styleIndices = grown(this.#styleIndices, capacity);
    this.ownStarts = grown(this.ownStarts, capacity);
    this.words = grown(this.words, (capacity * this.recordBytes) / 4);
    this.#floats = new Float32Array(this.words.buffer);
    this.#doubles = new Float64Array(this.words.buffer);
  }
}
