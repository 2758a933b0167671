// What Noodle Extensions and Chroma read from the custom data of one object.
import { NONE } from '../../../assembly/beatmap/layout.js';
import { describe } from '../../core/arguments.js';
import { KinevoxError } from '../../core/errors.js';
import { eulerToQuaternion } from '../../points/rotation.js';
import type { TrackList } from '../flight/bodies.js';
import type { Difficulty, ObjectSite, Site } from '../format/difficulty.js';
import { propertyKeys } from '../format/properties.js';
import { EMPTY_SITE } from '../format/sites.js';
import { usesOfObject } from '../format/uses.js';
import { formatPath, objectOr } from '../format/values.js';
import type { GridObject } from './grid-object.js';
import { OBJECT_PROPERTIES, type Track } from './model.js';
import type { Reader } from './reader.js';

/** Each track adds to the samples that a frame may need at once. */
export const MAX_TRACKS_PER_OBJECT = 1000;

const NO_CURVES: readonly number[] = /* @__PURE__ */ OBJECT_PROPERTIES.map(() => NONE);
const COLOR = /* @__PURE__ */ OBJECT_PROPERTIES.indexOf('color');
const DROPS_COLOR = "drops the object's colour and its animation";
const DROPS_ANIMATION = "drops the object's animation, coordinates and speed";

/** Numbers of which each may be left out. */
type Overrides = readonly (number | undefined)[] | undefined;

export class CustomData {
  /** A curve or NONE for each of OBJECT_PROPERTIES. */
  ownCurves: number[] | undefined;
  worldRotation: number[] | undefined;
  localRotation: number[] | undefined;
  color: number[] | undefined;
  // Noodle reads these after the tracks and the animation, and so never reaches them if either is bad.
  isUninteractable = false;
  coordinates: Overrides;
  scale: Overrides;
  njs: number | undefined;
  offset: number | undefined;
  // These belong to some types of object only.
  size: Overrides;
  /** v2's, in degrees. */
  cutDirection: number | undefined;
  flip: Overrides;
  disablesGravity = false;
  disablesLook = false;
  tailCoordinates: Overrides;

  constructor(public list: TrackList) {}
}

/** How each field is spelt. Those that a version lacks are undefined. */
function keysOf(difficulty: Difficulty) {
  const isV2 = difficulty.version === 2;
  return {
    track: difficulty.key('track'),
    animation: difficulty.key('animation'),
    color: difficulty.key('color'),
    worldRotation: difficulty.key('worldRotation', '_rotation'),
    localRotation: difficulty.key('localRotation'),
    interactable: difficulty.key('uninteractable', '_interactable'),
    coordinates: difficulty.key('coordinates', '_position'),
    scale: isV2 ? undefined : 'scale',
    njs: difficulty.key('noteJumpMovementSpeed'),
    offset: difficulty.key('noteJumpStartBeatOffset'),
    size: difficulty.key('size', '_scale'),
    cutDirection: isV2 ? '_cutDirection' : undefined,
    flip: difficulty.key('flip'),
    disablesGravity: difficulty.key('disableNoteGravity'),
    disablesLook: difficulty.key('disableNoteLook'),
  };
}

export function readColor({ difficulty, fields }: Reader, site: Site): number[] | undefined {
  const color = fields.numbers(site, difficulty.key('color'), 3);
  return color && [color[0] ?? 0, color[1] ?? 0, color[2] ?? 0, color[3] ?? 1];
}

/** The tracks that `site` puts something on. */
export function readTracks(reader: Reader, site: Site): Track[] {
  const key = reader.difficulty.key('track');
  const names = reader.fields.names(site, key);
  if (names.length > MAX_TRACKS_PER_OBJECT) {
    const path = formatPath([...site.path, key]);
    const message = `${path} names ${names.length} tracks; the limit is ${MAX_TRACKS_PER_OBJECT}`;
    throw new KinevoxError('too-many-tracks', message, { path });
  }
  return names.map((name) => reader.declareTrack(name));
}

export class CustomDataReader {
  /** Whether any object so far has a field of Noodle Extensions, or a track. */
  hasSeenNoodle = false;
  readonly #reader: Reader;
  readonly #keys: ReturnType<typeof keysOf>;
  readonly #noodleKeys: (string | undefined)[];
  readonly #lists = new Map<Track | string, TrackList>();
  readonly #plain = new CustomData(this.listOf([]));

  constructor(reader: Reader) {
    this.#reader = reader;
    this.#keys = keysOf(reader.difficulty);
    this.#noodleKeys = Object.values({ ...this.#keys, color: undefined });
  }

  listOf(tracks: readonly Track[]): TrackList {
    const key = tracks.length === 1 ? tracks[0] : tracks.map((track) => track.index).join();
    let list = this.#lists.get(key);
    if (list === undefined) {
      list = { tracks, styles: new Map() };
      this.#lists.set(key, list);
    }
    return list;
  }

