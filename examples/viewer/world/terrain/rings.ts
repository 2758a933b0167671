// The terrain out to the horizon: grids of ever larger voxels about one point, each left open where a finer one has a chunk.
import { ChunkStreamer, type Grid, type VoxelScene } from 'kinevox/voxel';
import type { Triple } from '../viewpoint.js';
import { TERRAIN_VSID, terrainChunk, toZ } from './chunks.js';
import { SEA_LEVEL } from './landscape.js';

/** Voxel sizes, and chunks on each side. No size is above `TERRAIN_VSID`, so a finer chunk covers whole columns. */
const RINGS = [
  { scale: 1, radius: 12 },
  { scale: 2, radius: 11 },
  { scale: 4, radius: 10 },
  { scale: 8, radius: 10 },
  { scale: 32, radius: 7 },
];
const POOL_SIDE = 32;
/** A few chunks, so that the rings take turns often. */
const BYTES_PER_UPDATE = 40_000;

/** Once all is loaded, there is ground at least this far from the point on every side. */
export const TERRAIN_REACH = TERRAIN_VSID * Math.max(...RINGS.map(({ scale, radius }) => scale * radius));

interface Ring {
  scale: number;
  grid: Grid;
  streamer: ChunkStreamer;
  /** The keys of the resident chunks. It is asked for every column of a coarser chunk. */
  resident: Set<number>;
  /** The chunks under which a finer ring has changed since they were made. */
  stale: Map<number, Triple>;
}

const keyOf = (chunkX: number, chunkY: number) => chunkX * 2 ** 26 + chunkY;
const chunkAt = (scale: number, coordinate: number) => Math.floor(coordinate / (scale * TERRAIN_VSID));

export class TerrainRings {
  /** From fine to coarse. */
  readonly #rings: Ring[];
  #turns = 0;

  constructor(scene: VoxelScene) {
    this.#rings = RINGS.map(({ scale, radius }, depth) => {
      const grid = scene.addGrid({ vsid: TERRAIN_VSID, poolDims: [POOL_SIDE, POOL_SIDE, 1], storage: 'sparse' });
      grid.setPose({ voxelSize: scale, position: [0, 0, toZ(SEA_LEVEL) * (1 - scale)] });
      // Without a `save` option the grid keeps edited chunks, so a hole is still there after a long flight.
      const streamer = new ChunkStreamer(grid, {
        source: (index) => this.#makeChunk(depth, index),
        radius: [radius, radius, 0],
        bytesPerUpdate: BYTES_PER_UPDATE,
        bounds: { min: [-Infinity, -Infinity, 0], max: [Infinity, Infinity, 0] },
      });
      return { scale, grid, streamer, resident: new Set(), stale: new Map() };
    });
  }

  /** The grid of the real voxels. */
  get ground(): Grid {
    return this.#rings[0].grid;
  }

  /** All chunks of the ground that were edited, loaded or not. */
  async editedChunks(): Promise<ReturnType<ChunkStreamer['unsavedChunks']>> {
    const [{ streamer }] = this.#rings;
    // An edit may reach into a chunk that has yet to be made.
    await streamer.flush();
    return streamer.unsavedChunks();
  }

  /** Whether a grid only stands in for distant ground. */
  isDistant(grid: Grid): boolean {
    return this.#rings.some((ring) => ring.grid === grid && ring.scale > 1);
  }

  /** Loads the chunks around a point for about so many milliseconds. Returns whether more are to come. */
  stream(x: number, y: number, milliseconds: number): boolean {
    const end = performance.now() + milliseconds;
    const count = this.#rings.length;
    let completeInARow = 0;
    do {
      const depth = this.#turns++ % count;
      const { loaded, evicted, failed, missing } = this.#rings[depth].streamer.update([x, y, toZ(SEA_LEVEL)]);
      if (failed.length > 0) throw failed[0].error;
      for (const index of [...evicted, ...loaded]) this.#noteChange(depth, index);
      completeInARow = missing === 0 ? completeInARow + 1 : 0;
    } while (completeInARow < count && (completeInARow > 0 || performance.now() < end));

    for (const [depth, { grid, stale }] of this.#rings.entries()) {
      for (const index of stale.values()) {
        if (grid.hasChunk(index)) grid.refreshChunk(index, this.#makeChunk(depth, index));
      }
      stale.clear();
    }
    return completeInARow < count;
  }

  #noteChange(depth: number, index: Readonly<Triple>): void {
    const { scale, grid, resident } = this.#rings[depth];
    resident[grid.hasChunk(index) ? 'add' : 'delete'](keyOf(index[0], index[1]));
    const [x, y] = index.map((chunk) => chunk * scale * TERRAIN_VSID);
    // The next ring that has a chunk there hides the change from all coarser ones.
    const above = this.#rings.slice(depth + 1).find((ring) => covers(ring, x, y));
    if (!above) return;
    const [chunkX, chunkY] = [chunkAt(above.scale, x), chunkAt(above.scale, y)];
    above.stale.set(keyOf(chunkX, chunkY), [chunkX, chunkY, 0]);
  }

  #makeChunk(depth: number, index: readonly number[]) {
    const finer = this.#rings.slice(0, depth);
    return terrainChunk(index, RINGS[depth].scale, (x, y) => finer.some((ring) => covers(ring, x, y)));
  }
}

function covers({ scale, resident }: Ring, x: number, y: number): boolean {
  return resident.has(keyOf(chunkAt(scale, x), chunkAt(scale, y)));
}
