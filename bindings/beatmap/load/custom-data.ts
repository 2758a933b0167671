// What Noodle Extensions and Chroma read from the custom data of one object.
import { NONE } from '../../../assembly/beatmap/layout.js';
import { describe } from '../../core/arguments.js';
import { KinevoxError } from '../../core/errors.js';
import { eulerToQuaternion } from '../../points/rotation.js';
import type { ObjectSite, Site } from '../format/difficulty.js';
import { propertyKeys } from '../format/properties.js';
import { usesOfObject } from '../format/uses.js';
import { formatPath, objectOr } from '../format/values.js';
import { OBJECT_PROPERTIES, type Track } from './model.js';
import type { Reader } from './reader.js';

/** Each track adds to the samples that a frame may need at once. */
export const MAX_TRACKS_PER_OBJECT = 1000;

const ANIMATION_KEYS = ['track', 'animation'];
const NO_CURVES: readonly number[] = /* @__PURE__ */ OBJECT_PROPERTIES.map(() => NONE);

/** What Noodle reads after the animation, and so never reaches if the animation is bad. */
interface LateFields {
  isUninteractable?: boolean;
  coordinates?: (number | undefined)[];
  scale?: (number | undefined)[];
  njs?: number;
  offset?: number;
}

export interface CustomData {
  tracks: Track[];
  ownCurves: readonly number[];
  worldRotation: number[] | undefined;
  localRotation: number[] | undefined;
  color: number[] | undefined;
  late: LateFields;
}

export function readCustomData(reader: Reader, object: ObjectSite): CustomData {
  const { difficulty, fields } = reader;
  const { custom } = object;
  reader.checkSpelling(custom, ANIMATION_KEYS);
  const { ownCurves, isRefused } = readAnimation(reader, object);
  const color = fields.numbers(custom, difficulty.key('color'), 3);
  return {
    tracks: readTracks(reader, custom),
    ownCurves,
    worldRotation: readWorldRotation(reader, custom),
    localRotation: fields.rotation(custom, difficulty.key('localRotation')),
    color: color && [color[0] ?? 0, color[1] ?? 0, color[2] ?? 0, color[3] ?? 1],
    late: isRefused ? {} : readLateFields(reader, custom),
  };
}

function readTracks(reader: Reader, custom: Site): Track[] {
  const key = reader.difficulty.key('track');
  const names = reader.fields.names(custom, key);
  if (names.length > MAX_TRACKS_PER_OBJECT) {
    const path = formatPath([...custom.path, key]);
    throw new KinevoxError(
      'too-many-tracks',
      `${path} names ${names.length} tracks; the limit is ${MAX_TRACKS_PER_OBJECT}`,
      { path },
    );
  }
  if (Array.isArray(custom.data[key])) reader.report.counts.objectsWithTrackLists++;
  return names.map((name) => reader.declareTrack(name));
}

/** A single number is a yaw. */
function readWorldRotation({ difficulty, fields }: Reader, custom: Site): number[] | undefined {
  const key = difficulty.key('worldRotation', '_rotation');
  if (Array.isArray(custom.data[key])) return fields.rotation(custom, key);
  const yaw = fields.number(custom, key);
  return yaw === undefined ? undefined : eulerToQuaternion([0, yaw, 0]);
}

function readLateFields({ difficulty, fields }: Reader, custom: Site): LateFields {
  const isV2 = difficulty.version === 2;
  return {
    isUninteractable: isV2
      ? fields.boolean(custom, '_interactable') === false
      : fields.boolean(custom, 'uninteractable'),
    coordinates: fields.numbers(custom, difficulty.key('coordinates', '_position')),
    scale: isV2 ? undefined : fields.numbers(custom, 'scale'),
    njs: fields.number(custom, difficulty.key('noteJumpMovementSpeed')),
    offset: fields.number(custom, difficulty.key('noteJumpStartBeatOffset')),
  };
}

function readAnimation(reader: Reader, object: ObjectSite): { ownCurves: readonly number[]; isRefused: boolean } {
  const { difficulty, report } = reader;
  const animationKey = difficulty.key('animation');
  if (object.custom.data[animationKey] == null) return { ownCurves: NO_CURVES, isRefused: false };

  const known = propertyKeys(difficulty.version, 'path');
  const unknownKeys = Object.keys(objectOr(object.custom.data[animationKey])).filter((key) => !known.has(key));
  for (const key of unknownKeys.sort()) {
    const message = `The game ignores ${describe(key)}, which is no property of an object's animation`;
    report.warn(
      'unknown-property',
      [...object.custom.path, animationKey, key],
      message,
      reader.suggestProperty(key, 'path'),
    );
  }

  const ownCurves = [...NO_CURVES];
  let isRefused = false;
  for (const use of usesOfObject(difficulty, object)) {
    // Colour is read by Chroma, apart from the rest.
    const isColor = use.properties[0] === 'color';
    const curve = reader.curves.read(
      use,
      isColor ? "drops the object's colour animation" : "drops the object's animation, coordinates and speed",
    );
    ownCurves[OBJECT_PROPERTIES.indexOf(use.properties[0])] = curve ?? NONE;
    isRefused ||= curve === undefined && !isColor;
  }
  if (!isRefused) return { ownCurves, isRefused };
  return { ownCurves: ownCurves.map((curve, i) => (OBJECT_PROPERTIES[i] === 'color' ? curve : NONE)), isRefused };
}
