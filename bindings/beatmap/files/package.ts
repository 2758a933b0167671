// Finds the map among a list of files, whether they lie in a zip or in a folder.
import { describe, mustBe } from '../../core/arguments.js';
import { KinevoxError } from '../../core/errors.js';
import type { Diagnostic } from '../diagnostic.js';
import { readAudioData } from './audio-data.js';
import { type DifficultyInfo, readMapInfo } from './info.js';
import { expectFileSize, MAX_TEXT_LENGTH } from './text.js';

/** A difficulty of a map package. It can be passed to `loadBeatmap` as the options. */
export interface MapDifficulty extends Partial<DifficultyInfo> {
  /** The path of the difficulty file within the package. */
  file: string;
  /** The bytes of a v4 map's AudioData.dat, or null where Info.dat names one that the package lacks. */
  audioData?: Uint8Array<ArrayBuffer> | null;
  /**
   * Reads the file, anew on each call.
   * @throws KinevoxError `missing-file`, `file-too-large` or `invalid-zip`.
   */
  read(): Promise<Uint8Array<ArrayBuffer>>;
}

/** A map's difficulties, in the order of its Info.dat. */
export interface MapPackage {
  /** The song's title; absent without an Info.dat. */
  title?: string;
  /** Absent where Info.dat names no song, or one that the package lacks. An `.egg` file is Ogg Vorbis. */
  song?: {
    file: string;
    /** Reads the file, anew on each call. */
    read(): Promise<Uint8Array<ArrayBuffer>>;
  };
  /** Without an Info.dat, they have only `file` and `read`, and what an AudioData.dat gives. */
  difficulties: MapDifficulty[];
  /** The paths of the song and the difficulties that Info.dat names and the package lacks. Absent if there are none. */
  missingFiles?: string[];
  /** Warnings about Info.dat. Absent if there are none. */
  diagnostics?: Diagnostic[];
}

/** A file of a map, wherever it lies. */
export interface MapFile {
  /** Its path, with the folders that it lies in. */
  name: string;
  /** Gives its bytes. It is called only for the files that are needed. */
  read(): Promise<Uint8Array<ArrayBuffer>>;
}

const INFO_FILE = /(^|\/)info\.dat$/;
/** What macOS adds to an archive or to a foreign disk. */
const MACOS_FILE = /(^|\/)(__macosx\/|\._)/;
const AUDIO_DATA = /(audiodata|\.audio)\.dat$/;
const NOT_A_DIFFICULTY = /(bpminfo|audiodata|lightshow|\.audio)\.dat$/;

