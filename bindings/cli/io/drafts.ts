// New contents wait in drafts beside their files, and then take their places all at once.
import { randomUUID } from 'node:crypto';
import { type BigIntStats, chmodSync, chownSync, mkdirSync, renameSync, rmdirSync, rmSync } from 'node:fs';
import { type FileHandle, open } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';

type Piece = string | Uint8Array;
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

export const piecesOf = (content: Content) =>
  typeof content === 'string' || content instanceof Uint8Array ? [content] : content;

const hiddenBeside = (path: string) =>
  join(dirname(path), `.${basename(path).slice(0, KEPT_NAME_LENGTH)}.${randomUUID()}`);

/** A failure to write names no file, or a draft that the user has never heard of. */
const blame = (name: string, error: unknown) => Object.assign(error as NodeJS.ErrnoException, { path: name });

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

  /** Synchronous, so that a signal is handled before it or after it. */
  commit(): void {
    const undoSteps: (() => void)[] = [];
    const oldFiles: string[] = [];
    for (const [index, { target, draft }] of this.#drafts.entries()) {
      const { name, path, existing } = target;
      try {
        if (existing !== undefined) inherit(draft, existing);
        // Nothing can fail after the last file, so that one is replaced in a single step.
        if (existing !== undefined && index < this.#drafts.length - 1) {
          const old = hiddenBeside(path);
          renameSync(path, old);
          oldFiles.push(old);
          undoSteps.push(() => renameSync(old, path));
        }
        renameSync(draft, path);
        if (existing === undefined) undoSteps.push(() => rmSync(path));
      } catch (error) {
        for (const undo of undoSteps.reverse()) undo();
        throw blame(name, error);
      }
    }
    for (const old of oldFiles) rmSync(old);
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
