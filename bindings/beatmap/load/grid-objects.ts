// Reads the fields that the base game has on objects. v2 and v3 differ mostly in their spelling.
import type { ObjectSite } from '../format/difficulty.js';
import type { Fields } from './fields.js';
import { GridObject } from './grid-object.js';
import { ObjectKeys } from './object-keys.js';
import type { Reader } from './reader.js';
import { V4Objects } from './v4-objects.js';

export type { GridObject };

const V2_BOMB = 3;
const V2_CROUCH_WALL = 1;
const CROUCH_WALL = { layer: 2, height: 3 };
const FULL_WALL = { layer: 0, height: 5 };

const TYPES = { notes: 'note', bombs: 'bomb', walls: 'wall', arcs: 'arc', chains: 'chain' } as const;

const V2_KEYS = {
  beat: '_time',
  column: '_lineIndex',
  layer: '_lineLayer',
  color: '_type',
  direction: '_cutDirection',
  duration: '_duration',
  width: '_width',
};
const V3_KEYS: typeof V2_KEYS = {
  beat: 'b',
  column: 'x',
  layer: 'y',
  color: 'c',
  direction: 'd',
  duration: 'd',
  width: 'w',
};

const V2_SLIDER_KEYS = {
  beat: '_headTime',
  column: '_headLineIndex',
  layer: '_headLineLayer',
  color: '_colorType',
  direction: '_headCutDirection',
  tailBeat: '_tailTime',
  tailColumn: '_tailLineIndex',
  tailLayer: '_tailLineLayer',
  tailDirection: '_tailCutDirection',
  headControl: '_headControlPointLengthMultiplier',
  tailControl: '_tailControlPointLengthMultiplier',
  midAnchor: '_sliderMidAnchorMode',
};
const V3_SLIDER_KEYS: typeof V2_SLIDER_KEYS = {
  beat: 'b',
  column: 'x',
  layer: 'y',
  color: 'c',
  direction: 'd',
  tailBeat: 'tb',
  tailColumn: 'tx',
  tailLayer: 'ty',
  tailDirection: 'tc',
  headControl: 'mu',
  tailControl: 'tmu',
  midAnchor: 'm',
};

/** Calls `read` for each object that has a shape. The diagnostics made meanwhile carry its beat. */
export function eachGridObject(
  reader: Reader,
  sites: Iterable<ObjectSite>,
  read: (object: GridObject, site: ObjectSite) => void,
): void {
  const { difficulty, fields, report, requirements } = reader;
  const isV2 = difficulty.version === 2;
  const keys = isV2 ? V2_KEYS : V3_KEYS;
  const sliderKeys = isV2 ? V2_SLIDER_KEYS : V3_SLIDER_KEYS;
  const v4 = difficulty.version === 4 ? new V4Objects(reader) : undefined;
  const objectKeys = new ObjectKeys(reader);
  for (const site of sites) {
    const object = new GridObject();
    object.type = TYPES[site.list.holds];
    const isSlider = object.type === 'arc' || object.type === 'chain';
    object.beat = fields.gameNumber(site, isSlider ? (v4 ? 'hb' : sliderKeys.beat) : keys.beat) ?? 0;
    report.beat = object.beat;
    objectKeys.check(site);
    object.isFake = site.list.isFake || (isV2 && fields.boolean(site.custom, '_fake') === true);
    if (v4 === undefined) {
      if (isSlider) readSlider(fields, site, sliderKeys, object);
      else if (object.type === 'wall') readWall(fields, site, keys, object);
      else readNote(fields, site, keys, object);
    }
    if (v4 === undefined || v4.fill(object, site)) {
      requirements.checkObject(object, site);
      read(object, site);
    }
    report.beat = undefined;
  }
}

function readNote(fields: Fields, site: ObjectSite, keys: typeof V2_KEYS, note: GridObject): void {
  note.column = fields.gameInteger(site, keys.column) ?? 0;
  note.layer = fields.gameInteger(site, keys.layer) ?? 0;
  if (note.type === 'bomb') return;
  const color = fields.gameInteger(site, keys.color);
  if (keys === V2_KEYS && color === V2_BOMB) {
    note.type = 'bomb';
    return;
  }
  note.color = Number(color === 1);
  note.direction = fields.gameInteger(site, keys.direction) ?? 0;
  if (keys === V3_KEYS) note.angle = fields.gameInteger(site, 'a') ?? 0;
}

function readWall(fields: Fields, site: ObjectSite, keys: typeof V2_KEYS, wall: GridObject): void {
  wall.column = fields.gameInteger(site, keys.column) ?? 0;
  wall.duration = fields.gameNumber(site, keys.duration) ?? 0;
  wall.width = fields.gameInteger(site, keys.width) ?? 0;
  if (keys === V3_KEYS) {
    wall.layer = fields.gameInteger(site, 'y') ?? 0;
    wall.height = fields.gameInteger(site, 'h') ?? 0;
    return;
  }
  // The modded reader ignores the _lineLayer and _height of v2.6.
  wall.wallType = fields.gameInteger(site, '_type') ?? 0;
  const { layer, height } = wall.wallType === V2_CROUCH_WALL ? CROUCH_WALL : FULL_WALL;
  wall.layer = layer;
  wall.height = height;
}

function readSlider(fields: Fields, site: ObjectSite, keys: typeof V2_SLIDER_KEYS, slider: GridObject): void {
  slider.column = fields.gameInteger(site, keys.column) ?? 0;
  slider.layer = fields.gameInteger(site, keys.layer) ?? 0;
  slider.color = Number(fields.gameInteger(site, keys.color) === 1);
  slider.direction = fields.gameInteger(site, keys.direction) ?? 0;
  slider.tailBeat = fields.gameNumber(site, keys.tailBeat) ?? 0;
  slider.tailColumn = fields.gameInteger(site, keys.tailColumn) ?? 0;
  slider.tailLayer = fields.gameInteger(site, keys.tailLayer) ?? 0;
  if (slider.type === 'chain') {
    slider.slices = fields.gameInteger(site, 'sc') ?? 0;
    slider.squish = fields.gameNumber(site, 's') ?? 0;
    return;
  }
  slider.tailDirection = fields.gameInteger(site, keys.tailDirection) ?? 0;
  slider.headControl = fields.gameNumber(site, keys.headControl) ?? 0;
  slider.tailControl = fields.gameNumber(site, keys.tailControl) ?? 0;
  slider.midAnchor = fields.gameInteger(site, keys.midAnchor) ?? 0;
}
