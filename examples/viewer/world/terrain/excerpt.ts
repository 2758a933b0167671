// The part of the endless terrain that goes into a file.
import { type Chunk, type Grid, type PoolOptions, VoxelScene } from 'kinevox/voxel';
import type { Triple } from '../viewpoint.js';
import { TERRAIN_UP, TERRAIN_VSID, terrainChunk } from './chunks.js';

/** The side of the square of ground that is saved whether it is edited or not, in chunks. */
const SQUARE = 8;
export const EXCERPT_SIDE = SQUARE * TERRAIN_VSID;
/** Edits may lie any distance apart, so each region of this many chunks a side gets a grid. */
const REGION = 32;
/** Twice the slots that a region needs leave room to build when the file is opened. */
const REGION_POOL: PoolOptions = { vsid: TERRAIN_VSID, poolDims: [2 * REGION, 2 * REGION, 2], storage: 'sparse' };

interface Sources {
  ground: Grid;
  /** The chunks of the ground that were edited, wherever they lie. */
  edited: { index: Triple; chunk: Chunk }[];
  ships: readonly Grid[];
}

function addLike(scene: VoxelScene, original: Grid, pool: PoolOptions): Grid {
  const grid = scene.addGrid(pool);
  grid.setPose(original.pose);
  for (const [color, material] of original.materials) grid.setMaterial(color, material);
  return grid;
}

/** A scene of the ground around a point, all edited ground, and the ships. */
export function excerptAround([x, y]: Triple, { ground, edited, ships }: Sources): VoxelScene {
  const scene = new VoxelScene();
  scene.up = TERRAIN_UP;
  const middle = [x, y].map((at) => Math.round(at / TERRAIN_VSID));
  const regions = new Map<string, Grid>();
  function put(index: Triple, chunk: Chunk): void {
    const key = String(middle.map((at, axis) => Math.round((index[axis] - at) / REGION) + 0));
    const region = regions.get(key) ?? addLike(scene, ground, REGION_POOL);
    regions.set(key, region);
    region.refreshChunk(index, chunk);
  }
  for (let at = 0; at < SQUARE * SQUARE; at++) {
    const index: Triple = [middle[0] - SQUARE / 2 + (at % SQUARE), middle[1] - SQUARE / 2 + Math.floor(at / SQUARE), 0];
    put(index, terrainChunk(index));
  }
  for (const { index, chunk } of edited) put(index, chunk);
  for (const ship of ships) {
    const copy = addLike(scene, ship, ship);
    for (const index of ship.chunkIndices()) copy.refreshChunk(index, ship.getChunk(index) as Chunk);
  }
  return scene;
}
