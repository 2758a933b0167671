// New contents wait in drafts beside their files, and then take their places all at once.
import { randomUUID } from 'node:crypto';
import {
  type BigIntStats,
  chmodSync,
  chownSync,
  copyFileSync,
  linkSync,
  mkdirSync,
  renameSync,
  rmdirSync,
  rmSync,
} from 'node:fs';
import { type FileHandle, open } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { warn } from '../failure.js';

export type Piece = string | Uint8Array;
export type Content = Piece | Iterable<Piece> | AsyncIterable<Piece>;

export interface Target {
  /** As the user knows it. */
  name: string;
  /** With links followed. */
  path: string;
  existing?: BigIntStats;
}

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
/** Leaves room for a suffix within the 255 bytes of a file name. */
const KEPT_NAME_LENGTH = 48;
const PRIVATE_MODE = 0o600;
const DRAFT_NAME = /^\..+\.[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/s;
/** Windows gives these for a moment, while a virus scanner or an indexer holds the file. */
const PASSING_CODES = ['EPERM', 'EBUSY', 'EACCES'];
const RETRY_WAITS_MS = [10, 20, 40, 80, 160, 320, 640];

export const piecesOf = (content: Content) =>
  typeof content === 'string' || content instanceof Uint8Array ? [content] : content;

const hiddenBeside = (path: string) =>
  join(dirname(path), `.${basename(path).slice(0, KEPT_NAME_LENGTH)}.${randomUUID()}`);

/** Whether a file of this name is one that a killed run left behind. */
export const isDraftName = (name: string) => DRAFT_NAME.test(name);

/** A failure to write names no file, or a draft that the user has never heard of. */
export const blame = (name: string, error: unknown) => Object.assign(error as NodeJS.ErrnoException, { path: name });

/** Writes `content` to `handle` and closes it. What `content` itself throws passes as it is. */
export async function pour(name: string, handle: FileHandle, content: Content): Promise<void> {
  const fail = (error: unknown) => Promise.reject(blame(name, error));
  try {
    for await (const piece of piecesOf(content)) await handle.writeFile(piece).catch(fail);
    if ((await handle.stat()).isFile()) await handle.sync().catch(fail);
  } finally {
    await handle.close().catch(fail);
  }
}

export class Drafts {
  readonly #drafts: { target: Target; draft: string }[] = [];
  /** Outermost first. */
  readonly #newFolders: string[] = [];

  constructor() {
    for (const signal of STOP_SIGNALS) process.on(signal, this.#stop);
  }

  async add(target: Target, content: Content): Promise<void> {
    const { name, path, existing } = target;
    const draft = hiddenBeside(path);
    let handle: FileHandle;
    try {
      this.#makeFolder(resolve(dirname(path)));
      this.#drafts.push({ target, draft });
      handle = await open(draft, 'wx', existing && PRIVATE_MODE);
    } catch (error) {
      throw blame(name, error);
    }
    await pour(name, handle, content);
  }

  /**
   * Synchronous, so that a signal is handled before it or after it. Each file is replaced in one step, so after a crash
   * at any point it is there, old or new.
   */
  commit(): void {
    const undoSteps: (() => void)[] = [];
    const oldFiles = new Set<string>();
    try {
      for (const [index, { target, draft }] of this.#drafts.entries()) {
        const { name, path, existing } = target;
        // Nothing can fail after the last file.
        const old = existing !== undefined && index < this.#drafts.length - 1 ? hiddenBeside(path) : undefined;
        try {
          if (existing !== undefined) inherit(draft, existing);
          if (old !== undefined) {
            oldFiles.add(old);
            keepAs(path, old);
          }
          renamePatiently(draft, path);
        } catch (error) {
          for (const undo of undoSteps.reverse()) attempt(undo);
          throw blame(name, error);
        }
        undoSteps.push(() => {
          if (old === undefined) return rmSync(path);
          oldFiles.delete(old);
          try {
            renamePatiently(old, path);
          } catch {
            // It stays, as the only copy.
            warn(`${name} was replaced, and could not be put back; what it held is in ${old}`);
          }
        });
      }
    } finally {
      for (const old of oldFiles) attempt(() => rmSync(old));
    }
    this.#drafts.length = 0;
    this.#newFolders.length = 0;
  }

  /** Removes all that was not committed. */
  discard(): void {
    for (const signal of STOP_SIGNALS) process.off(signal, this.#stop);
    // A draft may never have been made, and somebody else may have put a file in a new folder.
    for (const { draft } of this.#drafts.splice(0)) attempt(() => rmSync(draft));
    for (const folder of this.#newFolders.splice(0).reverse()) attempt(() => rmdirSync(folder));
  }

  #makeFolder(folder: string): void {
    const outermost = mkdirSync(folder, { recursive: true });
    if (outermost === undefined) return;
    const made: string[] = [];
    for (let inner = folder; inner.length >= outermost.length; inner = dirname(inner)) made.unshift(inner);
    this.#newFolders.push(...made);
  }

  readonly #stop = (signal: NodeJS.Signals) => {
    this.discard();
    process.kill(process.pid, signal);
  };
}

/** Gives a file a second name. FAT and some network drives have no hard links. */
function keepAs(path: string, name: string): void {
  try {
    linkSync(path, name);
  } catch {
    copyFileSync(path, name);
  }
}

function renamePatiently(from: string, to: string, waits = RETRY_WAITS_MS): void {
  try {
    renameSync(from, to);
  } catch (error) {
    if (waits.length === 0 || !PASSING_CODES.includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, waits[0]);
    renamePatiently(from, to, waits.slice(1));
  }
}

function inherit(draft: string, { mode, uid, gid }: BigIntStats): void {
  // Only root may give a file away, and some file systems have neither owners nor modes.
  attempt(() => chownSync(draft, Number(uid), Number(gid)));
  attempt(() => chmodSync(draft, Number(mode)));
}

function attempt(step: () => void): void {
  try {
    step();
  } catch {}
}
