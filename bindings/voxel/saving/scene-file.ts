// A saved scene: a description in JSON, and then a block for each chunk and each step with voxels that it lists.
import { CHUNK_HEIGHT } from '../../../assembly/voxel/layout.js';
import { expectArray, expectInteger, mustBe } from '../../core/arguments.js';
import { MAX_HEAP_BYTES } from '../../core/heap.js';
import { Allowance, type LoadOptions } from '../files/allowance.js';
import { SCENE_MAGIC, startsWith } from '../files/sniff.js';
import { expectLength } from '../geometry/arguments.js';
import { type Grid, poolOf } from '../grid.js';
import type { GridInstance } from '../placement/instance.js';
import type { Pool } from '../storage/pool.js';
import { poolSize } from '../storage/pool-size.js';
import { sceneTooLarge } from '../storage/scene-memory.js';
import { stateOf } from '../storage/scene-state.js';
import { worldBounds } from '../streaming/stream-range.js';
import type { PoolOptions, Triple } from '../types.js';
import { readChunkBlock, writeChunkBlock } from './chunk-codec.js';
import { type Block, readContainer, restoring, writeContainer } from './container.js';
import { type Description, type Placed, readDescription, type SavedGrid, writeDescription } from './description.js';
import { hasBlock, restoreStep, STEP_BYTES, writeSteps } from './steps.js';

/** What saving and loading need of a scene. */
interface Scene {
  up: Triple | undefined;
  readonly grids: Grid[];
  readonly instances: GridInstance[];
  addGrid(options: PoolOptions): Grid;
  addInstance(grid: Grid): GridInstance;
  getGrid(id: number): Grid | undefined;
}

/** Version 2 adds streamed grids. A scene without any is still written as version 1, which earlier releases read. */
const FORMAT = { magic: SCENE_MAGIC, name: 'a saved scene', version: 2 };
/** Hits hold ids in an Int32Array. */
const MAX_ID = 2 ** 31 - 1;

// The edit states of a resident chunk.
const UNEDITED = 0;
const EDITED = 1;
/** It holds nothing but edits, so a source may have more to put under them. */
const ONLY_EDITS = 2;

/** What an empty slot takes at most, in the scene's tables and in its store. */
const SLOT_BYTES = 48;
/** What they take as objects, rounded up from Node 20. */
const [GRID_BYTES, INSTANCE_BYTES] = [8192, 1024];

const placed = ({ id, layers, pose }: Grid | GridInstance): Placed => ({ id, layers, ...pose });

function editStateOf(pool: Pool, index: Triple): number {
  const unsaved = pool.edits.get(index);
  if (!pool.hasArrived(index) || unsaved?.lacksBase) return ONLY_EDITS;
  return unsaved === undefined ? UNEDITED : EDITED;
}

/** A grid's part of the description, and what makes each of its blocks. */
function describeGrid(grid: Grid): { saved: SavedGrid; blocks: (() => Uint8Array)[] } {
  const { vsid, poolDims, storage } = grid;
  const materials = Array.from(grid.materials, ([color, material]) => ({ color, ...material }));
  const pool = poolOf('grid', grid);
  const indices = grid.chunkIndices();
  const chunks: SavedGrid['chunks'] = indices.map((index) => [...index, editStateOf(pool, index)]);
  const steps = writeSteps(pool);
  const streamed = pool.arrivals && { bounds: pool.arrivals.world, steps: steps.map(({ step }) => step) };
  const blocks = indices.map((index) => () => writeChunkBlock(pool.chunks.copyRuns(pool.slotOf(...index))));
  return {
    saved: { ...placed(grid), vsid, poolDims, storage, materials, chunks, ...streamed },
    blocks: [...blocks, ...steps.flatMap(({ block }) => block ?? [])],
  };
}

export function saveScene(scene: Scene): Uint8Array<ArrayBuffer> {
  const described = scene.grids.map(describeGrid);
  const grids = described.map(({ saved }) => saved);
  const instances = scene.instances.map((instance) => ({ ...placed(instance), grid: instance.grid.id }));
  function* blocks() {
    yield writeDescription({ up: scene.up, nextId: stateOf(scene).nextId, grids, instances });
    for (const grid of described) for (const block of grid.blocks) yield block();
  }
  return writeContainer(grids.some(({ bounds }) => bounds) ? FORMAT : { ...FORMAT, version: 1 }, blocks());
}

/** The scene would take a missing value for its default. */
function expectFields(record: object, names: string): void {
  const missing = names.split(' ').find((name) => (record as Record<string, unknown>)[name] == null);
  if (missing !== undefined) throw new TypeError(`${missing} is missing`);
}

