import { CHUNK_HEIGHT } from '../../../assembly/voxel/layout.js';
import { type ErrorPlace, KinevoxError, sizeError } from '../../core/errors.js';
import { formatTriple } from '../geometry/arguments.js';
import { type Bounds, forEachCell, isSameCell } from '../geometry/bounds.js';
import type { Arrivals } from '../storage/arrivals.js';
import { type Edit, keyOf, type ListEdit, type ShapeEdit } from '../storage/edit-store.js';
import type { Pool } from '../storage/pool.js';
import type { Triple } from '../types.js';
import { meetsBox } from './shapes.js';
import { chunkOf } from './slot-collision.js';

/** Each must be loaded from the source, changed and saved. */
const MAX_AWAITED_CHUNKS = 65536;

interface AwaitedChunk {
  readonly index: Triple;
  /** Whether the edit is also made in the pool, so that it shows before the chunk arrives. */
  readonly isShown: boolean;
  edit?: Edit;
}

const cellCount = ({ min, max }: Bounds) =>
  min.reduce((count, low, axis) => count * Math.max(max[axis] - low + 1, 0), 1);

const tooManyChunks = () =>
  sizeError('too-large', `An edit may reach ${MAX_AWAITED_CHUNKS} chunks that have not arrived: make it in parts`);

function pickVoxels({ xyz, colors }: ListEdit, voxels: number[]): ListEdit {
  const picked = new Int32Array(3 * voxels.length).map((_, at) => xyz[3 * voxels[Math.floor(at / 3)] + (at % 3)]);
  return { xyz: picked, colors: colors && Uint32Array.from(voxels, (voxel) => colors[voxel]) };
}

/** The part of one edit of a streamed grid that must wait for its chunks. Nothing changes before `commit`. */
export class Deferral {
  readonly #awaited = new Map<string, AwaitedChunk>();
  readonly #takenSlots = new Set<number>();

  constructor(
    private readonly pool: Pool,
    private readonly arrivals: Arrivals,
    private readonly isClearing: boolean,
  ) {}

  /**
   * Takes a chunk in which the edit names a voxel.
   *
   * @throws KinevoxError `out-of-bounds` if the edit would change a chunk that no streamer brings back.
   */
  add(index: Triple, place?: ErrorPlace): void {
    const { pool, arrivals } = this;
    const slot = pool.slotOf(...index);
    const isResident = pool.find(...index) >= 0;
    if (!arrivals.isInWorld(index)) {
      if (this.isClearing && !isResident) return;
      const bounds = `${formatTriple(arrivals.world.min)} to ${formatTriple(arrivals.world.max)}`;
      const message = `The edit reaches chunk ${formatTriple(index)}, outside the streamer's bounds of ${bounds}`;
      throw new KinevoxError('out-of-bounds', message, place);
    }
    if (arrivals.has(slot, index) || this.#awaited.has(keyOf(index))) return;
    const isFree = pool.indexIn(slot) === undefined && !arrivals.hasAny(slot) && !this.#takenSlots.has(slot);
    this.#awaited.set(keyOf(index), { index, isShown: isResident || isFree });
    this.#takenSlots.add(slot);
    if (this.#awaited.size > MAX_AWAITED_CHUNKS) throw tooManyChunks();
  }

  /** `add` for all chunks of a shape. */
  addShape(edit: ShapeEdit): void {
    const { pool } = this;
    const { world } = this.arrivals;
    const size = [pool.meta.vsid, pool.meta.vsid, CHUNK_HEIGHT];
    const addIfMet = (index: Triple) => {
      const min = index.map((value, axis) => value * size[axis]) as Triple;
      if (meetsBox(edit.shape, { min, max: min.map((low, axis) => low + size[axis] - 1) as Triple })) this.add(index);
    };
    const all = { min: chunkOf(pool, edit.shape.min), max: chunkOf(pool, edit.shape.max) };
    if (cellCount(all) > MAX_AWAITED_CHUNKS && this.isClearing) {
      // Beyond the world, only resident chunks have anything to clear.
      for (const index of pool.chunkIndices()) addIfMet(index);
      for (let axis = 0; axis < 3; axis++) {
        all.min[axis] = Math.max(all.min[axis], world.min[axis]);
        all.max[axis] = Math.min(all.max[axis], world.max[axis]);
      }
    }
    if (cellCount(all) > MAX_AWAITED_CHUNKS + pool.meta.totalSlots) throw tooManyChunks();
    if (cellCount(all) > 0) forEachCell(all, addIfMet);
    for (const chunk of this.#awaited.values()) chunk.edit = edit;
  }

  /** Follows `add` for all chunks of a list. Gives each awaited one its voxels, and returns those to change now. */
  splitList(edit: ListEdit): ListEdit {
    if (this.#awaited.size === 0) return edit;
    const voxelsByChunk = new Map(Array.from(this.#awaited.values(), (chunk) => [chunk, [] as number[]]));
    const shown = [];
    let [index, awaited]: [Triple?, AwaitedChunk?] = [];
    for (let voxel = 0; 3 * voxel < edit.xyz.length; voxel++) {
      const own = chunkOf(this.pool, edit.xyz, 3 * voxel);
      if (index === undefined || !isSameCell(index, own)) [index, awaited] = [own, this.#awaited.get(keyOf(own))];
      if (awaited !== undefined) voxelsByChunk.get(awaited)?.push(voxel);
      if (awaited === undefined || awaited.isShown) shown.push(voxel);
    }
    for (const [chunk, voxels] of voxelsByChunk) chunk.edit = pickVoxels(edit, voxels);
    return pickVoxels(edit, shown);
  }

  /** Whether the edit of a chunk that was added must leave the pool alone. */
  hides(index: Triple): boolean {
    return this.#awaited.size > 0 && this.#awaited.get(keyOf(index))?.isShown === false;
  }

  commit(): void {
    for (const { index, edit } of this.#awaited.values()) this.pool.edits.defer(index, edit as Edit);
  }
}