/** Maps are made on Windows, so names match as they do there. macOS stores accents decomposed. */
function foldName(name: string): string {
  return name.replaceAll('\\', '/').replace(/^\.\//, '').normalize().toLowerCase();
}

/**
 * Opens the map in a folder or among loose files, in any order, as `openMapZip` does in a zip. Only Info.dat and
 * AudioData.dat are read now.
 * @throws KinevoxError `not-a-map`, `several-maps`, or what `readMapInfo` throws.
 * @example
 * const { difficulties, song } = await openMapFiles(input.files);
 */
export async function openMapFiles(files: Iterable<MapFile | File>): Promise<MapPackage> {
  if (typeof files !== 'object' || typeof files?.[Symbol.iterator] !== 'function') {
    throw new TypeError(mustBe('files', 'a list of files', files));
  }
  // By name, so that the order in which they were picked makes no difference.
  return findMap(Array.from(files, toMapFile).sort((a, b) => Number(a.name > b.name) - Number(a.name < b.name)));
}

function toMapFile(file: MapFile | File): MapFile {
  if (typeof file?.name !== 'string' || !(file instanceof Blob || typeof file.read === 'function')) {
    throw new TypeError(mustBe('each of files', 'a File, or an object with name and read', file));
  }
  if (!(file instanceof Blob)) return { name: file.name, read: () => file.read() };
  return {
    name: file.webkitRelativePath || file.name,
    async read() {
      expectFileSize(file.size, 2 * MAX_TEXT_LENGTH);
      return new Uint8Array(await file.arrayBuffer());
    },
  };
}

export async function findMap(allFiles: readonly MapFile[]): Promise<MapPackage> {
  const files = allFiles.filter(({ name }) => !MACOS_FILE.test(foldName(name)));
  const infoFiles = outermost(files.filter(({ name }) => INFO_FILE.test(foldName(name))));
  if (infoFiles.length === 0) return findLooseDifficulties(files);
  const infoFile = infoFiles.find(({ name }) => name.endsWith('Info.dat')) ?? infoFiles[0];
  const rival = infoFiles.find(({ name }) => foldName(name) !== foldName(infoFile.name));
  if (rival !== undefined) {
    const places = `${describe(infoFile.name)} and ${describe(rival.name)}`;
    throw new KinevoxError('several-maps', `There is more than one map, at ${places}; open one at a time`);
  }

  const { title, songFile, difficulties, diagnostics } = await readInfoFile(infoFile);
  const folder = infoFile.name.slice(0, -'info.dat'.length);
  const byName = new Map(files.map((file) => [file.name, file]));
  const byFoldedName = new Map(files.map((file) => [foldName(file.name), file]));
  const find = (name: string) => byName.get(folder + name) ?? byFoldedName.get(foldName(folder + name));
  const audioDataFile = difficulties.at(0)?.audioDataFile;
  const audio = audioDataFile && { audioData: await readIfSound(find(audioDataFile)) };
  const locate = (difficulty: DifficultyInfo): MapDifficulty => {
    const file = find(difficulty.file) ?? missingFile(folder + difficulty.file);
    return { ...difficulty, ...audio, file: file.name, read: file.read };
  };
  const song = songFile && find(songFile);
  const listed = [...(songFile ? [songFile] : []), ...difficulties.map(({ file }) => file)];
  const missingFiles = listed.filter((name) => !find(name)).map((name) => folder + name);
  return {
    title,
    ...(song && { song: { file: song.name, read: song.read } }),
    difficulties: difficulties.map(locate),
    ...(missingFiles.length > 0 && { missingFiles }),
    ...(diagnostics && { diagnostics }),
  };
}

/** The difficulties are usable without their tempo, so `loadBeatmap` reports the lack. */
async function readIfSound(file: MapFile | undefined): Promise<Uint8Array<ArrayBuffer> | null> {
  try {
    return file === undefined ? null : await file.read();
  } catch (error) {
    if (error instanceof KinevoxError) return null;
    throw error;
  }
}

async function readInfoFile({ name, read }: MapFile) {
  const bytes = await read();
  try {
    return readMapInfo(bytes);
  } catch (error) {
    if (error instanceof KinevoxError) error.message = `${name}: ${error.message}`;
    throw error;
  }
}

/** The other difficulties stay usable, so the error waits until this one is read. */
function missingFile(name: string): MapFile {
  const message = `Info.dat lists ${describe(name)}, which is not there`;
  return { name, read: () => Promise.reject(new KinevoxError('missing-file', message)) };
}

async function findLooseDifficulties(files: readonly MapFile[]): Promise<MapPackage> {
  const isDifficulty = (name: string) => name.endsWith('.dat') && !NOT_A_DIFFICULTY.test(name);
  const found = outermost(files.filter(({ name }) => isDifficulty(foldName(name))));
  if (found.length === 0) throw new KinevoxError('not-a-map', 'There is no Info.dat and no difficulty (.dat) file');
  const audioFiles = outermost(files.filter(({ name }) => AUDIO_DATA.test(foldName(name))));
  const audioData = audioFiles.length === 1 ? await readIfSound(audioFiles[0]) : null;
  const audio = audioData && { audioData, bpm: firstBpm(audioData) };
  return { difficulties: found.map(({ name, read }) => ({ ...audio, file: name, read })) };
}

function firstBpm(audioData: Uint8Array): number | undefined {
  try {
    return readAudioData(audioData).changes.at(0)?.bpm;
  } catch (error) {
    if (error instanceof KinevoxError) return undefined;
    throw error;
  }
}

/** Editors keep copies of a map in folders such as autosaves/, below the map itself. */
function outermost(files: readonly MapFile[]): MapFile[] {
  const depths = files.map(({ name }) => foldName(name).split('/').length);
  const least = depths.reduce((a, b) => Math.min(a, b), Infinity);
  return files.filter((_, index) => depths[index] === least);
}
