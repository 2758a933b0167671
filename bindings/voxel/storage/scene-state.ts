// What the marchers see of a scene. Nothing here is exported from the package.
import { mustBe } from '../../core/arguments.js';
import type { Heap } from '../../core/heap.js';
import type { Bounds } from '../geometry/bounds.js';
import type { Material } from '../materials/material.js';
import type { BufferName, GridPose, GridStaticMeta, SceneBuffers, Storage, Triple } from '../types.js';

/** Words `start` up to `start + size` of a buffer. */
export interface WordRange {
  readonly start: number;
  readonly size: number;
}

/** The buffers in which a grid has one range. Colours are shared by all grids, so `colorsOffset` is 0. */
export type PoolBufferName = Exclude<BufferName, 'colors' | 'staticMeta'>;

export interface GridState {
  readonly id: number;
  /** The grid's place in `SceneState.grids` and in `staticMeta`. Removing an earlier grid lowers it. */
  readonly metaIndex: number;
  /** Only the AABB ever changes, and it does so in place. */
  readonly meta: Readonly<GridStaticMeta>;
  /** The word of `chunkColorsBase` at which `meta` lies, with strides of 0. -1 if it lies in `staticMeta`. */
  readonly privateMeta: number;
  /** The address of the table that assembly/voxel/streaming reads, until `layoutVersion` changes. 0 without a streamer. */
  readonly arrivalsAt: number;
  /** Fixed for the life of the grid. */
  readonly ranges: Readonly<Record<PoolBufferName, WordRange>>;
  /** In f64, with a unit quaternion. World point = position + rotation * (voxelSize * grid point). */
  readonly pose: Readonly<GridPose>;
  readonly layers: number;
  /** Those that are not plain, by colour. */
  readonly materials: ReadonlyMap<number, Material>;
  /** Counts changes of which chunks are resident. */
  readonly residencyVersion: number;
  /** An inclusive box around the solid voxels: to within 3 in a sparse grid, and of whole chunks in a dense one. */
  solidBounds(): Bounds | undefined;
  /** The resident chunks. */
  chunkIndices(): Triple[];
}

/** Collects what changes in a scene's buffers, in bounded memory. Watchers do not affect each other. */
export interface ChangeWatcher {
  /**
   * Visits and forgets the changed words of a buffer: ascending, disjoint ranges from `start` up to `end`, inside
   * the current view. A new watcher begins with all that may differ from zero, so empty slots are never uploaded.
   */
  drain(name: BufferName, visit: (start: number, end: number) => void): void;
  /** Begins again with all that may differ from zero, for a copy of the buffer that was made anew. */
  restart(name: BufferName): void;
  release(): void;
}

export interface SceneState {
  /** Replaced when the scene outgrows it. The words of every buffer stay the same, so that is not a change. */
  readonly heap: Heap;
  /**
   * Views of `heap`, so `byteOffset` is a kernel address. Lengths change when grids are added or removed, and that
   * of `occupancy` with sparse chunks; `colors` has spare room, and grows by half when that runs out. The object is
   * replaced whenever a view is.
   */
  readonly buffers: SceneBuffers;
  /** The live grids, oldest first. Without any, `staticMeta` still holds one zeroed entry. */
  readonly grids: readonly GridState[];
  /** Changes when a grid is added or removed, a buffer changes its length, or the heap is replaced. */
  readonly layoutVersion: number;
  /** Changes when a material does. */
  readonly materialVersion: number;
  /** The id of the next grid or instance. */
  nextId: number;
  /** The live grids whose chunks, pose or layers changed. Its one reader empties it. */
  readonly changedGrids: Set<GridState>;
  /** The address of room for so many words, which last until a chunk is next changed or read. It may replace `heap`. */
  borrowScratch(words: number): number;
  /** The address of the words that are kept for the tree of boxes. It changes with `heap`. */
  readonly boxesAt: number;
  /** Keeps at least so many words there. It may replace `heap`. */
  reserveBoxes(words: number): void;
  /** For shaders, which leave out the code and the tables of a store that no grid has. */
  hasGridOf(storage: Storage): boolean;
  watch(): ChangeWatcher;
}

const states = /* @__PURE__ */ new WeakMap<object, SceneState>();

export function registerScene(scene: object, state: SceneState): void {
  states.set(scene, state);
}

/** @throws TypeError if `scene` is not a VoxelScene. */
export function stateOf(scene: object): SceneState {
  const state = states.get(scene);
  if (state === undefined) throw new TypeError(mustBe('scene', 'a VoxelScene', scene));
  return state;
}
