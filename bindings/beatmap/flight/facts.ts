// What `Beatmap.objects` tells of an object on the grid.
import type { CustomData } from '../load/custom-data.js';
import type { GridObject } from '../load/grid-object.js';
import type { Facts } from '../load/object-list.js';
import { DOT, type Grid } from './grid.js';
import { cornerOf } from './walls.js';

/** For a chain, those of its links. */
export function factsOf(grid: Grid, object: GridObject, custom: CustomData): Facts {
  const { coordinates, cutDirection } = custom;
  const type = object.type === 'chain' ? 'chainLink' : object.type;
  const corner = type === 'wall' ? cornerOf(grid, object, custom) : undefined;
  const facts: Facts = {
    type,
    beat: object.beat,
    duration: type === 'arc' ? object.tailBeat - object.beat : object.duration,
    fake: object.isFake,
    saber: undefined,
    direction: undefined,
    column: corner?.column ?? grid.column(object.column, coordinates?.[0]),
    layer: corner?.layer ?? coordinates?.[1] ?? grid.layer(object.layer),
  };
  if (type === 'wall' || type === 'bomb') return facts;
  facts.saber = grid.color(object.color) === 1 ? 'right' : 'left';
  facts.direction =
    type === 'chainLink' ? DOT : grid.direction(object.direction, cutDirection && grid.side * cutDirection);
  return facts;
}
