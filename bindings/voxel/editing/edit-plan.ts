import { CHUNK_HEIGHT, CHUNK_HEIGHT_SHIFT, COLUMN_WORDS, NEUTRAL_BRIGHTNESS } from '../../../assembly/voxel/layout.js';
import { RUN_CLEAR, RUN_EXPOSE, RUN_SET } from '../../../assembly/voxel/storage/layout.js';
import type { Pool } from '../storage/pool.js';
import { bitmapWords } from '../storage/pool-shape.js';
import { columnOf, lowestBit } from '../storage/read-chunk.js';
import type { Triple } from '../types.js';
import { ChunkEdit } from './chunk-edit.js';
import type { Shape } from './shapes.js';

const Z_MASK = CHUNK_HEIGHT - 1;

/** What a search along a column looks for. Each odd one is the opposite of the one before. */
const SOLID = 0;
const AIR = 1;
const UNCOLORED = 2;
const AIR_OR_COLORED = 3;

/** Collects an edit as runs by chunk, and changes nothing. So whatever refuses an edit does it in time. */
export class EditPlan {
  /** By slot. */
  readonly chunks = new Map<number, ChunkEdit>();
  #latest: ChunkEdit | undefined;

  constructor(readonly pool: Pool) {}

  /** Sets a run that lies in one chunk. Returns the chunk that is in the way, if its slot is taken. */
  set(x: number, y: number, firstZ: number, lastZ: number, color: number): Triple | undefined {
    const { pool } = this;
    const chunkX = x >> pool.vsidShift;
    const chunkY = y >> pool.vsidShift;
    const chunkZ = firstZ >> CHUNK_HEIGHT_SHIFT;
    const edit = this.#editOf(pool.slotOf(chunkX, chunkY, chunkZ), chunkX, chunkY, chunkZ);
    const { index } = edit;
    if (index[0] !== chunkX || index[1] !== chunkY || index[2] !== chunkZ) return index;
    edit.add(columnOf(pool, x, y), firstZ & Z_MASK, lastZ & Z_MASK, RUN_SET, (NEUTRAL_BRIGHTNESS << 24) | color);
    return undefined;
  }

