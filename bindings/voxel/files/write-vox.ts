import { expectFunction, expectObject } from '../../core/arguments.js';
import type { Grid } from '../grid.js';
import { isAlike, type Material, PLAIN } from '../materials/material.js';
import type { VoxelScene } from '../scene.js';
import type { Pool } from '../storage/pool.js';
import type { Triple } from '../types.js';
import { type FittedPalette, fitPalette, PALETTE_COLORS } from './fit-palette.js';
import { MAX_PLACED_VOXELS, MAX_REACH } from './vox-graph.js';
import { attributesOf, MAX_VOX_EMISSION } from './vox-materials.js';
import { objectsOf, type VoxObject } from './vox-objects.js';
import * as records from './vox-records.js';
import {
  cutIntoTiles,
  emptyTile,
  MAX_TILES,
  type Survey,
  surveyGrid,
  type Tile,
  tooLarge,
  tooManyTiles,
  tooManyVoxels,
} from './vox-tiles.js';
import { rotationByte, type Turn, turned, uprightTurn } from './vox-turns.js';

/** How `writeVox` turns its voxels, and whom it warns. */
export interface VoxOptions {
  /** The axis that the file turns to +z. Default: the one nearest to the scene's `up`, or else [0, 0, 1]. */
  up?: ArrayLike<number>;
  /** Is told what the format could not hold. Default: `console.warn`. */
  onWarning?(message: string): void;
}

/** A tile as one object shows it. `middle` is where the file puts that, before it is turned upright. */
interface PlacedTile {
  model: number;
  turn: Turn;
  middle: Triple;
}

const RGB_COLORS = 2 ** 24;
/** Users of MagicaVoxel report that its world ends this far from the origin. */
const EDITOR_REACH = 1000;
/** Nodes 0 to 3 are the root, its group, the turn and its group. A transform and a shape for each placed tile follow. */
const FIRST_TILE_NODE = 4;

const placedPoint = (object: VoxObject, point: Triple) =>
  turned(object, point).map((value, axis) => value + object.shift[axis]) as Triple;

function graphOf(placed: PlacedTile[], upright: Turn): records.VoxRecord[] {
  const nodes = Int32Array.from(placed.keys(), (at) => FIRST_TILE_NODE + 2 * at);
  const leaves = placed.flatMap(({ model, turn, middle }, at) => {
    if (middle.some((value) => Math.abs(value) > MAX_REACH)) throw tooLarge(`coordinates up to ${MAX_REACH}`);
    return [
      records.transformRecord(nodes[at], nodes[at] + 1, { _r: rotationByte(turn), _t: middle.join(' ') }),
      records.shapeRecord(nodes[at] + 1, model),
    ];
  });
  return [
    records.transformRecord(0, 1),
    records.groupRecord(1, Int32Array.of(2)),
    records.transformRecord(2, 3, { _r: rotationByte(upright) }),
    records.groupRecord(3, nodes),
    ...leaves,
    records.layerRecord(0),
  ];
}

/** Objects of one grid share its models. A file has at least one. */
function placeTiles(objects: VoxObject[], surveys: Map<Pool, Survey>, colorIndices: Uint8Array) {
  const tiles: Tile[] = [];
  const modelsByPool = new Map<Pool, number[]>();
  for (const [pool, { bounds }] of surveys) {
    modelsByPool.set(
      pool,
      cutIntoTiles(pool, bounds.min, colorIndices).map((tile) => tiles.push(tile) - 1),
    );
  }
  const placed: PlacedTile[] = [];
  for (const object of objects) {
    for (const model of modelsByPool.get(object.pool) as number[]) {
      const { corner, size } = tiles[model];
      const middle = placedPoint(object, corner.map((first, axis) => first + size[axis] / 2) as Triple);
      if (placed.push({ model, turn: object, middle }) > MAX_TILES) throw tooManyTiles();
    }
  }
  if (tiles.length > 0) return { tiles, placed };
  return {
    tiles: [emptyTile([0, 0, 0])],
    placed: [{ model: 0, turn: uprightTurn([0, 0, 1]), middle: [1, 1, 1] as Triple }],
  };
}

/** The material of each colour in use, by the first grid that uses it, and the colours on which grids disagree. */
function joinMaterials(surveys: Map<Pool, Survey>): { materials: Map<number, Material>; disputed: Set<number> } {
  const special = new Set([...surveys.keys()].flatMap((pool) => [...pool.materials.keys()]));
  const first = new Map<number, Material>();
  const disputed = new Set<number>();
  for (const [pool, { colors }] of surveys) {
    for (const color of colors.filter((each) => special.has(each))) {
      const material = pool.materials.get(color) ?? PLAIN;
      if (!isAlike(material, first.get(color) ?? material)) disputed.add(color);
      else first.set(color, material);
    }
  }
  return { materials: new Map([...first].filter(([, material]) => material !== PLAIN)), disputed };
}

