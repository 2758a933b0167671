// Keeps a voxel scene in step with a world's columns. A section is one brick of a sparse grid.
//
// A grid's pool wraps around, so it holds any 2,048 x 2,048 blocks but no two places further apart. Chunks that lie
// near each other therefore share an area, with a grid for each layer, and far ones get areas of their own. Areas are
// not fixed to the map, so no seam runs through the water around a player.
import { sizeError } from '../../core/errors.js';
import { type Grid, VoxelScene } from '../../voxel/index.js';
import { type Column, keyOf } from '../blocks/column.js';
import { type Section, unpackedIndices, unpackIndices, unpackStates } from '../blocks/section.js';
import { LAYERS, type LayerLooks } from '../tables/looks.js';

/** A tile is the 16 x 16 chunks that share the slots of a grid. */
const TILE_SHIFT = 4;
const VSID = 16 << TILE_SHIFT;
const TILES_ACROSS = 8;
const POOL_DIMS = [TILES_ACROSS, 16, TILES_ACROSS] as const;
const MAX_TILES = 1024;

const AIR = [-1];

interface Area {
  readonly grids: Grid[];
  readonly tiles: Set<Tile>;
}

interface Tile {
  readonly x: number;
  readonly z: number;
  readonly area: Area;
  columns: number;
}

type Brick = Parameters<Grid['replaceBricks']>[0] extends Iterable<infer Item> ? Item : never;

const tileKeyOf = ({ x, z }: Column) => keyOf(x >> TILE_SHIFT, z >> TILE_SHIFT);

const sectionAt = (column: Column | undefined, y: number): Section | undefined => column?.sections[y - column.bottom];

function mayShow(section: Section | undefined, colors: Int32Array): boolean {
  if (typeof section === 'number') return colors[section] >= 0;
  return section !== undefined && (section.palette?.some((state) => colors[state] >= 0) ?? true);
}

/** The bricks that differ between two columns in one place. Each is valid until the next is asked for. */
function* changedBricks(before: Column | undefined, after: Column | undefined, colors: Int32Array): Generator<Brick> {
  const both = [before, after].filter((column) => column !== undefined);
  const { x, z } = both[0];
  const top = Math.max(...both.map(({ bottom, sections }) => bottom + sections.length));
  for (let y = Math.min(...both.map(({ bottom }) => bottom)); y < top; y++) {
    const [old, section] = [sectionAt(before, y), sectionAt(after, y)];
    if (old === section) continue;
    if (section === undefined || !mayShow(section, colors)) {
      if (mayShow(old, colors)) yield { x, y, z, colors: AIR };
    } else if (typeof section === 'number') {
      yield { x, y, z, colors: [colors[section]] };
    } else if (section.palette === undefined) {
      yield { x, y, z, colors: Int32Array.from(unpackStates(section), (state) => colors[state]) };
    } else {
      unpackIndices(section);
      yield { x, y, z, colors: section.palette.map((state) => colors[state]), indices: unpackedIndices() };
    }
  }
}

export class Scenery {
  readonly scene = new VoxelScene();
  readonly #areas = new Set<Area>();
  readonly #tiles = new Map<number, Tile>();

  constructor(private readonly looks: LayerLooks[]) {
    this.scene.up = [0, 1, 0];
  }

  /** @throws RangeError unless these columns fit, beside those that are shown or, with `isAlone`, in their place. */
  expectRoom(columns: Iterable<Column | undefined>, isAlone: boolean): void {
    const added = new Set<number>();
    for (const column of columns) {
      if (column === undefined || (!isAlone && this.#tiles.has(tileKeyOf(column)))) continue;
      if (added.add(tileKeyOf(column)).size + (isAlone ? 0 : this.#tiles.size) <= MAX_TILES) continue;
      const cause = `a scene's chunks may lie in ${MAX_TILES} squares of ${VSID} x ${VSID} blocks`;
      throw sizeError('too-large', `Chunk (${column.x}, ${column.z}): ${cause}`);
    }
  }

  /** Shows `after` in place of `before`. One of them may be absent. */
  replace(before: Column | undefined, after: Column | undefined): void {
    const column = (after ?? before) as Column;
    const tile = this.#tiles.get(tileKeyOf(column)) ?? this.#addTile(column);
    for (const [layer, grid] of tile.area.grids.entries()) {
      grid.replaceBricks(changedBricks(before, after, this.looks[layer].colors));
    }
    tile.columns += Number(before === undefined) - Number(after === undefined);
    if (tile.columns > 0) return;
    this.#tiles.delete(tileKeyOf(column));
    tile.area.tiles.delete(tile);
    if (tile.area.tiles.size > 0) return;
    this.#areas.delete(tile.area);
    for (const grid of tile.area.grids) this.scene.removeGrid(grid);
  }

  #addTile(column: Column): Tile {
    const [x, z] = [column.x >> TILE_SHIFT, column.z >> TILE_SHIFT];
    const isNear = (tile: Tile) => Math.max(Math.abs(tile.x - x), Math.abs(tile.z - z)) < TILES_ACROSS;
    const area = [...this.#areas].find(({ tiles }) => [...tiles].every(isNear)) ?? this.#addArea();
    const tile = { x, z, area, columns: 0 };
    area.tiles.add(tile);
    this.#tiles.set(tileKeyOf(column), tile);
    return tile;
  }

  #addArea(): Area {
    const grids = LAYERS.map((layers, layer) => {
      const grid = this.scene.addGrid({ vsid: VSID, poolDims: POOL_DIMS, storage: 'sparse' });
      grid.layers = layers;
      for (const [color, material] of this.looks[layer].materials) grid.setMaterial(color, material);
      return grid;
    });
    const area = { grids, tiles: new Set<Tile>() };
    this.#areas.add(area);
    return area;
  }
}
