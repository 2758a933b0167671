import { expectBytesOrBlob } from '../../core/arguments.js';
import { inflateEntry, listZip } from '../../core/zip.js';
import { findMap, type MapPackage } from './package.js';
import { expectFileSize } from './text.js';

/**
 * Opens a zipped map. The map may lie in a folder of the archive, and names match in any letter case.
 * Only Info.dat and AudioData.dat are inflated now; a difficulty or the song is inflated by its `read`.
 * @throws KinevoxError `invalid-zip`, `too-many-files`, `not-a-map`, `several-maps`, or what `readMapInfo` throws.
 * @example
 * const [entry] = (await openMapZip(file)).difficulties;
 * const beatmap = loadBeatmap(await entry.read(), entry);
 */
export async function openMapZip(zip: Uint8Array | Blob): Promise<MapPackage> {
  expectBytesOrBlob('zip', zip);
  const files = (await listZip(zip)).filter((entry) => !entry.directory);
  return findMap(
    files.map((entry) => ({
      name: entry.filename,
      async read() {
        expectFileSize(entry.uncompressedSize);
        return inflateEntry(entry);
      },
    })),
  );
}
