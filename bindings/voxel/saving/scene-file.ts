// A saved scene: a description in JSON, and then a block for each chunk that it lists.
import { expectArray, expectInteger, mustBe } from '../../core/arguments.js';
import { MAX_HEAP_BYTES } from '../../core/heap.js';
import { SCENE_MAGIC, startsWith } from '../files/sniff.js';
import { expectLength } from '../geometry/arguments.js';
import { type Grid, poolOf } from '../grid.js';
import type { GridInstance } from '../placement/instance.js';
import { CREATED, UNEDITED } from '../storage/pool.js';
import { poolSize } from '../storage/pool-size.js';
import { sceneTooLarge } from '../storage/scene-memory.js';
import { stateOf } from '../storage/scene-state.js';
import type { OwnedChunk, PoolOptions, Triple } from '../types.js';
import { readChunkBlock, writeChunkBlock } from './chunk-codec.js';
import { type Block, damaged, readContainer, writeContainer } from './container.js';
import { type Description, type Placed, readDescription, type SavedGrid, writeDescription } from './description.js';

/** What saving and loading need of a scene. */
interface Scene {
  up: Triple | undefined;
  readonly grids: Grid[];
  readonly instances: GridInstance[];
  addGrid(options: PoolOptions): Grid;
  addInstance(grid: Grid): GridInstance;
  getGrid(id: number): Grid | undefined;
}

const FORMAT = { magic: SCENE_MAGIC, name: 'a saved scene' };
/** Hits hold ids in an Int32Array. */
const MAX_ID = 2 ** 31 - 1;

const placed = ({ id, layers, pose }: Grid | GridInstance): Placed => ({ id, layers, ...pose });

function describeGrid(grid: Grid): SavedGrid {
  const { vsid, poolDims, storage } = grid;
  const materials = Array.from(grid.materials, ([color, material]) => ({ color, ...material }));
  const pool = poolOf('grid', grid);
  const chunks: SavedGrid['chunks'] = grid
    .chunkIndices()
    .map((index) => [...index, pool.editStates[pool.slotOf(...index)]]);
  return { ...placed(grid), vsid, poolDims, storage, materials, chunks };
}

export function saveScene(scene: Scene): Uint8Array<ArrayBuffer> {
  const { up, grids } = scene;
  const instances = scene.instances.map((instance) => ({ ...placed(instance), grid: instance.grid.id }));
  const description: Description = { up, nextId: stateOf(scene).nextId, grids: grids.map(describeGrid), instances };
  function* blocks() {
    yield writeDescription(description);
    for (const grid of grids) {
      for (const index of grid.chunkIndices()) yield writeChunkBlock(grid.getChunk(index) as OwnedChunk);
    }
  }
  return writeContainer(FORMAT, blocks());
}

/** Runs a step that hands the file's values to the scene, whose own checks then find what is wrong with them. */
function restoring<Result>({ offset }: Block, step: () => Result): Result {
  try {
    return step();
  } catch (error) {
    const { code, message } = error as Error & { code?: string };
    // An error with a code has a cause of its own, such as an engine that is out of memory or blocks WebAssembly.
    throw code === undefined || code === 'too-large' ? damaged(message, offset) : error;
  }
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

function addChunk(grid: Grid, entry: SavedGrid['chunks'][number], chunk: OwnedChunk): void {
  expectLength('the entry of a chunk', entry, 4);
  const [x, y, z, editState] = entry;
  expectInteger('the edit state of a chunk', editState, UNEDITED, CREATED);
  const before = grid.chunkCount;
  grid.refreshChunk([x, y, z], chunk);
  if (grid.chunkCount === before) throw new Error(`two chunks of grid ${grid.id} lie in one slot`);
  const pool = poolOf('grid', grid);
  pool.editStates[pool.slotOf(x, y, z)] = editState;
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
  expectInteger('nextId', nextId, state.nextId, MAX_ID);
  state.nextId = nextId;
}

/** Whether bytes start as those of `scene.save` do, and so are for `VoxelScene.load`, not for `readVoxelModel`. */
export function isSavedScene(bytes: Uint8Array): boolean {
  expectArray('bytes', bytes, 'Uint8Array');
  return startsWith(bytes, SCENE_MAGIC);
}

/** Fills a new scene. If this throws, that scene is of no use. */
export function loadScene(scene: Scene, bytes: Uint8Array): void {
  const { count, next } = readContainer(bytes, FORMAT);
  const first = next();
  const grids = restoring(first, () => {
    const description = readDescription(first, count - 1);
    const listed = description.grids.reduce((sum, { chunks }) => sum + chunks.length, 0);
    if (listed !== count - 1) throw new Error(mustBe('the count of chunks', `${listed}`, count - 1));
    expectRoomForPools(description.grids);
    addAll(scene, description);
    return description.grids;
  });
  for (const { id, chunks } of grids) {
    const grid = scene.getGrid(id) as Grid;
    for (const entry of chunks) {
      const block = next();
      const chunk = readChunkBlock(block, grid.vsid);
      restoring(block, () => addChunk(grid, entry, chunk));
    }
  }
}
