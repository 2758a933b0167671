import { MAX_MIPS } from '../../../../assembly/voxel/layout.js';
import { BRICK_SIDE } from '../../../../assembly/voxel/sparse/layout.js';
import { MAX_HEAP_BYTES } from '../../../core/heap.js';
import { badChunk } from '../../chunks/check-chunk.js';
import { partsOf, type RunChunk, toRunChunk } from '../../chunks/run-chunk.js';
import type { Bounds } from '../../geometry/bounds.js';
import type { Chunk, GridStaticMeta, OwnedChunk } from '../../types.js';
import type { ChunkRuns, ChunkStore, PendingEdit, PreparedChunk, StoreKind } from '../chunk-store.js';
import { editTooLarge, type SceneMemory } from '../scene-memory.js';
import { Records, recordEdit } from './records.js';
import { mostFreshWords, mostTreeWords, SparseChunk } from './sparse-chunk.js';
import { readChunk, readStrips, recordStrips, scratchWords } from './strips.js';

/** Keeps each chunk that has a solid voxel as a tree, in the layout of assembly/voxel/sparse/layout.ts. */
class SparseStore implements ChunkStore {
  readonly leastBytes = 0;
  /** By slot. */
  readonly #trees = new Map<number, SparseChunk>();

  constructor(
    private readonly memory: SceneMemory,
    private readonly meta: GridStaticMeta,
  ) {}

  prepare(chunk: Required<Chunk>): PreparedChunk {
    const { vsid } = this.meta;
    const records = new Records();
    if (!recordStrips(this.memory, vsid, chunk, 0, records)) throw badChunk(chunk, vsid);
    return this.#prepared(records);
  }

  prepareRuns(chunk: RunChunk, checkSize?: (bytes: number) => void): PreparedChunk {
    const { vsid } = this.meta;
    const records = new Records();
    let front = 0;
    for (const strip of partsOf(chunk, BRICK_SIDE)) {
      recordStrips(this.memory, vsid, strip, front, records);
      checkSize?.(4 * mostTreeWords(vsid, records));
      front += BRICK_SIDE;
    }
    return this.#prepared(records);
  }

  prepareBricks(records: Records, isResident: boolean): PreparedChunk {
    if (!isResident) return this.#prepared(records);
    const words = Math.max(mostTreeWords(this.meta.vsid, records), mostFreshWords(this.meta.vsid, records));
    return { bytes: 4 * words, write: (slot) => this.#commit(new Map([[slot, records]]), words) };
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

  releaseAll(): void {
    for (const slot of this.#trees.keys()) this.release(slot);
  }

  copy(slot: number): OwnedChunk {
    return readChunk(this.memory, this.meta.vsid, this.#tableAt(slot));
  }

  copyRuns(slot: number): RunChunk {
    return toRunChunk(this.meta.vsid, readStrips(this.memory, this.meta.vsid, this.#tableAt(slot)));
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

  #prepared(records: Records): PreparedChunk {
    const { memory } = this;
    const { vsid } = this.meta;
    const words = mostTreeWords(vsid, records);
    const write = (slot: number) => {
      memory.reserveAbove(memory.occupancy, words);
      // First, so that the new tree can take the place of the old.
      this.#trees.get(slot)?.release();
      this.#keep(slot, new SparseChunk(memory, vsid, records));
    };
    return { bytes: 4 * words, write };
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

const noMips = () => new Array<number>(MAX_MIPS).fill(0);

export const SPARSE: StoreKind = {
  hasPrivateLayout: true,
  slotLayout: () => ({ occWordsPerSlot: 0, offsetsWordsPerSlot: 0, mipOccRel: noMips(), mipCoffRel: noMips() }),
  scratchWords,
  // Empty space costs only the time to build it, so chunks are no wider than the model. From 32 up they have all mips.
  vsidsFor: (width) => [[32, 64].find((side) => side >= width) ?? 128],
  create: (memory, meta) => new SparseStore(memory, meta),
};
