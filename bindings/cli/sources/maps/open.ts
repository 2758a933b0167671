// Opens the MAP argument of a command: a difficulty file, a map folder, its Info.dat, or a zip.
import { existsSync } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { basename, dirname, join, sep } from 'node:path';
import { type MapDifficulty, type MapFile, type MapPackage, openMapFiles, openMapZip } from '../../../beatmap/index.js';
import { aboutFile, UsageError } from '../../failure.js';
import { inputName, joinable, protectInput, readInput } from '../../io/input.js';

/** How many folders down a map may lie in the one that was given. */
const MAX_NESTING = 3;
const ZIP_SIGNATURE = 'PK';
/** The longest text that the library reads, in UTF-16. Which encoding a file has shows later. */
const MAX_FILE_BYTES = 1_060_000_000;

export interface MapSource extends Pick<MapPackage, 'title' | 'song' | 'diagnostics'> {
  type: 'file' | 'folder' | 'zip';
  /** The file, the folder or the zip, or `-` for standard input. */
  path: string;
  /** What messages call it. */
  name: string;
  /** Those that `--difficulty` picks, or all; each file once. */
  difficulties: MapDifficulty[];
  /** The song that Info.dat names, if the map lacks it. */
  missingSong?: string;
  /** The bytes of a zip. */
  archive?: Uint8Array;
}

export async function openMap(path: string, wanted: string | undefined): Promise<MapSource> {
  const name = inputName(path);
  const source = await aboutFile(name, async () => openPath(await joinable(path)));
  const all = source.difficulties;
  if (source.type === 'folder') for (const { file } of all) await protectInput(join(source.path, file));
  if (all.length === 0) throw new Error(`${name}: Info.dat lists no difficulties`);
  const picked = wanted === undefined ? all : all.filter((each) => namesOf(each).includes(foldName(wanted)));
  if (picked.length === 0) throw new UsageError(`${name} has no difficulty "${wanted}"; it has ${listed(all)}`);
  const missingSong = source.missingFiles?.find((missing) => !all.some(({ file }) => file === missing));
  return { ...source, name, missingSong, difficulties: [...new Map(picked.map((each) => [each.file, each])).values()] };
}

export function onlyDifficulty({ name, difficulties }: MapSource): MapDifficulty {
  if (difficulties.length === 1) return difficulties[0];
  throw new UsageError(`${name} has several difficulties; pick one with --difficulty: ${listed(difficulties)}`);
}

/** Info.dat is read beside whatever was named, and no command writes one of its own. */
export function refuseInfoAsOutput(output: string | undefined): void {
  if (output !== undefined && isInfoFile(output)) {
    throw new UsageError(`${output} would take the place of a map's Info.dat; pick another name`);
  }
}

/** What messages call a difficulty. */
export function placeOf({ type, path }: MapSource, { file }: MapDifficulty): string {
  return type === 'file' ? inputName(path) : join(inputName(path), file);
}

/** Maps are made on Windows, so names match as they do there. */
const foldName = (name: string) => name.replaceAll('\\', '/').normalize().toLowerCase();

const isInfoFile = (path: string) => basename(foldName(path)) === 'info.dat';

const readBytes = (path: string) => readInput(path, MAX_FILE_BYTES);

const listed = (difficulties: MapDifficulty[]) => difficulties.map(({ file }) => file).join(', ');

function namesOf({ file, difficulty = '', characteristic = '' }: MapDifficulty): string[] {
  const name = basename(foldName(file));
  return [file, name, name.replace(/\.dat$/, ''), difficulty, difficulty + characteristic].map(foldName);
}

async function openPath(path: string): Promise<Omit<MapSource, 'name'> & MapPackage> {
  const isFolder = path !== '-' && (await stat(path)).isDirectory();
  if (isFolder || isInfoFile(path)) {
    const folder = isFolder ? path : dirname(path);
    return { type: 'folder', path: folder, ...(await openFolder(folder)) };
  }
  const bytes = await readBytes(path);
  if (String.fromCharCode(bytes[0], bytes[1]) === ZIP_SIGNATURE) {
    return { type: 'zip', path, archive: bytes, ...(await openMapZip(bytes)) };
  }
  const listing = path === '-' ? undefined : await listingOf(path);
  const file = basename(inputName(path));
  return { type: 'file', path, difficulties: [{ ...listing, file, read: async () => bytes }] };
}

export async function openFolder(path: string, read = readBytes): Promise<MapPackage> {
  const files: MapFile[] = [];
  let folders = [''];
  for (let depth = 0; depth <= MAX_NESTING && !files.some(({ name }) => /\.dat$/i.test(name)); depth++) {
    const levels = await Promise.all(folders.map((folder) => listFolder(path, folder, read)));
    for (const level of levels) files.push(...level.files);
    folders = levels.flatMap((level) => level.folders);
  }
  return openMapFiles(files);
}

async function listFolder(
  root: string,
  folder: string,
  read = readBytes,
): Promise<{ files: MapFile[]; folders: string[] }> {
  const entries = await readdir(join(root, folder), { withFileTypes: true });
  const namesOfType = (isFolder: boolean) =>
    entries
      .filter((entry) => entry.isDirectory() === isFolder)
      .filter((entry) => !entry.isSymbolicLink() || existsSync(join(root, folder, entry.name)))
      .map(({ name }) => folder + name)
      .sort();
  return {
    files: namesOfType(false).map((name) => ({ name, read: () => read(root + sep + name) })),
    folders: namesOfType(true).map((name) => `${name}/`),
  };
}

/** What an Info.dat beside a difficulty says about it. The file was asked for by itself, so it opens without one. */
async function listingOf(path: string): Promise<MapDifficulty | undefined> {
  try {
    const { difficulties } = await openMapFiles((await listFolder(dirname(path), '')).files);
    return difficulties.find(({ file }) => foldName(file) === foldName(basename(path)));
  } catch {
    return undefined;
  }
}