function addGrid(scene: Scene, saved: SavedGrid): Grid {
  if (![saved.materials, saved.chunks].every(Array.isArray)) throw new TypeError('materials and chunks must be lists');
  const grid = scene.addGrid(saved);
  for (const material of saved.materials) {
    expectFields(material, 'emission opacity');
    grid.setMaterial(material.color, material);
  }
  if (saved.bounds !== undefined) {
    poolOf('grid', grid).stream(worldBounds(saved.bounds, [grid.vsid, grid.vsid, CHUNK_HEIGHT]));
  }
  return grid;
}

/** A few bytes can ask for a large pool, and the scene would fill up before it refused one. */
function expectRoomForPools(grids: SavedGrid[]): void {
  let bytes = 0;
  for (const saved of grids) {
    expectFields(saved, 'vsid storage');
    bytes += poolSize(saved).bytes;
  }
  if (bytes > MAX_HEAP_BYTES)
    throw sceneTooLarge(`The saved pools take ${bytes} bytes, and a scene holds ${MAX_HEAP_BYTES}`);
}

/** The memory of a scene before it has a voxel. */
function bytesWithoutVoxels({ grids, instances }: Description): number {
  const bytesOf = (saved: SavedGrid) =>
    GRID_BYTES + SLOT_BYTES * poolSize(saved).slots + STEP_BYTES * (saved.steps?.length ?? 0);
  return grids.reduce((sum, saved) => sum + bytesOf(saved), INSTANCE_BYTES * instances.length);
}

function addChunk(pool: Pool, entry: SavedGrid['chunks'][number], block: Block, allowance: Allowance): void {
  expectLength('the entry of a chunk', entry, 4);
  const [x, y, z, editState] = entry;
  expectInteger('the edit state of a chunk', editState, UNEDITED, ONLY_EDITS);
  const index = pool.chunkIndex('the index of a chunk', [x, y, z]);
  const slot = pool.slotOf(...index);
  if (pool.indexIn(slot) !== undefined) throw new Error(`two chunks of grid ${pool.id} lie in one slot`);
  const runs = readChunkBlock(block, allowance, pool.meta.vsid);
  pool.write(
    index,
    pool.chunks.prepareRuns(runs, (bytes) => allowance.expect(bytes, block.offset)),
  );
  allowance.spend(pool.chunks.bytesOf(slot), block.offset);
  if (editState === UNEDITED) return;
  if (pool.arrivals?.isInWorld(index) === false) throw new Error(`an edited chunk lies outside the bounds`);
  if (editState === ONLY_EDITS && pool.arrivals !== undefined) pool.arrivals.clear(slot);
  else pool.edits.touch(index, editState === ONLY_EDITS);
}

function addAll(scene: Scene, { up, nextId, grids, instances }: Description): void {
  const state = stateOf(scene);
  if (instances.some((saved) => 'chunks' in saved)) throw new TypeError('an instance has chunks');
  scene.up = up;
  // They share one sequence of ids, so they are made in its order.
  for (const saved of [...grids, ...instances].sort((a, b) => a.id - b.id)) {
    expectInteger('id', saved.id, state.nextId, MAX_ID);
    expectFields(saved, 'position rotation voxelSize');
    state.nextId = saved.id;
    const added = 'chunks' in saved ? addGrid(scene, saved) : scene.addInstance(scene.getGrid(saved.grid) as Grid);
    added.setPose(saved);
    added.layers = saved.layers;
  }
  expectInteger('nextId', nextId, state.nextId, MAX_ID + 1);
  state.nextId = nextId;
}

/** Whether bytes start as those of `scene.save` do, and so are for `VoxelScene.load`, not for `readVoxelModel`. */
export function isSavedScene(bytes: Uint8Array): boolean {
  expectArray('bytes', bytes, 'Uint8Array');
  return startsWith(bytes, SCENE_MAGIC);
}

/** Fills a new scene. If this throws, that scene is of no use. */
export function loadScene(scene: Scene, bytes: Uint8Array, options: LoadOptions): void {
  const allowance = new Allowance(options);
  const { count, next } = readContainer(bytes, FORMAT);
  const first = next();
  const grids = restoring(first, () => {
    const description = readDescription(first, count - 1);
    const { grids, instances } = description;
    if (![grids, instances].every(Array.isArray)) throw new TypeError('grids and instances must be lists');
    const listed = grids.reduce(
      (sum, { chunks, steps = [] }) => sum + chunks.length + steps.filter(hasBlock).length,
      0,
    );
    if (listed !== count - 1) throw new Error(mustBe('the count of chunks', `${listed}`, count - 1));
    expectRoomForPools(grids);
    allowance.spend(bytesWithoutVoxels(description), first.offset);
    addAll(scene, description);
    return grids;
  });
  for (const { id, chunks, steps = [] } of grids) {
    const pool = poolOf('grid', scene.getGrid(id) as Grid);
    for (const entry of chunks) {
      const block = next();
      restoring(block, () => addChunk(pool, entry, block, allowance));
    }
    for (const step of steps) {
      const block = hasBlock(step) ? next() : undefined;
      restoring(block ?? first, () => restoreStep(pool, step, block, allowance));
    }
  }
}
