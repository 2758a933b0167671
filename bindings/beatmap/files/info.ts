import { describe } from '../../core/arguments.js';
import { KinevoxError } from '../../core/errors.js';
import { type Diagnostic, warningAbout } from '../diagnostic.js';
import { type MapColors, readColors } from './info-colors.js';
import { readJsonArgument } from './json.js';
import { Place } from './place.js';

/** One difficulty as Info.dat lists it. It can be passed to `loadBeatmap` as the options. */
export interface DifficultyInfo {
  /** The name of the difficulty file. */
  file: string;
  /** `Standard`, `OneSaber`, `Lawless` and so on. */
  characteristic: string;
  /** `Easy`, `Normal`, `Hard`, `Expert` or `ExpertPlus`. */
  difficulty: string;
  bpm: number;
  /** Note jump speed, in metres a second. Below 0, objects come from behind. */
  njs: number;
  /** Start beat offset. */
  offset: number;
  /** From the difficulty's colour scheme and its custom data. Absent if the map sets none. */
  colors?: MapColors;
  /** The mods that it needs, such as `Noodle Extensions`. */
  requirements?: string[];
  /** The mods that it uses where they are installed. */
  suggestions?: string[];
  /** In v4, the name of the file that holds the tempo. Give its content to `loadBeatmap` as `audioData`. */
  audioDataFile?: string;
}

/** What Info.dat says about a map's timing and files. */
export interface MapInfo {
  title: string;
  bpm: number;
  /** The name of the song's file, if there is one. */
  songFile?: string;
  difficulties: DifficultyInfo[];
  /** Warnings about Info.dat itself. Absent if there are none. */
  diagnostics?: Diagnostic[];
}

const V2_FIELDS = {
  file: '_beatmapFilename',
  difficulty: '_difficulty',
  njs: '_noteJumpMovementSpeed',
  offset: '_noteJumpStartBeatOffset',
  schemes: '_colorSchemes',
  scheme: '_beatmapColorSchemeIdx',
  custom: '_customData',
};
const V4_FIELDS = {
  file: 'beatmapDataFilename',
  difficulty: 'difficulty',
  njs: 'noteJumpMovementSpeed',
  offset: 'noteJumpStartBeatOffset',
  schemes: 'colorSchemes',
  scheme: 'beatmapColorSchemeIdx',
  custom: 'customData',
};

/**
 * Reads an Info.dat of version 2 or 4, given as text, as bytes in UTF-8 or UTF-16, or parsed. To load its difficulties,
 * use `openMapZip` or `openMapFiles`, which also find the tempo of a v4 map.
 * @throws KinevoxError `invalid-json`, or `invalid-info` with the `path` of the value.
 * @example
 * const { title, bpm, difficulties } = readMapInfo(await readFile('Info.dat'));
 */
export function readMapInfo(info: string | Uint8Array | object): MapInfo {
  const diagnostics: Diagnostic[] = [];
  const json = readJsonArgument('info', info, { onExtra: (extra) => diagnostics.push(warningAbout(extra)) });
  const root = new Place(json, 'invalid-info');
  const sets = root.member('_difficultyBeatmapSets');
  const isV2 = sets.value !== undefined;
  if (!isV2 && root.member('difficultyBeatmaps').value === undefined) {
    const message = 'This is not an Info.dat: it has neither _difficultyBeatmapSets (v2) nor difficultyBeatmaps (v4)';
    throw new KinevoxError('invalid-info', message, { path: '' });
  }

  const audio = root.member('audio');
  const bpm = (isV2 ? root.member('_beatsPerMinute') : audio.member('bpm')).positiveNumber();
  const fields = isV2 ? V2_FIELDS : V4_FIELDS;
  const schemes = root.member(fields.schemes).optionalItems();
  const audioDataFile = isV2 ? '' : audio.member('audioDataFilename').label();
  const onBadColor = ({ path, value }: Place) => {
    const message = `Expected a colour, as { r, g, b } or in hex digits, got ${describe(value)}; it is not used`;
    diagnostics.push({ severity: 'warning', code: 'bad-value', path, message });
  };
  const read = (entry: Place, characteristic: Place): DifficultyInfo => {
    const scheme = schemes[entry.member(fields.scheme).optionalNumber() ?? -1] ?? new Place(undefined, root.code);
    const colors = readColors(scheme, entry.member(fields.custom), onBadColor);
    const listing = { ...readListing(entry, fields), characteristic: characteristic.label(), bpm };
    return { ...listing, ...(colors && { colors }), ...(audioDataFile && { audioDataFile }) };
  };
  const readSet = (set: Place) => {
    const entries = set.member('_difficultyBeatmaps').items();
    return entries.map((entry) => read(entry, set.member('_beatmapCharacteristicName')));
  };
  const entries = (isV2 ? sets : root.member('difficultyBeatmaps')).items();
  const difficulties = entries.flatMap((each) => (isV2 ? readSet(each) : read(each, each.member('characteristic'))));

  const title = (isV2 ? root.member('_songName') : root.member('song').member('title')).label();
  const songFile = (isV2 ? root.member('_songFilename') : audio.member('songFilename')).label();
  return { title, bpm, ...(songFile && { songFile }), difficulties, ...(diagnostics.length > 0 && { diagnostics }) };
}

function readListing(entry: Place, fields: typeof V2_FIELDS) {
  const file = entry.member(fields.file);
  if (file.label() === '') throw file.invalid('a file name');
  const difficulty = entry.member(fields.difficulty).label();
  const mods = (key: string) => entry.member(fields.custom).modMember(key).optionalItems();
  return {
    file: file.label(),
    difficulty,
    njs: entry.member(fields.njs).number() || defaultJumpSpeed(difficulty),
    offset: entry.member(fields.offset).number(),
    requirements: mods('requirements').map((mod) => mod.label()),
    suggestions: mods('suggestions').map((mod) => mod.label()),
  };
}

/** What the game uses where the speed is absent or 0. A negative one stays: SongCore, which Heck needs, allows it. */
function defaultJumpSpeed(difficulty: string): number {
  if (difficulty === 'ExpertPlus') return 16;
  return difficulty === 'Expert' ? 12 : 10;
}
