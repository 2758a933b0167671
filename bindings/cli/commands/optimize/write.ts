// Where an optimized map goes. Whatever can be refused is refused before any work.
import { createReadStream } from 'node:fs';
import { basename, join } from 'node:path';
import { UsageError, warn } from '../../failure.js';
import { findFile, protectInput } from '../../io/input.js';
import { inFolder, type OutputFile, writeFiles, writeOutput } from '../../io/output.js';
import { type MapSource, onlyDifficulty, refuseInfoAsOutput } from '../../sources/maps/open.js';
import { listFiles } from './folder.js';
import { type Replacements, rewriteZip, zipFolder } from './zips.js';

/** Does the work on the first call, and gives the same result on later ones. */
type Optimize = () => Promise<Replacements>;

const DIFFICULTY_OUTPUT = /^-$|\.(dat|json)$/i;
const ZIP_OUTPUT = /\.zip$/i;
const ADVICE = { onInput: 'use --in-place to overwrite it' };

const difficultyOf = async (source: MapSource, optimize: Optimize) =>
  (await optimize()).get(onlyDifficulty(source).file) as Uint8Array;

/** A difficulty file or a zip, in the form in which it came. */
const sameForm = (source: MapSource, optimize: Optimize) => async () =>
  source.archive === undefined ? difficultyOf(source, optimize) : rewriteZip(source.archive, await optimize());

export async function writeInPlace(source: MapSource, optimize: Optimize): Promise<void> {
  const { type, path } = source;
  if (type !== 'folder') return writeFiles([{ path, content: sameForm(source, optimize), replaces: 'input' }]);
  const replacements = await optimize();
  await writeFiles(
    [...replacements].map(([name, content]) => ({ path: join(path, name), content, replaces: 'input' })),
  );
}

export async function writeCopy(source: MapSource, output: string, optimize: Optimize, force?: boolean): Promise<void> {
  const { type, path } = source;
  if (type !== 'folder' && (await isFolder(output))) return writeIntoFolder(source, output, optimize, force);
  if (type === 'file' && ZIP_OUTPUT.test(output)) {
    throw new UsageError(`${source.name} is one difficulty; give its map folder to get a zip`);
  }
  if (type === 'file' || DIFFICULTY_OUTPUT.test(output)) {
    onlyDifficulty(source);
    refuseInfoAsOutput(output);
    if (type === 'folder') for (const name of (await listFiles(path)).names) await protectInput(join(path, name));
    return writeOutput(output, () => difficultyOf(source, optimize), ADVICE);
  }
  if (type === 'folder') return copyFolder(source, output, optimize, force);
  if (!ZIP_OUTPUT.test(output)) {
    throw new UsageError(`the output for a zip must end in .zip, or in .dat for one difficulty; got ${output}`);
  }
  await writeOutput(output, sameForm(source, optimize), ADVICE);
}

async function writeIntoFolder(source: MapSource, folder: string, optimize: Optimize, force?: boolean): Promise<void> {
  if (source.path === '-') throw new UsageError(`standard input has no name to take into ${folder}; name a file`);
  const place = inFolder(folder, basename(source.path), force);
  await writeFiles([{ ...place, content: sameForm(source, optimize) }], ADVICE);
}

async function copyFolder(source: MapSource, output: string, optimize: Optimize, force?: boolean): Promise<void> {
  const { names, passedOver } = await listFiles(source.path, output);
  for (const name of names) await protectInput(join(source.path, name));
  if (ZIP_OUTPUT.test(output)) {
    await writeOutput(output, async () => zipFolder(source.path, names, await optimize()), ADVICE);
  } else {
    const files = names.map((name): OutputFile => {
      const content = async () => (await optimize()).get(name) ?? chunksOf(join(source.path, name));
      return { ...inFolder(output, name, force), content };
    });
    await writeFiles(files, ADVICE);
  }
  for (const [name, reason] of passedOver) warn(`${join(source.path, name)} is left out: ${reason}`);
}

/** Opens the file only once it is read, so that a failure to open it reaches the reader. */
async function* chunksOf(path: string): AsyncIterable<Uint8Array> {
  yield* createReadStream(path);
}

async function isFolder(path: string): Promise<boolean> {
  return /[\\/]$/.test(path) || ((await findFile(path))?.isDirectory() ?? false);
}