function distinctColors(surveys: Map<Pool, Survey>, seen: Uint8Array): number[] {
  const distinct = [];
  for (const { colors } of surveys.values()) {
    for (const color of colors) {
      if (seen[color] === 0) distinct.push(color);
      seen[color] = 1;
    }
  }
  return distinct;
}

function* colorWarnings(count: number, fitted: FittedPalette, materials: Map<number, Material>) {
  const { palette, largestChange } = fitted;
  if (count > PALETTE_COLORS) {
    yield `A .vox file holds ${PALETTE_COLORS} colours, so ${count} were merged into ${palette.length}. ` +
      `No channel moved by more than ${largestChange} of 255`;
  }
  const lost = [...materials.keys()].filter((color) => !palette.includes(color)).length;
  if (lost > 0) yield `${lost} of the merged colours had a material, which is lost`;
  if (palette.some((color) => (materials.get(color)?.emission ?? 0) > MAX_VOX_EMISSION)) {
    yield `A .vox file holds an emission of up to ${MAX_VOX_EMISSION}, so any above that was lowered`;
  }
}

function* placeWarnings(objects: VoxObject[], surveys: Map<Pool, Survey>) {
  let [reach, inexact] = [0, 0];
  for (const object of objects) {
    const { voxelCount, bounds } = surveys.get(object.pool) as Survey;
    if (voxelCount === 0) continue;
    const corners = [bounds.min, bounds.max.map((last) => last + 1) as Triple];
    reach = Math.max(reach, ...corners.flatMap((corner) => placedPoint(object, corner).map(Math.abs)));
    inexact += Number(!object.isExact);
  }
  if (inexact > 0) {
    yield `A .vox file holds one voxel size, quarter turns and whole positions, so ${inexact} of the objects took the nearest`;
  }
  if (reach > EDITOR_REACH) {
    yield `Voxels lie up to ${reach} from the origin, and MagicaVoxel is reported to show none beyond ${EDITOR_REACH}`;
  }
  const waiting = [...surveys.keys()].flatMap(({ edits }) =>
    edits.list().filter(({ lacksBase, waiting }) => lacksBase && waiting.length > 0),
  );
  if (waiting.length > 0) yield `Edits wait for ${waiting.length} chunks that have not arrived, and may be missing`;
}

/**
 * A MagicaVoxel file of a grid, at the grid's own coordinates, or of a scene: all grids and instances that are on a
 * layer, each in its place. It holds the resident voxels, the edited chunks that no streamer has stored, and the
 * materials. More than 255 colours are merged, with a warning.
 *
 * @throws RangeError with code `too-large` for what `readVox` would refuse as a file.
 * @example
 * await writeFile('castle.vox', writeVox(grid));
 */
export function writeVox(source: Grid | VoxelScene, options: VoxOptions = {}): Uint8Array<ArrayBuffer> {
  const { objects, up: ownUp } = objectsOf(source);
  expectObject('options', options);
  const { up = ownUp, onWarning = console.warn } = options;
  const upright = uprightTurn(up);
  expectFunction('onWarning', onWarning);

  const colorIndices = new Uint8Array(RGB_COLORS);
  const pools = new Set(objects.map(({ pool }) => pool));
  const surveys = new Map(Array.from(pools, (pool) => [pool, surveyGrid(pool, colorIndices)]));
  const voxelCount = objects.reduce((sum, { pool }) => sum + (surveys.get(pool) as Survey).voxelCount, 0);
  if (voxelCount > MAX_PLACED_VOXELS) throw tooManyVoxels();
  const colors = distinctColors(surveys, colorIndices);
  const { materials, disputed } = joinMaterials(surveys);
  const fitted = fitPalette(colors, (color) => materials.has(color));
  for (const [entry, members] of fitted.members.entries()) for (const color of members) colorIndices[color] = 1 + entry;
  const { tiles, placed } = placeTiles(objects, surveys, colorIndices);
  const file = records.voxFile([
    ...tiles.map(({ size, voxels, length }) => records.modelRecord(size, voxels.subarray(0, length))),
    ...graphOf(placed, upright),
    records.paletteRecord(fitted.palette),
    ...fitted.palette.flatMap((color, at) => {
      const material = materials.get(color);
      return material ? [records.materialRecord(1 + at, attributesOf(material))] : [];
    }),
  ]);
  for (const warning of [...colorWarnings(colors.length, fitted, materials), ...placeWarnings(objects, surveys)])
    onWarning(warning);
  if (disputed.size > 0)
    onWarning(`${disputed.size} colours have different materials in different grids, and keep the first`);
  return file;
}
