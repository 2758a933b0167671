// What tells the versions of a difficulty apart, and a difficulty from the other JSON files of a map.
import { describe } from '../../core/arguments.js';
import { KinevoxError } from '../../core/errors.js';
import type { ObjectList } from './sites.js';
import { isObject, type JsonObject } from './values.js';

export type Version = 2 | 3 | 4;

/** In a fixed order, so that the order of the file's keys makes no difference. */
export const OBJECT_LISTS: Readonly<Record<Version, readonly ObjectList[]>> = {
  2: [
    { key: '_notes', holds: 'notes', isFake: false },
    { key: '_obstacles', holds: 'walls', isFake: false },
    { key: '_sliders', holds: 'arcs', isFake: false },
  ],
  3: [
    { key: 'colorNotes', holds: 'notes', isFake: false },
    { key: 'bombNotes', holds: 'bombs', isFake: false },
    { key: 'obstacles', holds: 'walls', isFake: false },
    { key: 'sliders', holds: 'arcs', isFake: false },
    { key: 'burstSliders', holds: 'chains', isFake: false },
    { key: 'fakeColorNotes', holds: 'notes', isFake: true },
    { key: 'fakeBombNotes', holds: 'bombs', isFake: true },
    { key: 'fakeObstacles', holds: 'walls', isFake: true },
    { key: 'fakeBurstSliders', holds: 'chains', isFake: true },
  ],
  4: [
    { key: 'colorNotes', holds: 'notes', isFake: false },
    { key: 'bombNotes', holds: 'bombs', isFake: false },
    { key: 'obstacles', holds: 'walls', isFake: false },
    { key: 'arcs', holds: 'arcs', isFake: false },
    { key: 'chains', holds: 'chains', isFake: false },
  ],
};

/** The lists at the root that are read, besides those of objects. */
const OTHER_LISTS: Readonly<Record<Version, readonly string[]>> = {
  2: ['_events'],
  3: ['bpmEvents', 'rotationEvents'],
  4: [
    'colorNotesData',
    'bombNotesData',
    'obstaclesData',
    'arcsData',
    'chainsData',
    'njsEvents',
    'njsEventData',
    'spawnRotations',
    'spawnRotationsData',
  ],
};

export const VERSIONS: readonly Version[] = [2, 3, 4];

/** The lists that are read at the root of a file. */
export function rootLists(version: Version): string[] {
  return [...OBJECT_LISTS[version].filter(({ isFake }) => !isFake).map(({ key }) => key), ...OTHER_LISTS[version]];
}

/** A v3 difficulty can hold nothing but lights. */
const V3_LIGHTS = ['basicBeatmapEvents', 'colorBoostBeatmapEvents', 'lightColorEventBoxGroups'];

const OTHER_FILES: readonly [what: string, keys: string[]][] = [
  ['the Info.dat that lists the difficulties of a map', ['_difficultyBeatmapSets', 'difficultyBeatmaps']],
  ['the BPMInfo.dat that an editor keeps for the song', ['_regions', '_songSampleCount']],
  ['the AudioData.dat that holds the tempo of the song', ['bpmData', 'songSampleCount']],
  ['a lightshow', ['basicEventsData', 'eventBoxGroups']],
];

function notADifficulty(reason: string): KinevoxError {
  return new KinevoxError('not-a-difficulty', `This is not a difficulty file: ${reason}`);
}

/** @throws KinevoxError `not-a-difficulty`. */
export function expectDifficulty(json: unknown): asserts json is JsonObject {
  if (!isObject(json)) throw notADifficulty(`it holds ${describe(json)} where an object belongs`);
  const has = (key: string) => key in json;
  if (VERSIONS.some((version) => rootLists(version).some(has)) || V3_LIGHTS.some(has)) return;
  for (const [what, keys] of OTHER_FILES) if (keys.some(has)) throw notADifficulty(`it is ${what}`);
  if (has('customData') || has('_customData')) return;
  if (!has('version') && !has('_version')) throw notADifficulty('it has no version, notes, walls or custom data');
  // v4 leaves out empty lists, so a version by itself is an empty difficulty.
  if (Object.keys(json).length > 1) throw notADifficulty('it has no notes, walls, events or custom data');
}

/** @throws KinevoxError `unsupported-version`. */
export function detectVersion(root: JsonObject): Version {
  const path = root.version === undefined ? '_version' : 'version';
  const stated = root[path];
  if (stated === undefined) {
    const has = (key: string) => key in root;
    if (rootLists(2).some(has)) return 2;
    if (OTHER_LISTS[4].some(has)) return 4;
    return has('_customData') ? 2 : 3;
  }
  const major = typeof stated === 'string' || typeof stated === 'number' ? Number.parseInt(`${stated}`, 10) : NaN;
  if (major === 3 || major === 4) return major;
  if (major >= 0 && major < 3) return 2;
  throw new KinevoxError('unsupported-version', `${path} must be 2.x, 3.x or 4.x, got ${describe(stated)}`, { path });
}
