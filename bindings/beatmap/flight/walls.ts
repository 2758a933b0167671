import * as layout from '../../../assembly/beatmap/layout.js';
import { INSTANCE_KINDS } from '../frame/instance.js';
import type { CustomData } from '../load/custom-data.js';
import type { GridObject } from '../load/grid-object.js';
import { COLUMNS, COLUMNS_LEFT_OF_CENTRE, type Grid, PRECISE, xOf } from './grid.js';
import { FRONT_Z, type Launcher } from './launcher.js';

const LANE = layout.METRES_PER_LANE;
const BASE_Y = 0.1;
/** The game cuts walls off here, unless a mod gives the height. */
const TOP_Y = 3.1;
/** The game leaves a gap between neighbours. */
const DRAWN_WIDTH = 0.98;

// Mapping Extensions packs a height, and from STARTS_ABOVE on a start height too, into a v2 wall's type.
const STARTS_ABOVE = 4001;
const LAST_TYPE = 4_005_000;
const FULL_HEIGHT = 5;
const TYPED_LAYER = 0.334;
const STEPS_PER_LAYER = 150;

/** The layer and height in lanes that Mapping Extensions reads from a v2 type, if it does. */
function typedExtent(grid: Grid, type: number | undefined): { layer: number; height: number } | undefined {
  if (!grid.isExtended || type === undefined || type < PRECISE || type > LAST_TYPE) return undefined;
  if (type < STARTS_ABOVE) return { layer: TYPED_LAYER, height: FULL_HEIGHT * grid.lanes(type) };
  const packed = type - STARTS_ABOVE;
  const height = (FULL_HEIGHT * Math.floor(packed / PRECISE)) / PRECISE;
  return { layer: TYPED_LAYER + (packed % PRECISE) / STEPS_PER_LAYER, height };
}

/** The column of the wall's left edge. */
function leftColumn(grid: Grid, wall: GridObject, { coordinates, size }: CustomData): number {
  const x = coordinates?.[0];
  const column = x === undefined ? grid.lanes(wall.column) : x + COLUMNS_LEFT_OF_CENTRE;
  if (grid.side > 0) return column;
  if (x !== undefined) return COLUMNS - column - (size?.[0] ?? grid.lanes(wall.width));
  // Noodle takes a custom width off a column that the game has already mirrored.
  return COLUMNS - column - grid.lanes(wall.width) - (size?.[0] ?? 0);
}

/** The lower left corner, in lanes. */
export function cornerOf(grid: Grid, wall: GridObject, custom: CustomData): { column: number; layer: number } {
  const layer = custom.coordinates?.[1] ?? typedExtent(grid, wall.wallType)?.layer ?? grid.layer(wall.layer);
  return { column: leftColumn(grid, wall, custom), layer };
}

export function addWall(launcher: Launcher, index: number, wall: GridObject, custom: CustomData): void {
  const { grid, bodies, settings, song } = launcher;
  const { isGame } = settings;
  const { size, scale } = custom;
  const body = launcher.add(
    index,
    wall,
    custom,
    layout.FLAG_WALLS | (isGame ? layout.FLAG_RUSHES : 0),
    settings.colors.wall,
  );
  const hit = song.tempo.clockAt(wall.beat);
  const duration = song.tempo.clockAt(wall.beat + wall.duration) - hit;
  const { speed } = launcher.launch(body, custom, hit, duration);

  const typed = typedExtent(grid, wall.wallType);
  const customLayer = custom.coordinates?.[1];
  const { column, layer } = cornerOf(grid, wall, custom);
  const maySink = settings.requiresNoodle || customLayer !== undefined || (grid.isExtended && layer < 0);
  const y = Math.max(BASE_Y + layer * LANE + grid.lift, maySink ? -Infinity : BASE_Y);

  const isListed = grid.isExtended && settings.requirements !== undefined;
  const isExtendedHeight = grid.isPrecise(wall.height) || (isListed && wall.height > 2);
  const lanesHigh = size?.[1] ?? typed?.height ?? (isExtendedHeight ? grid.lanes(wall.height) : undefined);
  const height = lanesHigh === undefined ? Math.min(wall.height * LANE, TOP_Y - y) : lanesHigh * LANE;
  const lanesWide = size?.[0] ?? grid.lanes(wall.width);
  const width = lanesWide * LANE * (isGame ? DRAWN_WIDTH : 1);
  const length = size?.[2] === undefined ? Math.abs(speed) * duration : size[2] * LANE;

  launcher.place(body, xOf(column + (lanesWide - 1) / 2), y, FRONT_Z);
  bodies.setFloats(body, layout.RECORD_SHAPE, width * (scale?.[0] ?? 1), 0, 0, height * (scale?.[1] ?? 1));
  bodies.setFloat(body, layout.RECORD_DEPTH, length * (scale?.[2] ?? 1));
  bodies.setFloat(body, layout.RECORD_KIND, INSTANCE_KINDS.wall);
}
