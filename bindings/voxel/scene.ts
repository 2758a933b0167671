import { mustBe } from '../core/arguments.js';
import { boxesOf } from './boxes/scene-boxes.js';
import { type MovedBoxes, type MoveOptions, moveBoxes, type OwnedMovedBoxes } from './collision/move-boxes.js';
import { type OwnedSweepHits, overlapBoxes, type SweepHits, sweepBoxes } from './collision/queries.js';
import { addModel } from './files/add-model.js';
import type { LoadOptions } from './files/allowance.js';
import type { VoxelModel } from './files/model.js';
import type { ModelOptions } from './files/plan.js';
import { finiteTriple } from './geometry/arguments.js';
import { Grid, poolOf } from './grid.js';
import type { PictureSize } from './march/camera.js';
import type { Hits, OwnedHits } from './march/hits.js';
import type { AnyPictureOptions, Picture } from './march/picture.js';
import { raycast } from './march/raycast.js';
import { render } from './march/render.js';
import { readDirection } from './march/vector.js';
import { GridInstance, InstanceState } from './placement/instance.js';
import { FIRST_LAYER, type LayerOptions, readLayers } from './placement/layers.js';
import {
  changePose,
  changePoses,
  type Placement,
  type PoseChange,
  type PoseSamples,
  restingPose,
} from './placement/poses.js';
import { findWorldBounds, type WorldBounds } from './placement/world-bounds.js';
import { loadScene, saveScene } from './saving/scene-file.js';
import type { Pool } from './storage/pool.js';
import { registerScene } from './storage/scene-state.js';
import { SceneStore } from './storage/scene-store.js';
import type { PoolOptions, SceneBuffers, Triple } from './types.js';

/**
 * Grids of voxels, kept in buffers that go to WebGPU as they are. It is garbage-collected like any object.
 *
 * @example
 * const scene = new VoxelScene();
 * const grid = scene.addGrid({ vsid: 32, poolDims: [4, 4, 1], storage: 'sparse' });
 * grid.fillSphere([64, 64, 100], 20, 0xff8000);
 */
export class VoxelScene {
  readonly #store = new SceneStore();
  readonly #grids = new Map<number, Grid>();
  readonly #instances = new Map<number, GridInstance>();
  readonly #boxes = boxesOf(this.#store);

