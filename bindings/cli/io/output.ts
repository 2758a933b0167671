import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { chmod, mkdir, realpath, rename, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';

type Piece = string | Uint8Array;
export type Content = Piece | Iterable<Piece> | AsyncIterable<Piece>;

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Writes to the file `path`, whole or not at all, or to standard output where `path` is absent or `-`. */
export async function writeOutput(path: string | undefined, content: Content): Promise<void> {
  if (path === undefined || path === '-') return writeStandardOutput(content);
  const existing = await stat(path).catch(() => undefined);
  // A device or a pipe must not be replaced by a file.
  if (existing !== undefined && !existing.isFile()) return writeFile(path, content);
  await replaceFile(existing === undefined ? path : await realpath(path), content, existing?.mode);
}

/** Whether two paths are one file, also through links or another letter case. */
export async function isSameFile(first: string, second: string): Promise<boolean> {
  const [a, b] = await Promise.all([first, second].map((path) => stat(path, { bigint: true }).catch(() => undefined)));
  return a !== undefined && b !== undefined && a.dev === b.dev && a.ino === b.ino;
}

async function writeStandardOutput(content: Content): Promise<void> {
  const pieces = typeof content === 'string' || content instanceof Uint8Array ? [content] : content;
  for await (const piece of pieces) {
    if (!process.stdout.write(piece)) await once(process.stdout, 'drain');
  }
}

async function replaceFile(path: string, content: Content, mode: number | undefined): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  const draft = join(dirname(path), `.${basename(path).slice(0, 64)}.${randomUUID()}`);
  const discardDraft = () => rmSync(draft, { force: true });
  const stop = (signal: NodeJS.Signals) => {
    discardDraft();
    process.kill(process.pid, signal);
  };
  for (const signal of STOP_SIGNALS) process.once(signal, stop);
  try {
    await writeFile(draft, content, { flag: 'wx', flush: true });
    if (mode !== undefined) await chmod(draft, mode);
    await rename(draft, path);
  } catch (error) {
    discardDraft();
    if ((error as NodeJS.ErrnoException).path === draft) (error as NodeJS.ErrnoException).path = path;
    throw error;
  } finally {
    for (const signal of STOP_SIGNALS) process.off(signal, stop);
  }
}
