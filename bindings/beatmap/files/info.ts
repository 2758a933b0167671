import { mustBe } from '../../core/arguments.js';
import { KinevoxError } from '../../core/errors.js';
import { readJsonArgument } from './json.js';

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
}

/** What Info.dat says about a map's timing and files. */
export interface MapInfo {
  title: string;
  bpm: number;
  difficulties: DifficultyInfo[];
}

const V2_FIELDS = {
  file: '_beatmapFilename',
  difficulty: '_difficulty',
  njs: '_noteJumpMovementSpeed',
  offset: '_noteJumpStartBeatOffset',
};
const V4_FIELDS = {
  file: 'beatmapDataFilename',
  difficulty: 'difficulty',
  njs: 'noteJumpMovementSpeed',
  offset: 'noteJumpStartBeatOffset',
};

/** A value of the file with its JSON path. */
interface Place {
  value: unknown;
  path: string;
}

/**
 * Reads an Info.dat of version 2 or 4, given as text, as bytes in UTF-8 or UTF-16, or parsed.
 * @throws KinevoxError `invalid-json`, or `invalid-info` with the `path` of the value.
 * @example
 * const { difficulties } = readMapInfo(await readFile('Info.dat'));
 * const beatmap = loadBeatmap(await readFile(difficulties[0].file), difficulties[0]);
 */
export function readMapInfo(info: string | Uint8Array | object): MapInfo {
  const root = { value: readJsonArgument('info', info), path: '' };

  const sets = member(root, '_difficultyBeatmapSets');
  if (sets.value !== undefined) {
    const bpm = readBpm(member(root, '_beatsPerMinute'));
    const difficulties = items(sets).flatMap((set) =>
      items(member(set, '_difficultyBeatmaps')).map((entry) =>
        readDifficulty(entry, V2_FIELDS, member(set, '_beatmapCharacteristicName'), bpm),
      ),
    );
    return { title: label(member(root, '_songName')), bpm, difficulties };
  }

  const entries = member(root, 'difficultyBeatmaps');
  if (entries.value === undefined) {
    const message = 'This is not an Info.dat: it has neither _difficultyBeatmapSets (v2) nor difficultyBeatmaps (v4)';
    throw new KinevoxError('invalid-info', message, { path: '' });
  }
  const bpm = readBpm(member(member(root, 'audio'), 'bpm'));
  const difficulties = items(entries).map((entry) =>
    readDifficulty(entry, V4_FIELDS, member(entry, 'characteristic'), bpm),
  );
  return { title: label(member(member(root, 'song'), 'title')), bpm, difficulties };
}

function readDifficulty(entry: Place, fields: typeof V2_FIELDS, characteristic: Place, bpm: number): DifficultyInfo {
  const file = member(entry, fields.file);
  if (label(file) === '') throw invalid(file, 'a file name');
  const difficulty = label(member(entry, fields.difficulty));
  const njs = readNumber(member(entry, fields.njs));
  return {
    file: label(file),
    characteristic: label(characteristic),
    difficulty,
    bpm,
    njs: njs || defaultJumpSpeed(difficulty),
    offset: readNumber(member(entry, fields.offset)),
  };
}

/** What the game uses where the speed is absent or 0. A negative one stays: SongCore, which Heck needs, allows it. */
function defaultJumpSpeed(difficulty: string): number {
  if (difficulty === 'ExpertPlus') return 16;
  return difficulty === 'Expert' ? 12 : 10;
}

function readBpm(place: Place): number {
  const bpm = readNumber(place);
  if (bpm <= 0) throw invalid(place, 'a number above 0');
  return bpm;
}

/** An absent number is 0, and one in quotes counts. */
function readNumber(place: Place): number {
  const number = typeof place.value === 'string' ? Number(place.value) : (place.value ?? 0);
  if (typeof number !== 'number' || !Number.isFinite(number)) throw invalid(place, 'a number');
  return number;
}

function label({ value }: Place): string {
  return typeof value === 'string' ? value : '';
}

function member({ value, path }: Place, name: string): Place {
  return { value: (value as Record<string, unknown> | undefined)?.[name], path: path ? `${path}.${name}` : name };
}

function items(place: Place): Place[] {
  if (!Array.isArray(place.value)) throw invalid(place, 'an array');
  return place.value.map((value, index) => ({ value, path: `${place.path}[${index}]` }));
}

function invalid({ value, path }: Place, expected: string): KinevoxError {
  return new KinevoxError('invalid-info', mustBe(path, expected, value), { path });
}