  /**
   * Has voxels store the colour that they borrow, where a change of this run would alter it. That takes the first
   * solid voxel of the column and the first after the run, from which the others then borrow.
   * Runs apply in order, so this comes before any `set` in the column.
   */
  keepColorsAround(x: number, y: number, firstZ: number, lastZ: number, kind: number): void {
    const slot = this.#find(x, y, firstZ);
    const top = firstZ & ~Z_MASK;
    const bottom = firstZ | Z_MASK;
    if (slot < 0 || this.#search(slot, x, y, top, bottom, UNCOLORED) > bottom) return;
    const first = this.#search(slot, x, y, top, bottom, SOLID);
    if (first < firstZ) this.#expose(x, y, first, first);
    const next = this.#search(slot, x, y, lastZ + 1, bottom, SOLID);
    if (next > bottom || (kind === RUN_SET && this.#lendsOnlyToBuried(slot, x, y, lastZ))) return;
    this.#expose(x, y, next, next);
  }

  /**
   * Whether a voxel stores a colour, and all that borrow it lie in the ground right after it. Those may follow when
   * it is recoloured: one more colour would shift, and so upload, the offsets of all later columns.
   */
  #lendsOnlyToBuried(slot: number, x: number, y: number, z: number): boolean {
    const bottom = z | Z_MASK;
    if (this.#search(slot, x, y, z, z, AIR) === z || this.#search(slot, x, y, z, z, UNCOLORED) === z) return false;
    const end = this.#search(slot, x, y, z + 1, bottom, AIR_OR_COLORED);
    const nextSolid = this.#search(slot, x, y, end, bottom, SOLID);
    const isOverCave = nextSolid > end && nextSolid <= bottom;
    return (
      !isOverCave &&
      !this.#hasAir(x - 1, y, z + 1, end - 1) &&
      !this.#hasAir(x + 1, y, z + 1, end - 1) &&
      !this.#hasAir(x, y - 1, z + 1, end - 1) &&
      !this.#hasAir(x, y + 1, z + 1, end - 1)
    );
  }

  /** A chunk that is not resident is unknown, and does not count as air. */
  #hasAir(x: number, y: number, firstZ: number, lastZ: number): boolean {
    const slot = this.#find(x, y, firstZ);
    return slot >= 0 && this.#search(slot, x, y, firstZ, lastZ, AIR) <= lastZ;
  }

  /** Clears a run of `shape` that lies in one chunk, and colours the voxels that this lays bare. */
  clear(shape: Shape, x: number, y: number, firstZ: number, lastZ: number): void {
    const slot = this.#find(x, y, firstZ);
    if (slot < 0) return;
    for (let start = this.#search(slot, x, y, firstZ, lastZ, SOLID); start <= lastZ; ) {
      const end = this.#search(slot, x, y, start, lastZ, AIR);
      this.keepColorsAround(x, y, start, end - 1, RUN_CLEAR);
      this.#exposeOutside(shape, x, y, start - 1, end);
      this.#add(slot, x, y, start, end - 1, RUN_CLEAR);
      this.#exposeOutside(shape, x, y - 1, start, end - 1);
      this.#exposeOutside(shape, x - 1, y, start, end - 1);
      this.#exposeOutside(shape, x + 1, y, start, end - 1);
      this.#exposeOutside(shape, x, y + 1, start, end - 1);
      start = this.#search(slot, x, y, end, lastZ, SOLID);
    }
  }

  #exposeOutside(shape: Shape, x: number, y: number, firstZ: number, lastZ: number): void {
    const shapeFirst = shape.firstZ(x, y);
    this.#expose(x, y, firstZ, Math.min(lastZ, shapeFirst - 1));
    if (shapeFirst <= lastZ) this.#expose(x, y, Math.max(firstZ, shape.lastZ(x, y) + 1), lastZ);
  }

  /** The run lies in one chunk. A chunk with nothing to colour is left out, and so does not count as edited. */
  #expose(x: number, y: number, firstZ: number, lastZ: number): void {
    const slot = firstZ > lastZ ? -1 : this.#find(x, y, firstZ);
    if (slot < 0) return;
    const start = this.#search(slot, x, y, firstZ, lastZ, UNCOLORED);
    if (start <= lastZ) this.#add(slot, x, y, start, lastZ, RUN_EXPOSE);
  }

  #find(x: number, y: number, z: number): number {
    return this.pool.find(x >> this.pool.vsidShift, y >> this.pool.vsidShift, z >> CHUNK_HEIGHT_SHIFT);
  }

  /** The first z of a run in a resident chunk whose voxel is as `wanted`, or `lastZ + 1`. */
  #search(slot: number, x: number, y: number, firstZ: number, lastZ: number, wanted: number): number {
    const { pool } = this;
    const { u32 } = pool.memory.heap;
    const textured = pool.occupancyAt(slot) + columnOf(pool, x, y) * COLUMN_WORDS;
    const solid = textured + bitmapWords(pool.meta.vsid, 0);
    for (let z = firstZ; z <= lastZ; z = (z | 31) + 1) {
      const word = (z & Z_MASK) >> 5;
      const solidBits = u32[solid + word];
      const found = wanted < UNCOLORED ? solidBits : solidBits & ~u32[textured + word];
      const bits = wanted & 1 ? ~found : found;
      if (bits >>> z !== 0) return Math.min(z + lowestBit(bits >>> z), lastZ + 1);
    }
    return lastZ + 1;
  }

  #add(slot: number, x: number, y: number, firstZ: number, lastZ: number, kind: number): void {
    const { vsidShift } = this.pool;
    const edit = this.#editOf(slot, x >> vsidShift, y >> vsidShift, firstZ >> CHUNK_HEIGHT_SHIFT);
    edit.add(columnOf(this.pool, x, y), firstZ & Z_MASK, lastZ & Z_MASK, kind, 0);
  }

  /** The edit of whichever chunk has the slot. An empty slot goes to chunk (x, y, z). */
  #editOf(slot: number, x: number, y: number, z: number): ChunkEdit {
    let edit = this.#latest?.slot === slot ? this.#latest : this.chunks.get(slot);
    if (edit === undefined) {
      edit = new ChunkEdit(this.pool.indexIn(slot) ?? [x, y, z], slot);
      this.chunks.set(slot, edit);
    }
    this.#latest = edit;
    return edit;
  }
}
