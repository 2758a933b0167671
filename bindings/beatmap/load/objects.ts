// Reads the notes, bombs and walls. Arcs and chains are checked, and declare their tracks, but are not placed.
import { eulerToQuaternion } from '../../points/rotation.js';
import type { ObjectSite } from '../format/difficulty.js';
import { formatPath } from '../format/values.js';
import { INSTANCE_KINDS } from '../frame/instance.js';
import { type CustomData, readCustomData } from './custom-data.js';
import { type BeatmapObject, type Body, NO_ROTATION } from './model.js';
import type { Settings } from './options.js';
import { type Approach, cutAngle, halfJumpBeats, type Placement, placeNote, placeWall } from './placement.js';
import type { Reader } from './reader.js';
import type { Song } from './song.js';

const V2_BOMB = 3;
const V2_CROUCH_WALL = 1;
const CUT_DOWN = 1;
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
  const { difficulty, fields } = reader;
  const { tempo } = song;
  const objects: BeatmapObject[] = [];
  const bodies: Body[] = [];
  reader.each(sites, (site, beat) => {
    const custom = readCustomData(reader, site);
    if (site.list === 'sliders') return;
    const isBomb = site.list === 'bombs' || (difficulty.version === 2 && site.data._type === V2_BOMB);
    const type = site.list === 'walls' ? 'wall' : isBomb ? 'bomb' : 'note';
    const duration = type === 'wall' ? (fields.number(site, difficulty.key('d', '_duration')) ?? 0) : 0;
    const fake = site.inFakeList || (difficulty.version === 2 && fields.boolean(site.custom, '_fake') === true);
    objects.push({
      type,
      beat,
      duration,
      tracks: custom.tracks.map((track) => track.name),
      path: formatPath(site.path),
      fake,
    });

    const hit = tempo.clockAt(beat);
    const approach = approachOf(custom, settings, tempo.clockAt(beat + duration) - hit);
    const { placement, kind, color } =
      type === 'wall' ? shapeWall(reader, site, custom, approach) : shapeNote(reader, site, custom, approach, isBomb);
    const yaw = song.laneYawAt(beat);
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

function columnOf({ difficulty, fields }: Reader, site: ObjectSite, { late }: CustomData): number {
  const x = late.coordinates?.[0];
  return x === undefined ? (fields.number(site, difficulty.key('x', '_lineIndex')) ?? 0) : x + COLUMNS_LEFT_OF_CENTRE;
}

function shapeNote(reader: Reader, site: ObjectSite, custom: CustomData, approach: Approach, isBomb: boolean): Shaped {
  const { difficulty, fields } = reader;
  const layer = custom.late.coordinates?.[1] ?? fields.number(site, difficulty.key('y', '_lineLayer')) ?? 0;
  const place = (degrees: number) =>
    placeNote(columnOf(reader, site, custom), layer, degrees, custom.late.scale ?? [], approach);
  if (isBomb) return { placement: place(0), kind: INSTANCE_KINDS.bomb, color: 'bomb' };

  const direction = fields.number(site, difficulty.key('d', '_cutDirection')) ?? 0;
  // In v2 a custom angle replaces the direction; in v3 it adds to it.
  const angle = difficulty.version === 2 ? fields.number(site.custom, '_cutDirection') : fields.number(site, 'a');
  const isReplaced = difficulty.version === 2 && angle !== undefined;
  return {
    placement: place(cutAngle(isReplaced ? CUT_DOWN : direction) + (angle ?? 0)),
    kind: direction === CUT_ANY ? INSTANCE_KINDS.dotNote : INSTANCE_KINDS.note,
    color: fields.number(site, difficulty.key('c', '_type')) === 1 ? 'right' : 'left',
  };
}

function shapeWall(reader: Reader, site: ObjectSite, custom: CustomData, approach: Approach): Shaped {
  const { difficulty, fields } = reader;
  const v2Extent = site.data._type === V2_CROUCH_WALL ? [2, 3] : [0, 5];
  const [layer = 0, height = 0] =
    difficulty.version === 2 ? v2Extent : [fields.number(site, 'y'), fields.number(site, 'h')];
  const grid = {
    column: columnOf(reader, site, custom),
    layer: custom.late.coordinates?.[1] ?? layer,
    width: fields.number(site, difficulty.key('w', '_width')) ?? 0,
    height,
  };
  const size = fields.numbers(site.custom, difficulty.key('size', '_scale')) ?? [];
  return {
    placement: placeWall(grid, size, custom.late.scale ?? [], approach),
    kind: INSTANCE_KINDS.wall,
    color: 'wall',
  };
}