  /** All that `listOf` has made. */
  lists(): Iterable<TrackList> {
    return this.#lists.values();
  }

  read(object: GridObject, site: ObjectSite): CustomData {
    const { custom } = site;
    if (custom === EMPTY_SITE) return this.#plain;
    const reader = this.#reader;
    const { fields } = reader;
    const keys = this.#keys;
    const data = new CustomData(this.#plain.list);
    this.hasSeenNoodle ||= Object.keys(custom.data).some((key) => this.#noodleKeys.includes(key));
    const losses = custom.data[keys.animation] == null ? undefined : this.#readAnimation(site, data);
    const color = readColor(reader, custom);
    const hasBadTracks = custom.data[keys.track] != null && !this.#readTracks(custom, data);
    data.worldRotation = this.#readWorldRotation(custom);
    data.localRotation = fields.rotation(custom, keys.localRotation);

    // Each mod gives an object up at its first fault. Chroma keeps nothing, and Noodle what it has read.
    if (hasBadTracks) data.ownCurves = undefined;
    if (!hasBadTracks && !losses?.has(DROPS_COLOR)) data.color = color;
    if (!hasBadTracks && !losses?.has(DROPS_ANIMATION)) this.#readLateFields(custom, data);
    if (object.type === 'wall') data.size = fields.numbers(custom, keys.size);
    else this.#readNoteFields(object, custom, data);
    return data;
  }

  /** Returns whether the game accepts them. */
  #readTracks(custom: Site, data: CustomData): boolean {
    const { report } = this.#reader;
    const errors = report.errorCount;
    const written = custom.data[this.#keys.track];
    data.list = this.listOf(readTracks(this.#reader, custom));
    if (Array.isArray(written)) report.counts.objectsWithTrackLists++;
    if (Array.isArray(written) && written.length === 0) {
      const message =
        "The list of tracks is empty; the game drops the object's colour, animation, coordinates and speed";
      report.error('missing-track', [...custom.path, this.#keys.track], message);
    }
    return report.errorCount === errors;
  }

  /** A single number is a yaw. */
  #readWorldRotation(custom: Site): number[] | undefined {
    const { fields } = this.#reader;
    const key = this.#keys.worldRotation;
    if (Array.isArray(custom.data[key])) return fields.rotation(custom, key);
    const yaw = fields.gameNumber(custom, key);
    return yaw === undefined ? undefined : eulerToQuaternion([0, yaw, 0]);
  }

  #readLateFields(custom: Site, data: CustomData): void {
    const { difficulty, fields } = this.#reader;
    const keys = this.#keys;
    data.isUninteractable = fields.boolean(custom, keys.interactable) === (difficulty.version !== 2);
    data.coordinates = fields.numbers(custom, keys.coordinates);
    if (keys.scale !== undefined) data.scale = fields.numbers(custom, keys.scale);
    data.njs = fields.number(custom, keys.njs);
    data.offset = fields.number(custom, keys.offset);
  }

  #readNoteFields({ type }: GridObject, custom: Site, data: CustomData): void {
    const { fields } = this.#reader;
    const keys = this.#keys;
    if (type === 'note' && keys.cutDirection !== undefined)
      data.cutDirection = fields.number(custom, keys.cutDirection);
    if (type === 'arc' || type === 'chain') data.tailCoordinates = fields.numbers(custom, 'tailCoordinates');
    else data.flip = fields.numbers(custom, keys.flip);
    data.disablesGravity = fields.boolean(custom, keys.disablesGravity) === true;
    data.disablesLook = fields.boolean(custom, keys.disablesLook) === true;
  }

  /** Returns what the game drops, if it refuses a definition. Colour is read by Chroma, apart from the rest. */
  #readAnimation(site: ObjectSite, data: CustomData): Set<string> | undefined {
    const reader = this.#reader;
    const { difficulty, report } = reader;
    const known = propertyKeys(difficulty.version, 'path');
    const unknownKeys = Object.keys(objectOr(site.custom.data[this.#keys.animation])).filter((key) => !known.has(key));
    for (const key of unknownKeys.sort()) {
      const message = `The game ignores ${describe(key)}, which is no property of an object's animation`;
      report.warn(
        'unknown-property',
        [...site.custom.path, this.#keys.animation, key],
        message,
        reader.suggestProperty(key, 'path'),
      );
    }

    const curves = NO_CURVES.slice();
    let losses: Set<string> | undefined;
    for (const use of usesOfObject(difficulty, site)) {
      const property = OBJECT_PROPERTIES.indexOf(use.properties[0]);
      const loss = property === COLOR ? DROPS_COLOR : DROPS_ANIMATION;
      const curve = reader.curves.read(use, loss);
      curves[property] = curve ?? NONE;
      if (curve === undefined) losses = (losses ?? new Set<string>()).add(loss);
    }
    data.ownCurves = losses?.has(DROPS_ANIMATION) ? curves.map((curve, i) => (i === COLOR ? curve : NONE)) : curves;
    return losses;
  }
}
