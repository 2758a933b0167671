// Cuts a grid into the models of a .vox file, which have up to 256 voxels a side.
import { sizeError } from '../../core/errors.js';
import { type VoxelVisitor, visitRunChunk } from '../chunks/visit-voxels.js';
import { type Bounds, include, nowhere } from '../geometry/bounds.js';
import type { Pool } from '../storage/pool.js';
import { visitChunk } from '../storage/read-voxels.js';
import { makeWaitingEdits } from '../streaming/waiting-edits.js';
import type { Triple } from '../types.js';
import { VOXEL_BYTES } from './vox-chunks.js';
import { MAX_PLACED_VOXELS } from './vox-graph.js';

/** One model of the file. */
export interface Tile {
  corner: Triple;
  /** Even, since readers differ by half a voxel on where the middle of an odd size lies. */
  size: Triple;
  voxels: Uint8Array;
  length: number;
}

export interface Survey {
  bounds: Bounds;
  voxelCount: number;
  /** Distinct. */
  colors: number[];
}

const TILE_SHIFT = 8;
const TILE_MASK = 255;
/** Each model takes three of the records that the reader allows. */
export const MAX_TILES = 2 ** 18;

export const tooLarge = (limit: string) => sizeError('too-large', `A .vox file may hold ${limit}, and this takes more`);
export const tooManyVoxels = () => tooLarge(`${MAX_PLACED_VOXELS} voxels`);
export const tooManyTiles = () => tooLarge(`${MAX_TILES} models of 256 voxels a side`);

export const emptyTile = (corner: Triple): Tile => ({ corner, size: [2, 2, 2], voxels: new Uint8Array(64), length: 0 });

/** The resident voxels, and those of the edited chunks that a streamed grid holds outside its pool. */
function forEachKnownVoxel(pool: Pool, visit: VoxelVisitor): void {
  for (const index of pool.chunkIndices()) if (!pool.edits.get(index)?.held) visitChunk(pool, index, false, visit);
  for (const chunk of pool.edits.list()) {
    if (!chunk.lacksBase) makeWaitingEdits(pool, chunk);
    if (chunk.held !== undefined) visitRunChunk(chunk.held, chunk.index, visit);
  }
}

/** `seen` has a byte for every colour, which is 0 before and after. */
export function surveyGrid(pool: Pool, seen: Uint8Array): Survey {
  const survey: Survey = { bounds: nowhere(), voxelCount: 0, colors: [] };
  forEachKnownVoxel(pool, (x, y, z, color) => {
    if (++survey.voxelCount > MAX_PLACED_VOXELS) throw tooManyVoxels();
    include(survey.bounds, x, y, z);
    if (seen[color] === 0) survey.colors.push(color);
    seen[color] = 1;
  });
  for (const color of survey.colors) seen[color] = 0;
  return survey;
}

/** The tiles line up with `min`, the corner of the grid's voxels. */
export function cutIntoTiles(pool: Pool, min: Triple, colorIndices: Uint8Array): Tile[] {
  const tiles = new Map<string, Tile>();
  function tileAround(cell: Triple): Tile {
    const corner = cell.map((value, axis) => value - ((value - min[axis]) & TILE_MASK)) as Triple;
    const tile = tiles.get(corner.join()) ?? emptyTile(corner);
    if (tiles.set(corner.join(), tile).size > MAX_TILES) throw tooManyTiles();
    return tile;
  }
  let tile: Tile | undefined;
  forEachKnownVoxel(pool, (x, y, z, color) => {
    if (tile === undefined || ((x - tile.corner[0]) | (y - tile.corner[1]) | (z - tile.corner[2])) >> TILE_SHIFT) {
      tile = tileAround([x, y, z]);
    }
    if (tile.length === tile.voxels.length) {
      const full = tile.voxels;
      tile.voxels = new Uint8Array(2 * full.length);
      tile.voxels.set(full);
    }
    const { corner, size, voxels, length } = tile;
    voxels[length] = x - corner[0];
    voxels[length + 1] = y - corner[1];
    voxels[length + 2] = z - corner[2];
    voxels[length + 3] = colorIndices[color];
    for (let axis = 0; axis < 3; axis++) size[axis] = Math.max(size[axis], (voxels[length + axis] | 1) + 1);
    tile.length += VOXEL_BYTES;
  });
  return [...tiles.values()];
}
