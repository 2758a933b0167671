// Finds the map among a list of files, whether they lie in a zip or in a folder.
import { describe } from '../../core/arguments.js';
import { KinevoxError } from '../../core/errors.js';
import { type DifficultyInfo, readMapInfo } from './info.js';

/** A difficulty of a map package. Without an Info.dat, only `file` and `read` are there. */
export interface MapDifficulty extends Partial<DifficultyInfo> {
  /** The path of the difficulty file within the package. */
  file: string;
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
  difficulties: MapDifficulty[];
}

export interface PackageFile {
  name: string;
  read(): Promise<Uint8Array<ArrayBuffer>>;
}

const INFO_FILE = /(^|\/)info\.dat$/;
/** What macOS adds to an archive or to a foreign disk. */
const MACOS_FILE = /(^|\/)(__macosx\/|\._)/;
const NOT_A_DIFFICULTY = /(bpminfo|audiodata|lightshow|\.audio)\.dat$/;

/** Maps are made on Windows, so names match as they do there. macOS stores accents decomposed. */
export function foldName(name: string): string {
  return name.replaceAll('\\', '/').replace(/^\.\//, '').normalize().toLowerCase();
}

export function isInfoFile(name: string): boolean {
  return INFO_FILE.test(foldName(name));
}

export async function findMap(allFiles: readonly PackageFile[]): Promise<MapPackage> {
  const files = allFiles.filter(({ name }) => !MACOS_FILE.test(foldName(name)));
  const infoFiles = outermost(files.filter(({ name }) => isInfoFile(name)));
  if (infoFiles.length === 0) return findLooseDifficulties(files);
  const infoFile = infoFiles.find(({ name }) => name.endsWith('Info.dat')) ?? infoFiles[0];
  const rival = infoFiles.find(({ name }) => foldName(name) !== foldName(infoFile.name));
  if (rival !== undefined) {
    const places = `${describe(infoFile.name)} and ${describe(rival.name)}`;
    throw new KinevoxError('several-maps', `There is more than one map, at ${places}; open one at a time`);
  }

  const { title, difficulties } = await readInfoFile(infoFile);
  const folder = infoFile.name.slice(0, -'info.dat'.length);
  const byName = new Map(files.map((file) => [file.name, file]));
  const byFoldedName = new Map(files.map((file) => [foldName(file.name), file]));
  const locate = (difficulty: DifficultyInfo): MapDifficulty => {
    const name = folder + difficulty.file;
    const file = byName.get(name) ?? byFoldedName.get(foldName(name)) ?? missingFile(name);
    return { ...difficulty, file: file.name, read: file.read };
  };
  return { title, difficulties: difficulties.map(locate) };
}

async function readInfoFile({ name, read }: PackageFile) {
  const bytes = await read();
  try {
    return readMapInfo(bytes);
  } catch (error) {
    if (error instanceof KinevoxError) error.message = `${name}: ${error.message}`;
    throw error;
  }
}

/** The other difficulties stay usable, so the error waits until this one is read. */
function missingFile(name: string): PackageFile {
  const message = `Info.dat lists ${describe(name)}, which is not there`;
  return { name, read: () => Promise.reject(new KinevoxError('missing-file', message)) };
}

function findLooseDifficulties(files: readonly PackageFile[]): MapPackage {
  const isDifficulty = (name: string) => name.endsWith('.dat') && !NOT_A_DIFFICULTY.test(name);
  const found = outermost(files.filter(({ name }) => isDifficulty(foldName(name))));
  if (found.length === 0) throw new KinevoxError('not-a-map', 'There is no Info.dat and no difficulty (.dat) file');
  return { difficulties: found.map(({ name, read }) => ({ file: name, read })) };
}

/** Editors keep copies of a map in folders such as autosaves/, below the map itself. */
function outermost(files: readonly PackageFile[]): PackageFile[] {
  const depths = files.map(({ name }) => foldName(name).split('/').length);
  const least = depths.reduce((a, b) => Math.min(a, b), Infinity);
  return files.filter((_, index) => depths[index] === least);
}
