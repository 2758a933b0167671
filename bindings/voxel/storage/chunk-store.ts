// What a grid's slots ask of the store that keeps their voxels. stores.ts lists the kinds that there are.
import type { RunChunk } from '../chunks/run-chunk.js';
import type { Bounds } from '../geometry/bounds.js';
import type { Chunk, GridStaticMeta, OwnedChunk } from '../types.js';
import type { SceneMemory } from './scene-memory.js';
import type { Records } from './sparse/records.js';

/** A checked chunk that is ready to go into a slot. Its arrays must stay as they are until then. */
export interface PreparedChunk {
  /** The most bytes that `write` changes. */
  readonly bytes: number;
  /** @throws RangeError, before anything changes, if the scene cannot hold it. */
  write(slot: number): void;
}

/** The runs of an edit in one chunk, sorted by column. assembly/voxel/editing/layout.ts gives their form. */
export interface ChunkRuns {
  readonly slot: number;
  /** False if the slot is empty, and the runs apply to air. */
  readonly isResident: boolean;
  /** Empty slots may share one array, so the slot within a run means nothing here. */
  readonly runs: Uint32Array;
  /** No more voxels than this gain a colour. */
  readonly mostColored: number;
}

/** Collects an edit and changes nothing, so whatever refuses the edit does it in time. */
export interface PendingEdit {
  /** Once for each slot. @throws RangeError as soon as the edit is too large for any scene. */
  add(chunk: ChunkRuns): void;
  /** @throws RangeError, before anything changes, if the scene might not hold the result. */
  commit(): void;
}

/** Where a method takes a slot, that holds a chunk; only `release` and `boxOf` take any. */
export interface ChunkStore {
  /** The fewest bytes that writing a chunk changes. */
  readonly leastBytes: number;
  /** @throws KinevoxError `bad-chunk`. */
  prepare(chunk: Required<Chunk>): PreparedChunk;
  /** `prepare` without more memory than the chunk will take. `checkSize` is told of that as it grows, and may throw. */
  prepareRuns(chunk: RunChunk, checkSize?: (bytes: number) => void): PreparedChunk;
  /** A slot's chunk, or air unless it `isResident`, with some bricks replaced. Absent where a store has no bricks. */
  prepareBricks?(records: Records, isResident: boolean): PreparedChunk;
  beginEdit(): PendingEdit;
  release(slot: number): void;
  /** When the grid is removed. */
  releaseAll(): void;
  copy(slot: number): OwnedChunk;
  copyRuns(slot: number): RunChunk;
  /** 1 or 0. */
  hasSolidVoxel(slot: number): number;
  /** What writing the slot's chunk changed. */
  bytesOf(slot: number): number;
  /** A box in the chunk around its solid voxels, if it has any. Absent where a store knows only whole chunks. */
  boxOf?(slot: number): Bounds | undefined;
}

/** What each slot takes of the documented buffers. */
export type SlotLayout = Pick<GridStaticMeta, 'occWordsPerSlot' | 'offsetsWordsPerSlot' | 'mipOccRel' | 'mipCoffRel'>;

/** All that differs between the kinds of store before a grid exists. */
export interface StoreKind {
  /**
   * Whether shaders of the documented layout cannot read the chunks. `staticMeta` then shows the grid as empty, and its
   * true meta comes first in its part of `chunkColorsBase`.
   */
  readonly hasPrivateLayout: boolean;
  slotLayout(vsid: number): SlotLayout;
  /** What the store needs of the scene's scratch. */
  scratchWords(vsid: number): number;
  /** The sides of a chunk that suit a model so many voxels wide, the best first. */
  vsidsFor(width: number): number[];
  create(memory: SceneMemory, meta: GridStaticMeta): ChunkStore;
}
