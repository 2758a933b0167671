// Replaces whole bricks of a sparse grid, from palettes. Passes each through the scratch:  | records | colours | indices |
import { CHUNK_HEIGHT_SHIFT } from '../../../../assembly/voxel/layout.js';
import { BRICK_SHIFT } from '../../../../assembly/voxel/sparse/layout.js';
import { MAX_DATA_WORDS, RECORD_HEAD_WORDS, RECORDS_BYTES } from '../../../../assembly/voxel/sparse/scratch.js';
import type { Triple } from '../../types.js';
import type { Pool } from '../pool.js';
import { Records } from './records.js';

const BRICK_VOXELS = 1 << (3 * BRICK_SHIFT);
/** A record, and what writing it may overwrite after it. */
const MAX_RECORD_WORDS = RECORD_HEAD_WORDS + MAX_DATA_WORDS + 4;

/** 16 x 16 x 16 voxels, in the order `x + 16 z + 256 y`. @internal */
export interface Brick {
  /** In bricks. */
  x: number;
  y: number;
  z: number;
  /**
   * 0xRRGGBB, or -1 for air: a palette of up to 256, or without `indices` one for all voxels or one for each. With
   * 0x1000000 added, a colour varies a little in brightness from voxel to voxel, which only pictures show.
   */
  colors: ArrayLike<number>;
  indices?: Uint8Array;
}

/** Collects the records of one chunk in the scratch, and puts them into its slot together. */
class ChunkChange {
  readonly #records = new Records();
  #words = 0;

  constructor(
    private readonly pool: Pool,
    readonly index: Triple,
  ) {}

  add({ x, y, z, colors, indices }: Brick): void {
    const { heap, kernels, scratch } = this.pool.memory;
    const { vsid } = this.pool.meta;
    if (this.#words + MAX_RECORD_WORDS > RECORDS_BYTES / 4) this.#collect();
    const colorsAt = scratch.base + RECORDS_BYTES / 4;
    const indicesAt = indices === undefined ? 0 : 4 * (colorsAt + BRICK_VOXELS);
    heap.i32.set(colors, colorsAt);
    if (indices !== undefined) heap.u8.set(indices, indicesAt);
    // biome-ignore format: where the record goes, where the brick lies, and what it holds
    const end = kernels.recordBrick(
      4 * (scratch.base + this.#words),
      vsid, (x << BRICK_SHIFT) & (vsid - 1), (y << BRICK_SHIFT) & (vsid - 1), (z << BRICK_SHIFT) & (2 ** CHUNK_HEIGHT_SHIFT - 1),
      4 * colorsAt, colors.length, indicesAt,
    );
    this.#words = end / 4 - scratch.base;
    this.#records.count++;
  }

  commit(): void {
    const { pool, index } = this;
    this.#collect();
    const chunk = pool.chunks.prepareBricks?.(this.#records, pool.find(...index) >= 0);
    if (chunk === undefined) throw new TypeError('Only a sparse grid takes bricks');
    pool.write(index, chunk);
    if (!pool.chunks.hasSolidVoxel(pool.slotOf(...index))) pool.evict(index);
  }

  #collect(): void {
    const { heap, scratch } = this.pool.memory;
    this.#records.pieces.push(heap.u32.slice(scratch.base, scratch.base + this.#words));
    this.#records.words += this.#words;
    this.#words = 0;
  }
}

/** Each brick comes once. Those of one chunk should come together, and each is read before the next is asked for. */
export function replaceBricks(pool: Pool, bricks: Iterable<Brick>): void {
  const across = pool.vsidShift - BRICK_SHIFT;
  let change: ChunkChange | undefined;
  for (const brick of bricks) {
    const index: Triple = [brick.x >> across, brick.y >> across, brick.z >> (CHUNK_HEIGHT_SHIFT - BRICK_SHIFT)];
    if (change === undefined || change.index.some((value, axis) => value !== index[axis])) {
      change?.commit();
      change = new ChunkChange(pool, index);
    }
    change.add(brick);
  }
  change?.commit();
}
