import type { Chunk, OwnedChunk, Triple } from '../types.js';

/**
 * Gives the chunk at an index, or undefined where there is only air. `signal` aborts once it is no longer wanted.
 * A source that answers without a promise may use the same arrays for every chunk.
 */
export type ChunkSource = (index: Triple, signal: AbortSignal) => Chunk | undefined | PromiseLike<Chunk | undefined>;

/** Where a streamer gets and stores chunks, and how many it keeps and loads. */
export interface StreamOptions {
  source: ChunkSource;
  /**
   * Receives an edited chunk before it leaves the pool. The grid keeps the chunk, in place of what `source` has, until
   * this returns or its promise resolves. Without `save` it keeps edited chunks for good, and `scene.save` holds them.
   */
  save?: (index: Triple, chunk: OwnedChunk) => unknown;
  /** Chunks to keep on each side of a point's chunk, for all axes or for each. Default: all that the pool holds. */
  radius?: number | Readonly<Triple>;
  /** The inclusive box of chunk indices that the world has. A side may be infinite. Edits beyond it are refused. */
  bounds?: { min: Readonly<Triple>; max: Readonly<Triple> };
  /** The most buffer bytes that one update writes, unless a single chunk takes more. Default: 4 MiB. */
  bytesPerUpdate?: number;
  /** The most answers of an asynchronous source that are awaited or held at once. Default: 8. */
  maxPending?: number;
}

/** A load or a save that threw, or a chunk whose slot went to another. */
export interface StreamFailure {
  index: Triple;
  /** A failed load is tried again by later updates, and a failed save by `flush`. */
  during: 'load' | 'save';
  error: unknown;
}

/** What one update did. */
export interface StreamUpdate {
  /** In the order of loading: any that `flush` brought in since the last update, and then the nearest first. */
  loaded: Triple[];
  /** Every chunk that left the pool, because it was too far away or its slot was needed. */
  evicted: Triple[];
  failed: StreamFailure[];
  /** The bytes of the scene's buffers that loading wrote. */
  bytes: number;
  /** The chunks still to come: those in range, and those for which edits wait. At 0, the world is complete. */
  missing: number;
}
