// Every command reads through here, so that output.ts knows which files must not be replaced.
import { type BigIntStats, fstatSync } from 'node:fs';
import { type FileHandle, open, realpath, stat } from 'node:fs/promises';
import { join, normalize } from 'node:path';
import { formatCount } from './text.js';

const STDIN_DESCRIPTOR = 0;
const CHUNK_BYTES = 2 ** 16;

export interface Input {
  /** Undefined for standard input. */
  path: string | undefined;
  /** Only a regular file that was named can be read out of order. */
  file: { handle: FileHandle; size: number } | undefined;
  /** From the first byte on. Nothing is read until they are asked for. */
  chunks(): AsyncIterable<Uint8Array>;
  close(): Promise<void>;
}

const inputs = new Set<string>();

/** The same through links, redirections and another letter case. */
const identityOf = ({ dev, ino }: BigIntStats) => `${dev}:${ino}`;

function remember(stats: BigIntStats | undefined): void {
  if (stats?.isFile()) inputs.add(identityOf(stats));
}

export const isInput = (stats: BigIntStats) => inputs.has(identityOf(stats));

export const findFile = (path: string) => stat(path, { bigint: true }).catch(() => undefined);

export async function isSameFile(first: string, second: string): Promise<boolean> {
  const [a, b] = await Promise.all([findFile(first), findFile(second)]);
  return a !== undefined && b !== undefined && identityOf(a) === identityOf(b);
}

/**
 * A path to the same place that `join` leaves alone. `join` strikes out `link/..`, while the system goes to the folder
 * above the link's target, so one would be read and the other written.
 */
export async function joinable(path: string): Promise<string> {
  const [, head, rest] = /^(.*[\\/]\.\.)([\\/].*)?$/s.exec(path) ?? [];
  if (head === undefined || (await isSameFile(head, normalize(head)))) return path;
  return join(await realpath(head).catch(() => head), rest ?? '');
}

/** Counts a file as input that is read late or not at all, such as another difficulty of the same map. */
export async function protectInput(path: string): Promise<void> {
  remember(await findFile(path));
}

/** What messages call an input. */
export const inputName = (path: string) => (path === '-' ? 'standard input' : path);

/** `-` is standard input. */
export async function openInput(path: string): Promise<Input> {
  if (path === '-') {
    remember(fstatSync(STDIN_DESCRIPTOR, { bigint: true }));
    const close = async () => void process.stdin.destroy();
    return { path: undefined, file: undefined, chunks: () => process.stdin, close };
  }
  const handle = await open(path);
  const stats = await handle.stat({ bigint: true });
  remember(stats);
  async function* chunks() {
    for (;;) {
      const { buffer, bytesRead } = await handle.read(Buffer.allocUnsafeSlow(CHUNK_BYTES));
      if (bytesRead === 0) return;
      yield buffer.subarray(0, bytesRead);
    }
  }
  const file = stats.isFile() ? { handle, size: Number(stats.size) } : undefined;
  return { path, file, chunks, close: () => handle.close() };
}

/** All of a file, or of standard input for `-`. One of more than `maxBytes` is refused as soon as that shows. */
export async function readInput(path: string, maxBytes: number): Promise<Uint8Array<ArrayBuffer>> {
  const tooLarge = () => new Error(`the file has more than the limit of ${formatCount(maxBytes)} bytes`);
  const { file, chunks, close } = await openInput(path);
  try {
    if (file !== undefined) {
      if (file.size > maxBytes) throw tooLarge();
      return await file.handle.readFile();
    }
    const pieces: Uint8Array[] = [];
    let size = 0;
    for await (const piece of chunks()) {
      size += piece.length;
      if (size > maxBytes) throw tooLarge();
      pieces.push(piece);
    }
    return Buffer.concat(pieces);
  } finally {
    await close();
  }
}
