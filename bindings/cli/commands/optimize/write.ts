// Where an optimized map goes. Whatever can be refused is refused before any work.
import { createReadStream } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { UsageError } from '../../failure.js';
import { isSameFile, writeOutput } from '../../io/output.js';
import { type MapSource, onlyDifficulty, refuseInfoAsOutput } from '../../sources/maps/open.js';
import { rewriteZip, zipFolder } from './zips.js';

/** New bytes by the path of a difficulty within its map. */
export type Replacements = Map<string, Uint8Array>;
type Writer = (replacements: Replacements) => Promise<void>;

const DIFFICULTY_OUTPUT = /^-$|\.(dat|json)$/i;
const ZIP_OUTPUT = /\.zip$/i;

/** Without `output`, the writer overwrites the source. */
export async function writerFor(source: MapSource, output: string | undefined): Promise<Writer> {
  const { type, path, archive } = source;
  if (output === undefined && type === 'folder') {
    return async (replacements) => {
      for (const [name, bytes] of replacements) await writeOutput(join(path, name), bytes);
    };
  }

  const isIntoFolder = output !== undefined && type !== 'folder' && (await isFolder(output));
  const target = isIntoFolder ? join(output, basename(path)) : (output ?? path);
  if (output !== undefined) await refuseInput(path, target);

  if (type === 'file' || (output !== undefined && DIFFICULTY_OUTPUT.test(target))) {
    const { file } = onlyDifficulty(source);
    if (type === 'file' && ZIP_OUTPUT.test(target)) {
      throw new UsageError(`${path} is one difficulty; give its map folder to get a zip`);
    }
    if (type === 'folder') for (const name of await listFiles(path)) await refuseInput(join(path, name), target);
    refuseInfoAsOutput(output);
    return (replacements) => writeOutput(target, replacements.get(file) as Uint8Array);
  }
  if (archive !== undefined) {
    if (output !== undefined && !isIntoFolder && !ZIP_OUTPUT.test(target)) {
      throw new UsageError(`the output for a zip must end in .zip, or in .dat for one difficulty; got ${target}`);
    }
    return async (replacements) => writeOutput(target, await rewriteZip(archive, replacements));
  }

  const names = await listFiles(path, target);
  if (ZIP_OUTPUT.test(target)) {
    return async (replacements) => writeOutput(target, await zipFolder(path, names, replacements));
  }
  for (const name of names) await refuseInput(join(path, name), join(target, name));
  return async (replacements) => {
    for (const name of names) {
      await writeOutput(join(target, name), replacements.get(name) ?? chunksOf(join(path, name)));
    }
  };
}

/** Opens the file only once it is read, so that a failure to open it reaches the reader. */
async function* chunksOf(path: string): AsyncIterable<Uint8Array> {
  yield* createReadStream(path);
}

async function isFolder(path: string): Promise<boolean> {
  return /[\\/]$/.test(path) || ((await stat(path).catch(() => undefined))?.isDirectory() ?? false);
}

async function refuseInput(input: string, target: string): Promise<void> {
  if (await isSameFile(input, target)) throw new UsageError(`${target} is the input; use --in-place to overwrite it`);
}

/** The files under `root`, without `skipped`, which may be the output of an earlier run. Linked folders are not entered. */
async function listFiles(root: string, skipped?: string, folder = ''): Promise<string[]> {
  const names: string[] = [];
  for (const entry of await readdir(join(root, folder), { withFileTypes: true })) {
    const name = folder + entry.name;
    if (skipped !== undefined && (await isSameFile(join(root, name), skipped))) continue;
    if (entry.isDirectory()) names.push(...(await listFiles(root, skipped, `${name}/`)));
    else if ((await stat(join(root, name))).isFile()) names.push(name);
  }
  return names.sort();
}
