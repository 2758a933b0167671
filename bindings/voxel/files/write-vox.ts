import { expectFunction, expectObject, mustBe } from '../../core/arguments.js';
import { sizeError } from '../../core/errors.js';
import { finiteTriple } from '../geometry/arguments.js';
import { type Grid, poolOf } from '../grid.js';
import type { Triple } from '../types.js';
import { fitPalette, PALETTE_COLORS } from './fit-palette.js';
import { VOXEL_BYTES } from './vox-chunks.js';
import { MAX_PLACED_VOXELS, MAX_REACH } from './vox-graph.js';
import { attributesOf, MAX_VOX_EMISSION } from './vox-materials.js';
import * as records from './vox-records.js';

export interface VoxOptions {
  /** The axis of the grid that points up, such as `model.up`. The file turns it to +z. Default: [0, 0, 1]. */
  up?: ArrayLike<number>;
  /** Is told what the format could not hold. Default: `console.warn`. */
  onWarning?(message: string): void;
}

/** One model of the file. */
interface Tile {
  corner: Triple;
  size: Triple;
  voxels: Uint8Array;
  length: number;
}

const TILE_SHIFT = 8;
const TILE_MASK = 255;
/** Each model takes three of the records that the reader allows. */
const MAX_TILES = 2 ** 18;
const RGB_COLORS = 2 ** 24;
/** The rotation byte that turns each axis to +z without mirroring. */
const TURNS: Record<string, number | undefined> = {
  '0,0,1': 4,
  '0,0,-1': 100,
  '0,1,0': 40,
  '0,-1,0': 72,
  '1,0,0': 9,
  '-1,0,0': 89,
};
/** Nodes 0 to 3 are the root, its group, the turn and its group. A transform and a shape for each model follow. */
const FIRST_TILE_NODE = 4;

const tooLarge = (limit: string) => sizeError('too-large', `A .vox file may hold ${limit}, and the grid has more`);

/** The corner of the grid's voxels, and their distinct colours. `seen` is left with a 1 for each of those. */
function survey(grid: Grid, seen: Uint8Array): { min: Triple; colors: number[] } {
  const min: Triple = [Infinity, Infinity, Infinity];
  const colors: number[] = [];
  let count = 0;
  grid.forEachVoxel((x, y, z, color) => {
    if (++count > MAX_PLACED_VOXELS) throw tooLarge(`${MAX_PLACED_VOXELS} voxels`);
    if (x < min[0]) min[0] = x;
    if (y < min[1]) min[1] = y;
    if (z < min[2]) min[2] = z;
    if (seen[color] === 0) colors.push(color);
    seen[color] = 1;
  });
  return { min, colors };
}

function cutIntoTiles(grid: Grid, min: Triple, colorIndices: Uint8Array): Tile[] {
  const tiles = new Map<string, Tile>();
  function tileAround(cell: Triple): Tile {
    const corner = cell.map((value, axis) => value - ((value - min[axis]) & TILE_MASK)) as Triple;
    const tile = tiles.get(corner.join()) ?? { corner, size: [1, 1, 1], voxels: new Uint8Array(64), length: 0 };
    if (tiles.set(corner.join(), tile).size > MAX_TILES) throw tooLarge(`${MAX_TILES} models of 256 voxels a side`);
    return tile;
  }
  let tile: Tile | undefined;
  grid.forEachVoxel((x, y, z, color) => {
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
    for (let axis = 0; axis < 3; axis++) size[axis] = Math.max(size[axis], voxels[length + axis] + 1);
    tile.length += VOXEL_BYTES;
  });
  return tiles.size > 0 ? [...tiles.values()] : [tileAround([0, 0, 0])];
}

function graphOf(tiles: Tile[], turn: number): records.VoxRecord[] {
  const nodes = Int32Array.from(tiles.keys(), (at) => FIRST_TILE_NODE + 2 * at);
  const placed = tiles.flatMap(({ corner, size }, at) => {
    const middle = corner.map((first, axis) => first + (size[axis] >> 1));
    if (middle.some((value) => Math.abs(value) > MAX_REACH)) throw tooLarge(`coordinates up to ${MAX_REACH}`);
    return [
      records.transformRecord(nodes[at], nodes[at] + 1, { _t: middle.join(' ') }),
      records.shapeRecord(nodes[at] + 1, at),
    ];
  });
  return [
    records.transformRecord(0, 1),
    records.groupRecord(1, Int32Array.of(2)),
    records.transformRecord(2, 3, { _r: turn }),
    records.groupRecord(3, nodes),
    ...placed,
    records.layerRecord(0),
  ];
}

/**
 * The resident voxels of a grid and its materials as a MagicaVoxel file, in placed models of up to 256 a side. The
 * grid's coordinates are kept, and its pose is not. More than 255 colours are merged, with a warning.
 *
 * @throws RangeError with code `too-large` for a grid that `readVox` would refuse as a file.
 * @example
 * await writeFile('castle.vox', writeVox(grid));
 */
export function writeVox(grid: Grid, options: VoxOptions = {}): Uint8Array<ArrayBuffer> {
  poolOf('grid', grid);
  expectObject('options', options);
  const { up = [0, 0, 1], onWarning = console.warn } = options;
  const axis = finiteTriple('up', up).join();
  const turn = TURNS[axis];
  if (turn === undefined) throw new RangeError(mustBe('up', 'an axis, such as 0,0,-1', axis));
  expectFunction('onWarning', onWarning);

  const colorIndices = new Uint8Array(RGB_COLORS);
  const { min, colors } = survey(grid, colorIndices);
  const { materials } = grid;
  const { palette, places, largestChange } = fitPalette(colors, (color) => materials.has(color));
  for (const [at, color] of colors.entries()) colorIndices[color] = 1 + places[at];
  const tiles = cutIntoTiles(grid, colors.length > 0 ? min : [0, 0, 0], colorIndices);
  const file = records.voxFile([
    ...tiles.map(({ size, voxels, length }) => records.modelRecord(size, voxels.subarray(0, length))),
    ...graphOf(tiles, turn),
    records.paletteRecord(palette),
    ...palette.flatMap((color, at) => {
      const material = materials.get(color);
      return material ? [records.materialRecord(1 + at, attributesOf(material))] : [];
    }),
  ]);
  if (colors.length > PALETTE_COLORS) {
    onWarning(
      `A .vox file holds ${PALETTE_COLORS} colours, so the grid's ${colors.length} were merged into ${palette.length}. ` +
        `No channel moved by more than ${largestChange} of 255`,
    );
  }
  const lost = colors.filter((color, at) => materials.has(color) && palette[places[at]] !== color).length;
  if (lost > 0) onWarning(`${lost} of the merged colours had a material, which is lost`);
  if (palette.some((color) => (materials.get(color)?.emission ?? 0) > MAX_VOX_EMISSION)) {
    onWarning(`A .vox file holds an emission of up to ${MAX_VOX_EMISSION}, so any above that was lowered`);
  }
  return file;
}
