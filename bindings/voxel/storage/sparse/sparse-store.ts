import { MAX_HEAP_BYTES } from '../../../core/heap.js';
import { badChunk } from '../../chunks/check-chunk.js';
import type { Bounds } from '../../geometry/bounds.js';
import type { Chunk, GridStaticMeta, OwnedChunk } from '../../types.js';
import type { ChunkRuns, ChunkStore, PendingEdit, PreparedChunk } from '../chunk-store.js';
import { editTooLarge, type SceneMemory } from '../scene-memory.js';
import { type Records, recordEdit } from './records.js';
import { mostFreshWords, mostTreeWords, SparseChunk } from './sparse-chunk.js';
import { readChunk, recordChunk } from './strips.js';

/** Keeps each chunk that has a solid voxel as a tree, in the layout of assembly/voxel/sparse/layout.ts. */
export class SparseStore implements ChunkStore {
  readonly leastBytes = 0;
  /** By slot. */
  readonly #trees = new Map<number, SparseChunk>();

  constructor(
    private readonly memory: SceneMemory,
    private readonly meta: GridStaticMeta,
  ) {}

  prepare(chunk: Required<Chunk>): PreparedChunk {
    const { memory } = this;
    const { vsid } = this.meta;
    const records = recordChunk(memory, vsid, chunk);
    if (records === undefined) throw badChunk(chunk, vsid);
    const words = mostTreeWords(vsid, records);
    const write = (slot: number) => {
      memory.reserveAbove(memory.occupancy, words);
      // First, so that the new tree can take the place of the old.
      this.#trees.get(slot)?.release();
      this.#keep(slot, new SparseChunk(memory, vsid, records));
    };
    return { bytes: 4 * words, write };
  }

  beginEdit(): PendingEdit {
    const { vsid } = this.meta;
    const changes = new Map<number, Records>();
    const madeOfAir = new WeakMap<Uint32Array, Records>();
    let words = 0;
    const add = ({ slot, runs }: ChunkRuns) => {
      const table = this.#tableAt(slot);
      const records = madeOfAir.get(runs) ?? recordEdit(this.memory, vsid, table, runs);
      if (table === 0) madeOfAir.set(runs, records);
      changes.set(slot, records);
      words += table === 0 ? mostTreeWords(vsid, records) : mostFreshWords(vsid, records);
      if (4 * words > MAX_HEAP_BYTES) throw editTooLarge(4 * words);
    };
    return { add, commit: () => this.#commit(changes, words) };
  }

  release(slot: number): void {
    const tree = this.#trees.get(slot);
    if (tree === undefined) return;
    tree.release();
    this.#trees.delete(slot);
    this.#point(slot, 0);
  }

  copy(slot: number): OwnedChunk {
    return readChunk(this.memory, this.meta.vsid, this.#tableAt(slot));
  }

  hasSolidVoxel(slot: number): number {
    return Number(this.#trees.has(slot));
  }

  bytesOf(slot: number): number {
    return 4 * (this.#trees.get(slot)?.liveWords ?? 0);
  }

  boxOf(slot: number): Bounds | undefined {
    return this.#trees.get(slot)?.measure();
  }

  #commit(changes: Map<number, Records>, words: number): void {
    const { memory } = this;
    const { vsid } = this.meta;
    memory.reserveAbove(memory.occupancy, words);
    for (const [slot, records] of changes) {
      const tree = this.#trees.get(slot);
      tree?.change(records);
      this.#keep(slot, tree ?? new SparseChunk(memory, vsid, records));
    }
    for (const slot of changes.keys()) {
      const tree = this.#trees.get(slot);
      // The edit is made, so a scene that is too full to compact a chunk just keeps its gaps.
      if (!tree?.isWasteful || !memory.tryReserveAbove(memory.occupancy, tree.liveWords)) continue;
      tree.compact();
      this.#keep(slot, tree);
    }
  }

  #keep(slot: number, tree: SparseChunk): void {
    this.#trees.set(slot, tree);
    if (tree.isAir) this.release(slot);
    else this.#point(slot, tree.table);
  }

  /** Ends every change of a slot. */
  #point(slot: number, table: number): void {
    const { memory, meta } = this;
    memory.setWord(memory.chunkColorsBase, meta.chunkColorsBaseOffset + slot, table);
    memory.setLength(memory.occupancy, Math.max(memory.occupancy.blocks.top, 1));
  }

  /** The address of a slot's sectors, or 0 for air. */
  #tableAt(slot: number): number {
    const tree = this.#trees.get(slot);
    return tree === undefined ? 0 : 4 * (this.memory.occupancy.base + tree.table);
  }
}
