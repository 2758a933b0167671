// What maps and replays share of reading a zip. No declaration of an entry point may import this file: its types
// are the library's, which consumers should not have to compile.
import type { Entry, FileEntry, Reader } from '@zip.js/zip.js';
import { describe } from './arguments.js';
import { KinevoxError } from './errors.js';

export const MAX_ZIP_ENTRIES = 20_000;

/** The library takes longer to load than any entry point, so it waits until a zip is opened. */
export const loadZipLibrary = () => import('@zip.js/zip.js/lib/zip-core-native.js');

/** `filename` is that of the entry that cannot be read, if the zip itself could. */
export function zipError(cause: unknown, filename?: string): KinevoxError {
  const what = filename === undefined ? 'the zip' : `${describe(filename)} in the zip`;
  const reason = cause instanceof Error ? cause.message : String(cause);
  return new KinevoxError('invalid-zip', `Cannot read ${what}: ${reason}`, { cause });
}

/** The entries of the central directory. Each has its checksum tested when it is inflated. */
export async function listZip(source: Uint8Array | Blob | Reader<unknown>): Promise<Entry[]> {
  const { BlobReader, Reader, Uint8ArrayReader, ZipReader } = await loadZipLibrary();
  const reader =
    source instanceof Reader ? source : source instanceof Blob ? new BlobReader(source) : new Uint8ArrayReader(source);
  // Nothing is extracted to a disk, so no name can do harm.
  const zip = new ZipReader(reader, { strictness: 'tolerant', useWebWorkers: false, checkCrc32: true });
  const entries: Entry[] = [];
  try {
    for await (const entry of zip.getEntriesGenerator()) {
      if (entries.push(entry) > MAX_ZIP_ENTRIES) break;
    }
  } catch (cause) {
    throw zipError(cause);
  }
  if (entries.length > MAX_ZIP_ENTRIES) {
    throw new KinevoxError('too-many-files', `The zip has more than ${MAX_ZIP_ENTRIES} files`);
  }
  return entries;
}

/** The library stops as soon as an entry outgrows its stated size, so a caller need only limit that. */
export async function inflateEntry(entry: FileEntry): Promise<Uint8Array<ArrayBuffer>> {
  try {
    return new Uint8Array(await entry.arrayBuffer());
  } catch (cause) {
    throw zipError(cause, entry.filename);
  }
}
