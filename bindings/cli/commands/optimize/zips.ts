import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { ZipWriter } from '@zip.js/zip.js';
import { listZip, loadZipLibrary, zipError } from '../../../core/zip.js';

/** New bytes by the path of a difficulty within its map. */
export type Replacements = Map<string, Uint8Array>;

async function buildZip(fill: (writer: ZipWriter<unknown>) => Promise<void>): Promise<Uint8Array> {
  const { Uint8ArrayWriter, ZipWriter } = await loadZipLibrary();
  const writer = new ZipWriter(new Uint8ArrayWriter(), { useWebWorkers: false });
  await fill(writer);
  return writer.close();
}

/** The same entries in the same order. Those without a replacement are copied as they are, still compressed. */
export async function rewriteZip(archive: Uint8Array, replacements: Replacements): Promise<Uint8Array> {
  const { Uint8ArrayReader } = await loadZipLibrary();
  return buildZip(async (writer) => {
    for (const entry of await listZip(archive)) {
      const { filename, lastModDate } = entry;
      const replacement = replacements.get(filename);
      try {
        if (entry.directory) await writer.add(filename, undefined, { directory: true, lastModDate });
        else if (replacement) await writer.add(filename, new Uint8ArrayReader(replacement), { lastModDate });
        else {
          // Entries that share their bytes would multiply the size of the copy.
          const stored = new Uint8Array(await entry.arrayBuffer({ passThrough: true, checkOverlappingEntry: true }));
          await writer.add(filename, new Uint8ArrayReader(stored), { passThrough: true, entry });
        }
      } catch (cause) {
        throw zipError(cause, filename);
      }
    }
  });
}

export async function zipFolder(root: string, names: string[], replacements: Replacements): Promise<Uint8Array> {
  const { Uint8ArrayReader } = await loadZipLibrary();
  return buildZip(async (writer) => {
    for (const name of names) {
      const path = join(root, name);
      const bytes = replacements.get(name) ?? (await readFile(path));
      await writer.add(name, new Uint8ArrayReader(bytes), { lastModDate: (await stat(path)).mtime });
    }
  });
}
