// Reads the notes, bombs and walls. Arcs and chains are checked, and declare their tracks, but are not placed.
import { eulerToQuaternion } from '../../points/rotation.js';
import type { ObjectSite } from '../format/difficulty.js';
import { INSTANCE_KINDS } from '../frame/instance.js';
import { type CustomData, readCustomData } from './custom-data.js';
import { eachGridObject, type GridObject } from './grid-objects.js';
import { type BeatmapObject, type Body, NO_ROTATION } from './model.js';
import type { Settings } from './options.js';
import { type Approach, cutAngle, halfJumpBeats, type Placement, placeNote, placeWall } from './placement.js';
import type { Reader } from './reader.js';
import type { Song } from './song.js';

const CUT_ANY = 8;
/** Custom coordinates count from the middle of the grid, and columns from its left edge. */
const COLUMNS_LEFT_OF_CENTRE = 2;

interface Shaped {
  placement: Placement;
  kind: number;
  color: keyof Settings['colors'];
}

export function readObjects(
  reader: Reader,
  song: Song,
  settings: Settings,
  sites: Iterable<ObjectSite>,
): { objects: BeatmapObject[]; bodies: Body[] } {
  const { tempo } = song;
  const objects: BeatmapObject[] = [];
  const bodies: Body[] = [];
  eachGridObject(reader, sites, (object, site) => {
    const { type, beat, duration, isFake: fake } = object;
    const custom = readCustomData(reader, site);
    if (type === 'arc' || type === 'chain') return;
    objects.push({
      type,
      beat,
      duration,
      tracks: custom.tracks.map((track) => track.name),
      path: site.pathText,
      fake,
    });

    const hit = tempo.clockAt(beat);
    const approach = approachOf(custom, settings, tempo.clockAt(beat + duration) - hit);
    const { placement, kind, color } =
      type === 'wall'
        ? shapeWall(reader, object, site, custom, approach)
        : shapeNote(reader, object, site, custom, approach);
    const yaw = object.yaw ?? song.laneYawAt(beat);
    bodies.push({
      index: bodies.length,
      spawn: hit - approach.halfJump,
      end: hit + approach.halfJump + approach.duration,
      tracks: custom.tracks,
      ownCurves: custom.ownCurves,
      worldRotation: custom.worldRotation ?? (yaw === 0 ? NO_ROTATION : eulerToQuaternion([0, yaw, 0])),
      localRotation: custom.localRotation ?? NO_ROTATION,
      shape: placement.shape,
      flight: placement.flight,
      depth: placement.depth,
      color: custom.color ?? settings.colors[color],
      interactable: custom.late.isUninteractable ? 0 : 1,
      kind,
    });
  });
  return { objects, bodies };
}

function approachOf({ late }: CustomData, { bpm, njs, offset }: Settings, duration: number): Approach {
  if (bpm === undefined) return { metresPerBeat: 0, halfJump: 0, duration };
  const metresPerBeat = (late.njs ?? njs) * (60 / bpm);
  return { metresPerBeat, halfJump: halfJumpBeats(metresPerBeat, late.offset ?? offset), duration };
}

function columnOf({ column }: GridObject, { late }: CustomData): number {
  const x = late.coordinates?.[0];
  return x === undefined ? column : x + COLUMNS_LEFT_OF_CENTRE;
}

function shapeNote(reader: Reader, note: GridObject, site: ObjectSite, custom: CustomData, approach: Approach): Shaped {
  const { difficulty, fields } = reader;
  const layer = custom.late.coordinates?.[1] ?? note.layer;
  const place = (degrees: number) =>
    placeNote(columnOf(note, custom), layer, degrees, custom.late.scale ?? [], approach);
  if (note.type === 'bomb') return { placement: place(0), kind: INSTANCE_KINDS.bomb, color: 'bomb' };

  // In v2 a custom angle replaces the direction.
  const angle = difficulty.version === 2 ? fields.number(site.custom, '_cutDirection') : undefined;
  return {
    placement: place(angle ?? cutAngle(note.direction) + note.angle),
    kind: note.direction === CUT_ANY ? INSTANCE_KINDS.dotNote : INSTANCE_KINDS.note,
    color: note.color === 1 ? 'right' : 'left',
  };
}

function shapeWall(reader: Reader, wall: GridObject, site: ObjectSite, custom: CustomData, approach: Approach): Shaped {
  const { difficulty, fields } = reader;
  const { width, height } = wall;
  const grid = { column: columnOf(wall, custom), layer: custom.late.coordinates?.[1] ?? wall.layer, width, height };
  const size = fields.numbers(site.custom, difficulty.key('size', '_scale')) ?? [];
  return {
    placement: placeWall(grid, size, custom.late.scale ?? [], approach),
    kind: INSTANCE_KINDS.wall,
    color: 'wall',
  };
}
