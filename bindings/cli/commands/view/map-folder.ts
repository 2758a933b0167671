// The page takes one file, so a map's folder goes to it as a zip.
import { readFile } from 'node:fs/promises';
import { relative, sep } from 'node:path';
import { loadZipLibrary } from '../../../core/zip.js';
import { openFolder } from '../../sources/maps/open.js';

/** The files that the map consists of now, and nothing else that lies in its folder. */
async function readMapFiles(folder: string): Promise<Map<string, Uint8Array>> {
  const files = new Map<string, Uint8Array>();
  async function read(path: string) {
    const bytes = await readFile(path);
    files.set(relative(folder, path).replaceAll(sep, '/'), bytes);
    return bytes;
  }
  // The page tells what is broken or missing, which a file may become between two reloads.
  const { difficulties = [], song } = (await openFolder(folder, read).catch(() => undefined)) ?? {};
  for (const file of [...difficulties, song]) await file?.read().catch(() => undefined);
  return files;
}

export async function zipMapFolder(folder: string): Promise<Uint8Array> {
  const { Uint8ArrayReader, Uint8ArrayWriter, ZipWriter } = await loadZipLibrary();
  // Compressing a large map would hold up every reload by seconds.
  const writer = new ZipWriter(new Uint8ArrayWriter(), { useWebWorkers: false, level: 0 });
  for (const [name, bytes] of await readMapFiles(folder)) await writer.add(name, new Uint8ArrayReader(bytes));
  return writer.close();
}