  constructor() {
    registerScene(this, this.#store);
  }

  /**
   * The scene that `save` wrote, in this release or an earlier one.
   *
   * @throws KinevoxError `unknown-format`, `truncated`, `damaged`, `newer-version` or `limit-exceeded`, with the `offset`
   * of the fault.
   */
  static load(bytes: Uint8Array, options: LoadOptions = {}): VoxelScene {
    const scene = new VoxelScene();
    loadScene(scene, bytes, options);
    return scene;
  }

  /** Which way is up, for `moveBoxes`, `writeVox` and whoever opens the saved scene. The first model sets it. */
  get up(): Triple | undefined {
    const { up } = this.#store;
    return up && [...up];
  }

  /** Takes a direction of any length. */
  set up(up: ArrayLike<number> | undefined) {
    if (up !== undefined) readDirection('up', up);
    this.#store.up = up && finiteTriple('up', up);
  }

  /** Views of WASM memory. Read this afresh after a change: a scene that outgrows its memory moves to a larger one. */
  get buffers(): SceneBuffers {
    return this.#store.buffers;
  }

  /** The grids, oldest first, which is their order in `buffers.staticMeta`. */
  get grids(): Grid[] {
    return [...this.#grids.values()];
  }

  /** The instances, oldest first. */
  get instances(): GridInstance[] {
    return [...this.#instances.values()];
  }

  /** The instance with an id, such as that of a hit. Undefined if there is none, as for the id of a grid. */
  getInstance(id: number): GridInstance | undefined {
    return this.#instances.get(id);
  }

  /** The grid with an id, such as that of a hit. Undefined if there is none, as for the id of an instance. */
  getGrid(id: number): Grid | undefined {
    return this.#grids.get(id);
  }

  /**
   * Adds an empty grid. Its tables of slots take memory at once, and a dense slot's bitmaps when it is first used.
   *
   * @throws RangeError with code `scene-too-large`, before any allocation, if the scene cannot hold the pool.
   */
  addGrid(options: PoolOptions): Grid {
    const pool = this.#store.addPool(options);
    const grid = new Grid(this.#store, pool);
    this.#boxes.addGrid(pool);
    this.#grids.set(grid.id, grid);
    return grid;
  }

  /**
   * Adds a grid that holds a model at its file's coordinates, in a pool that fits it.
   *
   * @throws RangeError with code `scene-too-large`, and adds nothing, if the scene cannot hold the model.
   * @throws KinevoxError `limit-exceeded`, and adds nothing, if the pool takes more than the model's `maxBytes`.
   */
  addModel(model: VoxelModel, options: ModelOptions = {}): Grid {
    const grid = addModel(this, model, options);
    this.up ??= model.up;
    return grid;
  }

  /**
   * Removes a grid and its instances. Later grids reuse its space. The others keep their ids and their places in all
   * buffers but `staticMeta`.
   *
   * @throws KinevoxError `grid-removed` if it was removed before, and RangeError if it belongs to another scene.
   */
  removeGrid(grid: Grid): void {
    const pool = this.#ownPool('grid', grid);
    this.#store.removePool(pool);
    this.#grids.delete(grid.id);
    for (const placement of this.#boxes.removeGrid(pool)) {
      if (placement instanceof InstanceState) this.#forget(placement);
    }
  }

  /**
   * Places a grid's voxels once more, without a copy of them. Every edit of the grid shows in the instance. Parts that
   * `pose` leaves out are those of a new grid: at the origin, unrotated, with voxels of size 1.
   *
   * @throws KinevoxError `grid-removed`, and RangeError if the grid belongs to another scene or the pose is not valid.
   * @example
   * knight.layers = 0; // only a template
   * const guard = scene.addInstance(knight, { position: [40, 0, 0] });
   */
  addInstance(grid: Grid, pose: PoseChange = {}): GridInstance {
    const pool = this.#ownPool('grid', grid);
    const checked = restingPose();
    changePose(checked, pose);
    const state = new InstanceState(this.#store.takeId(), checked, FIRST_LAYER, this.#boxes);
    this.#boxes.add(pool, state);
    const instance = new GridInstance(grid, state);
    this.#instances.set(state.id, instance);
    return instance;
  }

  /** @throws KinevoxError `instance-removed` if it was removed before, and RangeError if it belongs to another scene. */
  removeInstance(instance: GridInstance): void {
    const state = this.#ownInstance('instance', instance);
    this.#boxes.remove(state);
    this.#forget(state);
  }

  /**
   * Sets the poses of many grids and instances from arrays of four numbers each. Parts without an array stay as they
   * are.
   *
   * @throws RangeError, and changes no pose, if an array is too short or a sample is not a valid pose.
   * @example
   * scene.setPoses(ships, { positions: paths.sampleAll(time), rotations: turns.sampleAll(time) });
   */
  setPoses(grids: readonly (Grid | GridInstance)[], samples: PoseSamples): void {
    if (!Array.isArray(grids)) throw new TypeError(mustBe('grids', 'an array', grids));
    const name = 'each of grids';
    const placements: Placement[] = [];
    for (const each of grids) {
      placements.push(each instanceof GridInstance ? this.#ownInstance(name, each) : this.#ownPool(name, each));
    }
    changePoses(placements, samples);
    for (const placement of placements) this.#boxes.touch(placement);
  }

  /**
   * Finds the nearest voxel on each ray, in f64. A ray is 8 numbers: origin, max distance (which may be Infinity),
   * direction (of any length), unused. One with a zero direction, or that is not finite, is a miss.
   *
   * @throws RangeError if an array of `out` is too small, or overlaps another or `rays`.
   * @example
   * const { grid, t, cell } = scene.raycast(Float64Array.of(0.5, 0.5, 300, Infinity, 0, 0, -1, 0));
   */
  raycast(rays: Float32Array | Float64Array, out?: undefined, options?: LayerOptions): OwnedHits;
  raycast<Out extends Hits>(rays: Float32Array | Float64Array, out: Out, options?: LayerOptions): Out;
  raycast(rays: Float32Array | Float64Array, out?: Hits, options?: LayerOptions): Hits {
    return raycast(this.#store, rays, out, options);
  }

  /**
   * Moves bodies such as players: each is pushed out of a shallow overlap, slides along what it meets, and climbs steps.
   * A box is 9 numbers in the world: min, max and move. None ends inside a voxel or passes through one. Returns the
   * filled part of `out`, or new arrays. So if the number of bodies varies, keep the largest result as `out`.
   *
   * @throws RangeError, with the `index` of a box that is inside out or not finite. Nothing is written.
   * @example
   * const { position, ground } = scene.moveBoxes(Float64Array.of(0, 0, 9, 1, 1, 11, 0.2, 0, -20));
   */
  moveBoxes(moves: Float32Array | Float64Array, out?: undefined, options?: MoveOptions): OwnedMovedBoxes;
  moveBoxes<Out extends MovedBoxes>(moves: Float32Array | Float64Array, out: Out, options?: MoveOptions): Out;
  moveBoxes(moves: Float32Array | Float64Array, out?: MovedBoxes, options?: MoveOptions): MovedBoxes {
    return moveBoxes(this.#store, this.#store.up, moves, out, options);
  }

  /**
   * Moves boxes, and finds the first voxel that each runs into. A box is 9 numbers in the world: min, max and move.
   * `t` is the distance that it can go. Faces that only touch do not collide, and a box that starts inside hits at 0.
   *
   * @throws RangeError, with the `index` of a box that is inside out or not finite. Nothing is written.
   * @example
   * const { t, worldNormal } = scene.sweepBoxes(Float64Array.of(0, 0, 9, 1, 1, 11, 0, 0, -20));
   */
  sweepBoxes(sweeps: Float32Array | Float64Array, out?: undefined, options?: LayerOptions): OwnedSweepHits;
  sweepBoxes<Out extends SweepHits>(sweeps: Float32Array | Float64Array, out: Out, options?: LayerOptions): Out;
  sweepBoxes(sweeps: Float32Array | Float64Array, out?: SweepHits, options?: LayerOptions): SweepHits {
    return sweepBoxes(this.#store, sweeps, out, options);
  }

  /**
   * For each box of 6 numbers, min and max, the lowest id of a grid or an instance with a voxel in it, or -1.
   *
   * @throws RangeError as `sweepBoxes` does.
   */
  overlapBoxes<Memory extends ArrayBufferLike = ArrayBuffer>(
    boxes: Float32Array | Float64Array,
    out?: Int32Array<Memory>,
    options?: LayerOptions,
  ): Int32Array<Memory> {
    return overlapBoxes(this.#store, boxes, out, options) as Int32Array<Memory>;
  }

  /**
   * Draws the picture that `GpuScene` draws, without a GPU. `out` is an earlier picture of the same size.
   *
   * @example
   * const { pixels } = scene.render({ camera, width: 640, height: 480 });
   */
  render(options: AnyPictureOptions & PictureSize, out?: Picture): Picture {
    return render(this.#store, options, out);
  }

  /**
   * The world box around all voxels, or undefined if there are none. A turned grid counts with the corners of its own
   * box. It visits every surface, so keep the result.
   */
  findBounds(options?: LayerOptions): WorldBounds | undefined {
    return findWorldBounds([...this.#grids.values(), ...this.#instances.values()], readLayers(options));
  }

  /**
   * The resident chunks, every edit that no streamer has stored, and all ids, poses, layers, instances and materials, as
   * compressed bytes for `load`.
   */
  save(): Uint8Array<ArrayBuffer> {
    return saveScene(this);
  }

  #ownPool(name: string, grid: Grid): Pool {
    const pool = poolOf(name, grid);
    if (this.#store.owns(pool)) return pool;
    throw new RangeError(`${name} must belong to this scene, got grid ${grid.id} of another`);
  }

  #ownInstance(name: string, instance: GridInstance): InstanceState {
    const state = GridInstance.stateOf(name, instance);
    if (state.owner === this.#boxes) return state;
    throw new RangeError(`${name} must belong to this scene, got instance ${instance.id} of another`);
  }

  #forget(state: InstanceState): void {
    state.isRemoved = true;
    this.#instances.delete(state.id);
  }
}
