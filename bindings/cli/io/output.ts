// The one way in which commands write. It never replaces an input, a read-only file or a file that was not named.
import { once } from 'node:events';
import { type BigIntStats, constants, fstatSync, writeFileSync } from 'node:fs';
import { access, lstat, open, readFile, readlink, realpath } from 'node:fs/promises';
import { Socket } from 'node:net';
import { dirname, join, resolve } from 'node:path';
import { UsageError } from '../failure.js';
import { blame, type Content, Drafts, type Piece, piecesOf, pour, type Target } from './drafts.js';
import { findFile, isInput, joinable } from './input.js';

const STDOUT_DESCRIPTOR = 1;
/** These lead to whatever the shell has opened, such as a log to append to. The user did not name that file. */
const OPEN_DESCRIPTOR = /^\/(dev\/std(out|err)|(dev|proc\/self)\/fd\/\d+)$/;
const ANY_WRITE_BIT = 0o222n;

export interface OutputFile {
  path: string;
  /** A function is called once every file has passed its checks, and only when that file's turn has come. */
  content: Content | (() => Promise<Content>);
  /**
   * What may stand at `path` and be replaced:
   * - `named`, the default: any file but an input. The user gave this very path.
   * - `input`: that too. The user asked to work in place.
   * - `nothing`: the path lies in a folder that the user gave. A file with the same content is left alone.
   * - `forced`: it lies there too, and the user gave --force.
   */
  replaces?: 'named' | 'input' | 'nothing' | 'forced';
  /** The steps from that folder down to the file. None may be a link, which would lead to what the user did not name. */
  steps?: string[];
}

export interface OutputAdvice {
  /** Ends the message that refuses an input. */
  onInput?: string;
}

/** The place of a file in a folder that the user gave. `name` may have further folders, each ended by `/`. */
export function inFolder(folder: string, name: string, force: boolean | undefined): Omit<OutputFile, 'content'> {
  const steps = name.split('/').map((_, depth, parts) => join(folder, ...parts.slice(0, depth + 1)));
  return { path: join(folder, name), replaces: force ? 'forced' : 'nothing', steps };
}

/** Writes the file `path`, whole or not at all, or standard output where `path` is absent or `-`. */
export async function writeOutput(
  path: string | undefined,
  content: OutputFile['content'],
  advice: OutputAdvice = {},
): Promise<void> {
  if (path === undefined || path === '-') return writeStandardOutput(content);
  const existing = await findFile(path);
  if (existing?.isFile() && OPEN_DESCRIPTOR.test(path)) {
    refuseInput({ path, content }, existing, advice);
    return pour(path, await open(path, 'a'), await contentOf(content));
  }
  if (existing === undefined || existing.isFile()) return writeFiles([{ path, content }], advice);
  if (existing.isDirectory()) throw new Error(`${path}: is a folder`);
  // A device or a pipe must not be replaced by a file.
  await pour(path, await open(path, 'w'), await contentOf(content));
}

/** Writes all of the files or, after any failure, leaves everything as it was. */
export async function writeFiles(files: readonly OutputFile[], advice: OutputAdvice = {}): Promise<void> {
  const targets: (Target | undefined)[] = [];
  for (const file of files) targets.push(await findTarget(file, advice));
  const drafts = new Drafts();
  try {
    for (const [index, target] of targets.entries()) {
      if (target !== undefined) await drafts.add(target, await contentOf(files[index].content));
    }
    // Making the content may have opened more inputs.
    for (const file of files.filter((_, index) => targets[index])) refuseInput(file, await findFile(file.path), advice);
    drafts.commit();
  } finally {
    drafts.discard();
  }
}

const contentOf = async (content: OutputFile['content']) => (typeof content === 'function' ? content() : content);

function refuseInput({ path, replaces }: OutputFile, existing: BigIntStats | undefined, advice: OutputAdvice): void {
  if (existing === undefined || replaces === 'input' || !isInput(existing)) return;
  throw new UsageError(`${path} is the input; ${advice.onInput ?? 'name another file with -o'}`);
}

/** Undefined where the file has that content already. */
async function findTarget(file: OutputFile, advice: OutputAdvice): Promise<Target | undefined> {
  const { path, replaces, steps = [] } = file;
  const link = await firstLink(steps);
  if (link === undefined && (await findEntry(path)) === undefined) return { name: path, path: await joinable(path) };
  const existing = await findFile(path);
  refuseInput(file, existing, advice);
  if (existing !== undefined && !existing.isFile()) {
    throw new Error(`${path}: is ${existing.isDirectory() ? 'a folder' : 'not a plain file'}`);
  }
  if (replaces === 'nothing' || link !== undefined) {
    if (existing !== undefined && (await holdsAlready(file))) return undefined;
    const wayOut = link === undefined ? 'give --force to replace what is there' : 'remove that link';
    throw new UsageError(`${link ?? path} is in the way; name another folder with -o, or ${wayOut}`);
  }
  if (existing === undefined) return { name: path, path: await endOfLinks(path) };
  // Renaming would replace a read-only file, and `access` lets root write anything.
  if ((existing.mode & ANY_WRITE_BIT) === 0n) throw new Error(`${path}: permission denied`);
  await access(path, constants.W_OK);
  return { name: path, path: await realpath(path), existing };
}

const findEntry = (path: string) => lstat(path).catch(() => undefined);

async function firstLink(paths: string[]): Promise<string | undefined> {
  for (const path of paths) if ((await findEntry(path))?.isSymbolicLink()) return path;
  return undefined;
}

async function holdsAlready({ path, content }: OutputFile): Promise<boolean> {
  const pieces: Uint8Array[] = [];
  for await (const piece of piecesOf(await contentOf(content))) pieces.push(Buffer.from(piece));
  return Buffer.concat(pieces).equals(await readFile(path));
}

/** Where a link that leads to no file would have one made. */
async function endOfLinks(path: string): Promise<string> {
  // Any other error, such as a ring of links, is the answer.
  await realpath(path).catch((error: NodeJS.ErrnoException) => error.code === 'ENOENT' || Promise.reject(error));
  const next = await readlink(path).catch(() => undefined);
  return next === undefined ? path : endOfLinks(resolve(await realpath(dirname(path)), next));
}

async function writeStandardOutput(content: OutputFile['content']): Promise<void> {
  if (isInput(fstatSync(STDOUT_DESCRIPTOR, { bigint: true }))) {
    throw new UsageError('standard output goes to the input file; send it to another');
  }
  for await (const piece of piecesOf(await contentOf(content))) {
    if (!print(piece)) await once(process.stdout, 'drain');
  }
}

/** Writes to standard output, and throws if only a part fits. Returns false where a pipe asks the writer to wait. */
export function print(piece: Piece): boolean {
  // Pipes and terminals are sockets. Node's stream for a file takes a short write for a whole one.
  if (process.stdout instanceof Socket) return process.stdout.write(piece);
  try {
    writeFileSync(STDOUT_DESCRIPTOR, piece);
  } catch (error) {
    throw blame('standard output', error);
  }
  return true;
}

/** Prints what a command says of its work, where that cannot mix with the result that went to `output`. */
export function printReport(text: string, output: string | undefined): void {
  if (output === '-' || OPEN_DESCRIPTOR.test(output ?? '')) process.stderr.write(text);
  else print(text);
}
