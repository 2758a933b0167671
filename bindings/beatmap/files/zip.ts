import type { Entry, FileEntry } from '@zip.js/zip.js';
import { describe, expectArray, isArrayOf, mustBe } from '../../core/arguments.js';
import { KinevoxError } from '../../core/errors.js';
import { findMap, type MapPackage } from './package.js';
import { expectTextSize } from './text.js';

export const MAX_ZIP_ENTRIES = 20_000;

/** The library takes longer to load than all of kinevox/beatmap, so it waits until a zip is opened. */
export const loadZipLibrary = () => import('@zip.js/zip.js/lib/zip-core-native.js');

/**
 * Opens a zipped map. The map may lie in a folder of the archive, and names match in any letter case.
 * Only Info.dat is inflated now; a difficulty is inflated by its `read`, and other files never are.
 * @throws KinevoxError `invalid-zip`, `too-many-files`, `not-a-map`, `several-maps`, or what `readMapInfo` throws.
 * @example
 * const [difficulty] = (await openMapZip(file)).difficulties;
 * const beatmap = loadBeatmap(await difficulty.read(), difficulty);
 */
export async function openMapZip(zip: Uint8Array | Blob): Promise<MapPackage> {
  const files = (await listZip(zip)).filter((entry) => !entry.directory);
  return findMap(files.map((entry) => ({ name: entry.filename, read: () => inflateText(entry) })));
}

export async function listZip(zip: Uint8Array | Blob): Promise<Entry[]> {
  if (isArrayOf(zip, 'Uint8Array')) expectArray('zip', zip, 'Uint8Array');
  else if (!(zip instanceof Blob)) throw new TypeError(mustBe('zip', 'a Uint8Array or a Blob', zip));
  const { BlobReader, Uint8ArrayReader, ZipReader } = await loadZipLibrary();
  // Nothing is extracted to a disk, so no name can do harm.
  const reader = new ZipReader(zip instanceof Blob ? new BlobReader(zip) : new Uint8ArrayReader(zip), {
    strictness: 'tolerant',
    useWebWorkers: false,
  });
  const entries: Entry[] = [];
  try {
    for await (const entry of reader.getEntriesGenerator()) {
      if (entries.push(entry) > MAX_ZIP_ENTRIES) break;
    }
  } catch (cause) {
    throw zipError('the zip', cause);
  }
  if (entries.length > MAX_ZIP_ENTRIES) {
    throw new KinevoxError('too-many-files', `The zip has more than ${MAX_ZIP_ENTRIES} files`);
  }
  return entries;
}

/** The library stops as soon as an entry outgrows its stated size. */
async function inflateText(entry: FileEntry): Promise<Uint8Array<ArrayBuffer>> {
  expectTextSize(entry.uncompressedSize);
  try {
    return new Uint8Array(await entry.arrayBuffer({ checkCrc32: true }));
  } catch (cause) {
    throw zipError(`${describe(entry.filename)} in the zip`, cause);
  }
}

export function zipError(what: string, cause: unknown): KinevoxError {
  const reason = cause instanceof Error ? cause.message : String(cause);
  return new KinevoxError('invalid-zip', `Cannot read ${what}: ${reason}`, { cause });
}
