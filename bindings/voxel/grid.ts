import { COORDINATE_LIMIT } from '../../assembly/voxel/layout.js';
import { expectChoice, expectFunction, expectInteger, expectObject, mustBe } from '../core/arguments.js';
import { KinevoxError } from '../core/errors.js';
import { clearVoxels, setVoxels } from './editing/list-edits.js';
import { clearShape, fillShape } from './editing/shape-edits.js';
import { checkedBox, checkedSphere } from './editing/shapes.js';
import { finiteTriple } from './geometry/arguments.js';
import { copyMaterials, type Material, storeMaterial } from './materials/material.js';
import { checkedLayers } from './placement/layers.js';
import { changePose, copyPose, gridToWorld, type PoseChange, worldToGrid } from './placement/poses.js';
import { Pool } from './storage/pool.js';
import { readVoxels, visitChunk } from './storage/read-voxels.js';
import type { SceneStore } from './storage/scene-store.js';
import { type Brick, replaceBricks } from './storage/sparse/bricks.js';
import type { Chunk, GridPose, OwnedChunk, Storage, Triple } from './types.js';

/** Which voxels `forEachVoxel` visits. */
export interface VisitOptions {
  /** Only those with air on one of their six sides. A chunk that is not resident counts as air. Default: false. */
  surfaceOnly?: boolean;
}

const pools = /* @__PURE__ */ new WeakMap<object, Pool>();

function live(pool: Pool): Pool {
  if (pool.isRemoved) throw new KinevoxError('grid-removed', `Grid ${pool.id} was removed from its scene`);
  return pool;
}

/** @internal */
export function poolOf(name: string, grid: Grid): Pool {
  const pool = pools.get(grid);
  if (pool === undefined) throw new TypeError(mustBe(name, 'a Grid', grid));
  return live(pool);
}

/**
 * An unbounded lattice of voxels, of which a pool of chunks is resident. `scene.addGrid` makes one.
 * Colours are 0xRRGGBB. Every change keeps the mips, the pyramid and the box right, and one that throws changes
 * nothing. Once the grid is removed from its scene, its methods throw a KinevoxError `grid-removed`.
 *
 * In a streamed grid, an edit of a chunk that has not arrived waits for it, and one beyond the streamer's bounds throws
 * a KinevoxError `out-of-bounds`.
 */
export class Grid {
  /** Counts from 0 in each scene, and is never reused. */
  readonly id: number;
  /** A chunk's side in x and y. Its height is 256. */
  readonly vsid: number;
  readonly poolDims: Readonly<Triple>;
  readonly storage: Storage;
  readonly #store: SceneStore;
  readonly #pool: Pool;

  /** @internal */
  constructor(store: SceneStore, pool: Pool) {
    if (!(pool instanceof Pool)) throw new TypeError('A Grid must be made by scene.addGrid or scene.addModel');
    this.id = pool.id;
    this.vsid = pool.meta.vsid;
    this.poolDims = Object.freeze<Triple>([...pool.meta.poolDims]);
    this.storage = pool.storage;
    this.#store = store;
    this.#pool = pool;
    pools.set(this, pool);
  }

  /** @internal */
  get sceneUp(): Readonly<Triple> | undefined {
    return this.#store.up;
  }

