// Opens the MAP argument of a command: a difficulty file, a map folder, its Info.dat, or a zip.
import { readdir, readFile, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { findMap, foldName, isInfoFile, type MapDifficulty, type PackageFile } from '../../../beatmap/files/package.js';
import { expectTextSize } from '../../../beatmap/files/text.js';
import { openMapZip } from '../../../beatmap/files/zip.js';
import { aboutFile, UsageError } from '../../failure.js';

/** How many folders down a map may lie in the one that was given. */
const MAX_NESTING = 3;
const ZIP_SIGNATURE = 'PK';

export interface MapSource {
  type: 'file' | 'folder' | 'zip';
  /** The file, the folder or the zip. */
  path: string;
  /** Those that `--difficulty` picks, or all; each file once. */
  difficulties: MapDifficulty[];
  /** The bytes of a zip. */
  archive?: Uint8Array;
}

export async function openMap(path: string, wanted: string | undefined): Promise<MapSource> {
  const source = await aboutFile(path, () => openPath(path));
  const all = source.difficulties;
  if (all.length === 0) throw new Error(`${path}: Info.dat lists no difficulties`);
  const picked = wanted === undefined ? all : all.filter((each) => namesOf(each).includes(foldName(wanted)));
  if (picked.length === 0) throw new UsageError(`${path} has no difficulty "${wanted}"; it has ${listed(all)}`);
  return { ...source, difficulties: [...new Map(picked.map((each) => [each.file, each])).values()] };
}

export function onlyDifficulty({ path, difficulties }: MapSource): MapDifficulty {
  if (difficulties.length === 1) return difficulties[0];
  throw new UsageError(`${path} has several difficulties; pick one with --difficulty: ${listed(difficulties)}`);
}

/** Info.dat is read beside whatever was named, and no command writes one of its own. */
export function refuseInfoAsOutput(output: string | undefined): void {
  if (output !== undefined && isInfoFile(output)) {
    throw new UsageError(`${output} would take the place of a map's Info.dat; pick another name`);
  }
}

/** What messages call a difficulty. */
export function placeOf({ type, path }: MapSource, { file }: MapDifficulty): string {
  return type === 'file' ? path : join(path, file);
}

async function readBytes(path: string): Promise<Uint8Array<ArrayBuffer>> {
  // Which encoding it has shows later; no text can be larger than this.
  expectTextSize((await stat(path)).size, 'utf-16le');
  return readFile(path);
}

const listed = (difficulties: MapDifficulty[]) => difficulties.map(({ file }) => file).join(', ');

function namesOf({ file, difficulty = '', characteristic = '' }: MapDifficulty): string[] {
  const name = basename(foldName(file));
  return [file, name, name.replace(/\.dat$/, ''), difficulty, difficulty + characteristic].map(foldName);
}

async function openPath(path: string): Promise<MapSource> {
  if ((await stat(path)).isDirectory()) return openFolder(path);
  if (isInfoFile(path)) return openFolder(dirname(path));
  const bytes = await readBytes(path);
  if (String.fromCharCode(bytes[0], bytes[1]) === ZIP_SIGNATURE) {
    return { type: 'zip', path, archive: bytes, difficulties: (await openMapZip(bytes)).difficulties };
  }
  const file = basename(path);
  return { type: 'file', path, difficulties: [{ ...(await listingOf(path)), file, read: async () => bytes }] };
}

async function openFolder(path: string): Promise<MapSource> {
  const files: PackageFile[] = [];
  let folders = [''];
  for (let depth = 0; depth <= MAX_NESTING && !files.some(({ name }) => /\.dat$/i.test(name)); depth++) {
    const levels = await Promise.all(folders.map((folder) => listFolder(path, folder)));
    for (const level of levels) files.push(...level.files);
    folders = levels.flatMap((level) => level.folders);
  }
  return { type: 'folder', path, difficulties: (await findMap(files)).difficulties };
}

async function listFolder(root: string, folder: string): Promise<{ files: PackageFile[]; folders: string[] }> {
  const entries = await readdir(join(root, folder), { withFileTypes: true });
  const namesOfType = (isFolder: boolean) =>
    entries
      .filter((entry) => entry.isDirectory() === isFolder)
      .map(({ name }) => folder + name)
      .sort();
  return {
    files: namesOfType(false).map((name) => ({ name, read: () => readBytes(join(root, name)) })),
    folders: namesOfType(true).map((name) => `${name}/`),
  };
}

/** What an Info.dat beside a difficulty says about it. The file was asked for by itself, so it opens without one. */
async function listingOf(path: string): Promise<MapDifficulty | undefined> {
  try {
    const { difficulties } = await findMap((await listFolder(dirname(path), '')).files);
    return difficulties.find(({ file }) => foldName(file) === foldName(basename(path)));
  } catch {
    return undefined;
  }
}
