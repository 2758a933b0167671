// What arcs and chains share: two ends on the grid.
import type { ObjectSite } from '../format/sites.js';
import type { CustomData } from '../load/custom-data.js';
import type { GridObject } from '../load/grid-object.js';
import { xOf } from './grid.js';
import type { Launcher } from './launcher.js';
import type { SliderEnd } from './rows.js';

export type Point = [x: number, y: number];

export interface Slider {
  object: GridObject;
  custom: CustomData;
  site: Pick<ObjectSite, 'list' | 'index'>;
  head: SliderEnd;
  tail: SliderEnd;
}

export function sliderOf({ grid, song }: Launcher, object: GridObject, custom: CustomData, site: ObjectSite): Slider {
  const endAt = (
    role: SliderEnd['role'],
    beat: number,
    column: number,
    layer: number,
    place: CustomData['coordinates'],
  ) => ({
    role,
    clock: song.tempo.clockAt(beat),
    column: grid.column(column, place?.[0]),
    layer: place?.[1] ?? grid.layer(layer),
  });
  const isArc = object.type === 'arc';
  return {
    object,
    custom,
    site: { list: site.list, index: site.index },
    head: endAt(isArc ? 'arcHead' : 'chainHead', object.beat, object.column, object.layer, custom.coordinates),
    tail: endAt(
      isArc ? 'arcTail' : 'chainTail',
      object.tailBeat,
      object.tailColumn,
      object.tailLayer,
      custom.tailCoordinates,
    ),
  };
}

/** Where notes at the head and at the tail are at their hits. */
export function peaksOf({ grid }: Launcher, { object, custom, head, tail }: Slider, isNoodle: boolean): [Point, Point] {
  return [
    [xOf(head.column), grid.peak(object.layer, custom.coordinates?.[1], isNoodle)],
    [xOf(tail.column), grid.peak(object.tailLayer, custom.tailCoordinates?.[1], isNoodle)],
  ];
}

/** `point` moved by `length` times `direction`. */
export function moved(point: Point, direction: Point, length: number): Point {
  return [point[0] + direction[0] * length, point[1] + direction[1] * length];
}
