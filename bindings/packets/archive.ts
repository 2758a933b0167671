// An .mcpr file is a zip. Its entries state their sizes only in the central directory, and may need ZIP64.
import type { FileEntry } from '@zip.js/zip.js';
import { KinevoxError } from '../core/errors.js';
import { inflateEntry, listZip, loadZipLibrary, zipError } from '../core/zip.js';
import type { ByteSource } from './byte-source.js';

export const RECORDING_NAME = 'recording.tmcpr';
export const METADATA_NAME = 'metaData.json';
const MAX_METADATA_BYTES = 2 ** 24;

export interface Archive {
  /** Of the recording, inflated. */
  size: number;
  chunks: AsyncIterable<Uint8Array>;
  readMetadata(): Promise<Uint8Array | undefined>;
}

async function listFiles(source: ByteSource): Promise<FileEntry[]> {
  const { Reader } = await loadZipLibrary();
  const reader = Object.assign(new Reader(undefined), {
    size: source.size,
    // The library wants arrays of its own.
    readUint8Array: async (offset: number, length: number) => new Uint8Array(await source.read(offset, length)),
  });
  return (await listZip(reader)).filter((entry) => !entry.directory);
}

async function* inflate(entry: FileEntry): AsyncGenerator<Uint8Array> {
  let pipe: TransformStreamDefaultController<Uint8Array> | undefined;
  const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>({
    start(controller) {
      pipe = controller;
    },
  });
  const written = entry.getData(writable);
  // A failure before the first byte would leave the stream open.
  written.catch((cause) => pipe?.error(cause));
  const reader = readable.getReader();
  try {
    for (let step = await reader.read(); !step.done; step = await reader.read()) yield step.value;
    await written;
  } catch (cause) {
    throw zipError(cause, entry.filename);
  } finally {
    // Stops the library if the caller left early. Any failure has been thrown above.
    await Promise.allSettled([reader.cancel(), written]);
  }
}

async function inflateMetadata(entry: FileEntry): Promise<Uint8Array> {
  if (entry.uncompressedSize > MAX_METADATA_BYTES) {
    const message = `${METADATA_NAME} has ${entry.uncompressedSize} bytes; the limit is ${MAX_METADATA_BYTES}`;
    throw new KinevoxError('invalid-replay', message);
  }
  return inflateEntry(entry);
}

export async function openArchive(source: ByteSource): Promise<Archive> {
  const files = await listFiles(source);
  // Someone who zips a recording's folder by hand gets the folder in the names.
  const recording =
    files.find(({ filename }) => filename === RECORDING_NAME) ??
    files.find(({ filename }) => filename.endsWith(`/${RECORDING_NAME}`));
  if (recording === undefined) throw new KinevoxError('invalid-replay', `The zip has no ${RECORDING_NAME}`);
  const metadataName = recording.filename.slice(0, -RECORDING_NAME.length) + METADATA_NAME;
  const metadata = files.find(({ filename }) => filename === metadataName);
  return {
    size: recording.uncompressedSize,
    chunks: inflate(recording),
    readMetadata: async () => metadata && inflateMetadata(metadata),
  };
}
