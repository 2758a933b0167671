// A saved scene: a description in JSON, and then a block for each chunk that it lists.
import { expectArray, expectInteger, mustBe } from '../../core/arguments.js';
import { SCENE_MAGIC, startsWith } from '../files/sniff.js';
import type { Grid } from '../grid.js';
import type { Material } from '../materials/material.js';
import type { GridInstance } from '../placement/instance.js';
import { stateOf } from '../storage/scene-state.js';
import type { GridPose, OwnedChunk, PoolOptions, Triple } from '../types.js';
import { readChunkBlock, writeChunkBlock } from './chunk-codec.js';
import { type Block, damaged, readContainer, writeContainer } from './container.js';

/** What saving and loading need of a scene. */
interface Scene {
  up: Triple | undefined;
  readonly grids: Grid[];
  readonly instances: GridInstance[];
  addGrid(options: PoolOptions): Grid;
  addInstance(grid: Grid): GridInstance;
  getGrid(id: number): Grid | undefined;
}

interface Placed extends GridPose {
  id: number;
  layers: number;
}

interface SavedGrid extends Placed, Required<PoolOptions> {
  materials: ({ color: number } & Material)[];
  chunks: Triple[];
}

interface Description {
  up?: Triple;
  /** The id of the next grid or instance. */
  nextId: number;
  /** Both by rising id. */
  grids: SavedGrid[];
  instances: (Placed & { grid: number })[];
}

const FORMAT = { magic: SCENE_MAGIC, name: 'a saved scene' };
/** Hits hold ids in an Int32Array. */
const MAX_ID = 2 ** 31 - 1;

const placed = ({ id, layers, pose }: Grid | GridInstance): Placed => ({ id, layers, ...pose });

function describeGrid(grid: Grid): SavedGrid {
  const { vsid, poolDims, storage } = grid;
  const materials = Array.from(grid.materials, ([color, material]) => ({ color, ...material }));
  return { ...placed(grid), vsid, poolDims, storage, materials, chunks: grid.chunkIndices() };
}

export function saveScene(scene: Scene): Uint8Array<ArrayBuffer> {
  const { up, grids } = scene;
  const instances = scene.instances.map((instance) => ({ ...placed(instance), grid: instance.grid.id }));
  const description: Description = { up, nextId: stateOf(scene).nextId, grids: grids.map(describeGrid), instances };
  function* blocks() {
    yield new TextEncoder().encode(JSON.stringify(description));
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
    throw ['damaged', 'scene-too-large', 'out-of-memory'].includes(code ?? '') ? error : damaged(message, offset);
  }
}

/** The scene would take a missing value for its default. */
function expectFields(record: object, names: string): void {
  const missing = names.split(' ').find((name) => (record as Record<string, unknown>)[name] == null);
  if (missing !== undefined) throw new TypeError(`${missing} is missing`);
}

function addGrid(scene: Scene, saved: SavedGrid): Grid {
  expectFields(saved, 'vsid storage');
  const grid = scene.addGrid(saved);
  for (const material of saved.materials) grid.setMaterial(material.color, material);
  return grid;
}

function addAll(scene: Scene, { up, nextId, grids, instances }: Description): void {
  const state = stateOf(scene);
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
  const [first, ...blocks] = readContainer(bytes, FORMAT);
  const chunks = restoring(first, () => {
    const description: Description = JSON.parse(new TextDecoder().decode(first.inflate()));
    const listed = description.grids.flatMap(({ id, chunks }) => chunks.map((index) => ({ id, index })));
    if (listed.length !== blocks.length)
      throw new Error(mustBe('the count of chunks', `${listed.length}`, blocks.length));
    addAll(scene, description);
    return listed;
  });
  for (const [at, { id, index }] of chunks.entries()) {
    restoring(blocks[at], () => {
      const grid = scene.getGrid(id) as Grid;
      const before = grid.chunkCount;
      grid.refreshChunk(index, readChunkBlock(blocks[at]));
      if (grid.chunkCount === before) throw new Error(`two chunks of grid ${id} lie in one slot`);
    });
  }
}
