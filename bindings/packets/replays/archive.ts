// An .mcpr file is a zip. Its entries state their sizes only in the central directory, and may need ZIP64.
import type { FileEntry } from '@zip.js/zip.js';
import { KinevoxError } from '../../core/errors.js';
import { joinBytes } from '../../core/join.js';
import { inflateEntry, listZip, loadZipLibrary, zipError } from '../../core/zip.js';
import type { ByteSource } from './byte-source.js';
import { salvageEntry } from './salvage.js';

const RECORDING_NAME = 'recording.tmcpr';
export const METADATA_NAME = 'metaData.json';
const MAX_METADATA_BYTES = 2 ** 24;

export interface Archive {
  /** Of the recording, inflated. Only the directory tells it. */
  size: number | undefined;
  chunks: AsyncIterable<Uint8Array>;
  readMetadata(): Promise<Uint8Array | undefined>;
  /** Set if the zip has no directory. `chunks` then throws it after the last. */
  damage?: KinevoxError;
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

function expectSmallMetadata(bytes: number): void {
  if (bytes <= MAX_METADATA_BYTES) return;
  throw new KinevoxError(
    'invalid-replay',
    `${METADATA_NAME} has ${bytes} bytes or more; the limit is ${MAX_METADATA_BYTES}`,
  );
}

async function inflateMetadata(entry: FileEntry): Promise<Uint8Array> {
  expectSmallMetadata(entry.uncompressedSize);
  return inflateEntry(entry);
}

const named = (name: string) => (path: string) => path === name || path.endsWith(`/${name}`);

function salvageArchive(source: ByteSource, { cause }: KinevoxError): Archive {
  const reason = cause instanceof Error ? cause.message : String(cause);
  const damage = zipError(new Error(`it is cut off at byte ${source.size}, or damaged (${reason})`, { cause }));
  async function* chunks() {
    yield* salvageEntry(source, named(RECORDING_NAME));
    throw damage;
  }
  async function readMetadata() {
    const pieces: Uint8Array[] = [];
    let bytes = 0;
    for await (const piece of salvageEntry(source, named(METADATA_NAME))) {
      bytes += piece.length;
      expectSmallMetadata(bytes);
      pieces.push(piece);
    }
    return bytes === 0 ? undefined : joinBytes(pieces);
  }
  return { size: undefined, chunks: chunks(), readMetadata, damage };
}

export async function openArchive(source: ByteSource): Promise<Archive> {
  let files: FileEntry[];
  try {
    files = await listFiles(source);
  } catch (error) {
    if (error instanceof KinevoxError && error.code === 'invalid-zip') return salvageArchive(source, error);
    throw error;
  }
  // Someone who zips a recording's folder by hand gets the folder in the names.
  const recording =
    files.find(({ filename }) => filename === RECORDING_NAME) ??
    files.find(({ filename }) => named(RECORDING_NAME)(filename));
  if (recording === undefined) throw new KinevoxError('invalid-replay', `The zip has no ${RECORDING_NAME}`);
  const metadataName = recording.filename.slice(0, -RECORDING_NAME.length) + METADATA_NAME;
  const metadata = files.find(({ filename }) => filename === metadataName);
  return {
    size: recording.uncompressedSize,
    chunks: inflate(recording),
    readMetadata: async () => metadata && inflateMetadata(metadata),
  };
}