  /** The number of resident chunks. */
  get chunkCount(): number {
    return live(this.#pool).chunkCount;
  }

  /** A copy of the pose. A new grid lies at the origin, unrotated, with voxels of size 1. */
  get pose(): GridPose {
    return copyPose(live(this.#pool).pose);
  }

  /**
   * Changes the given parts of the pose. No buffer changes, so it is cheap enough for every frame.
   *
   * @throws RangeError for a number that is not finite, a zero quaternion, or a voxel size that is not above 0.
   */
  setPose(pose: PoseChange): void {
    changePose(live(this.#pool).pose, pose);
    this.#placementChanged();
  }

  /** A 32-bit mask, 1 at first. A query or a picture sees the grid if they share a bit, so 0 hides it from all. */
  get layers(): number {
    return live(this.#pool).layers;
  }

  /** Takes effect with the next query or picture. */
  set layers(layers: number) {
    live(this.#pool).layers = checkedLayers('layers', layers);
    this.#placementChanged();
  }

  /** Makes the voxels of a colour glow or let light through. What is left out is plain: no emission, opacity 1. */
  setMaterial(color: number, material: Partial<Material>): void {
    storeMaterial(live(this.#pool).materials, color, material);
    this.#store.materialVersion++;
  }

  /** A copy of the materials that are not plain, by colour. */
  get materials(): Map<number, Material> {
    return copyMaterials(live(this.#pool).materials);
  }

  /** A world point in the grid's frame, where voxel (x, y, z) spans x to x + 1 and so on. */
  worldToGrid(point: ArrayLike<number>): Triple {
    return worldToGrid(live(this.#pool).pose, finiteTriple('point', point));
  }

  /** The inverse of `worldToGrid`. */
  gridToWorld(point: ArrayLike<number>): Triple {
    return gridToWorld(live(this.#pool).pose, finiteTriple('point', point));
  }

  /**
   * Makes voxels solid and colours them, creating chunks as needed. Of two entries for a voxel, the later wins.
   * All other voxels keep their colours.
   *
   * @throws KinevoxError `slot-collision` if the grid is not streamed and a chunk's slot holds another. Its `poolDims`
   * would hold them all, and its `index` is the voxel.
   * @example
   * grid.setVoxels(Int32Array.of(1, 2, 37), Uint32Array.of(0xff8000));
   */
  setVoxels(xyz: Int32Array, colors: Uint32Array): void {
    setVoxels(live(this.#pool), xyz, colors);
  }

  /** Turns voxels into air. Their solid neighbours, in other chunks too, now store the colour that they borrowed. */
  clearVoxels(xyz: Int32Array): void {
    clearVoxels(live(this.#pool), xyz);
  }

  /** `setVoxels` for all voxels from `min` to `max`, both included. */
  fillBox(min: ArrayLike<number>, max: ArrayLike<number>, color: number): void {
    fillShape(live(this.#pool), checkedBox(min, max), color);
  }

  /** `clearVoxels` for all voxels from `min` to `max`, both included. */
  clearBox(min: ArrayLike<number>, max: ArrayLike<number>): void {
    clearShape(live(this.#pool), checkedBox(min, max));
  }

  /** `setVoxels` for all voxels whose coordinates lie within `radius` of `center`. Both may have fractions. */
  fillSphere(center: ArrayLike<number>, radius: number, color: number): void {
    fillShape(live(this.#pool), checkedSphere(center, radius), color);
  }

  /** `clearVoxels` for all voxels whose coordinates lie within `radius` of `center`. Both may have fractions. */
  clearSphere(center: ArrayLike<number>, radius: number): void {
    clearShape(live(this.#pool), checkedSphere(center, radius));
  }

  /** The colour of a solid voxel, its own or a borrowed one. Undefined for air, and where no chunk is resident. */
  getVoxel(x: number, y: number, z: number): number | undefined {
    expectInteger('x', x, -COORDINATE_LIMIT, COORDINATE_LIMIT - 1);
    expectInteger('y', y, -COORDINATE_LIMIT, COORDINATE_LIMIT - 1);
    expectInteger('z', z, -COORDINATE_LIMIT, COORDINATE_LIMIT - 1);
    const color = live(this.#pool).open().readVoxel(x, y, z);
    return color < 0 ? undefined : color;
  }

  /**
   * `getVoxel` for a list of voxels, with -1 for air. Returns the filled part of `out`, or a new array.
   *
   * @throws RangeError if `out` is too small.
   * @example
   * const [under, ahead] = grid.getVoxels(Int32Array.of(5, 5, 100, 6, 5, 99));
   */
  getVoxels<Memory extends ArrayBufferLike = ArrayBuffer>(
    xyz: Int32Array,
    out?: Int32Array<Memory>,
  ): Int32Array<Memory> {
    return readVoxels(live(this.#pool), xyz, out) as Int32Array<Memory>;
  }

  /** Visits every solid voxel. `visit` may edit the grid: each chunk is seen as it was when its turn began. */
  forEachVoxel(visit: (x: number, y: number, z: number, color: number) => void, options: VisitOptions = {}): void {
    expectFunction('visit', visit);
    expectObject('options', options);
    const { surfaceOnly = false } = options;
    expectChoice('surfaceOnly', surfaceOnly, [false, true]);
    for (const index of this.chunkIndices()) visitChunk(live(this.#pool), index, surfaceOnly, visit);
  }

  /**
   * Copies a chunk into its slot, in place of all that it was. `displaced` names the other chunk that was in the slot.
   * If that one has edits, a streamed grid keeps it, and any other grid hands it back as `displacedChunk`.
   *
   * @throws KinevoxError `bad-chunk` if a textured voxel is not solid, or the colours are not one for each.
   */
  refreshChunk(index: Readonly<Triple>, chunk: Chunk): { displaced?: Triple; displacedChunk?: OwnedChunk } {
    const pool = live(this.#pool);
    const own = pool.chunkIndex('index', index);
    const prepared = pool.prepare(chunk);
    const slot = pool.slotOf(...own);
    const displaced = pool.find(...own) < 0 ? pool.indexIn(slot) : undefined;
    const isHandedBack = displaced !== undefined && pool.arrivals === undefined && pool.edits.get(displaced);
    const displacedChunk = isHandedBack ? pool.chunks.copy(slot) : undefined;
    pool.write(own, prepared);
    return displacedChunk ? { displaced, displacedChunk } : displaced ? { displaced } : {};
  }

  /**
   * `refreshChunk` for single bricks of a sparse grid of `vsid` 16 or more, which the caller has checked. A chunk that
   * is left without a voxel is evicted.
   * @internal
   */
  replaceBricks(bricks: Iterable<Brick>): void {
    replaceBricks(live(this.#pool), bricks);
  }

  /** Empties a chunk's slot. A streamed grid keeps its edits. Returns false, and does nothing, if the chunk is not resident. */
  evictChunk(index: Readonly<Triple>): boolean {
    const pool = live(this.#pool);
    return pool.evict(pool.chunkIndex('index', index));
  }

  /** A copy of a resident chunk, which `refreshChunk` takes back. */
  getChunk(index: Readonly<Triple>): OwnedChunk | undefined {
    const slot = this.#slotHolding(index);
    return slot < 0 ? undefined : this.#pool.chunks.copy(slot);
  }

  /** Whether a chunk is resident. */
  hasChunk(index: Readonly<Triple>): boolean {
    return this.#slotHolding(index) >= 0;
  }

  /** Whether an edit has touched a chunk since it was last refreshed, or stored by a streamer's `save`. */
  isEdited(index: Readonly<Triple>): boolean {
    const pool = live(this.#pool);
    return pool.edits.get(pool.chunkIndex('index', index)) !== undefined;
  }

  /** The resident chunks, in the order of their slots. */
  chunkIndices(): Triple[] {
    return live(this.#pool).chunkIndices();
  }

  #placementChanged(): void {
    this.#store.changedGrids.add(this.#pool);
  }

  #slotHolding(index: Readonly<Triple>): number {
    const pool = live(this.#pool);
    return pool.find(...pool.chunkIndex('index', index));
  }
}
