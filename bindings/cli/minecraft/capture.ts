// Opens what `kinevox packets` is given: a zipped replay, a bare one, or a raw stream.
import { open, readFile, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { METADATA_NAME, openArchive, RECORDING_NAME } from '../../packets/archive.js';
import { type ByteSource, CHUNK_BYTES, isZip } from '../../packets/byte-source.js';
import { findProtocol, getProtocol, knownProtocols } from '../../packets/protocol.js';
import { PacketReader, type PacketReaderOptions, stateNumber } from '../../packets/reader.js';
import { protocolInMetadata, recordScanner } from '../../packets/replay.js';
import { UsageError } from '../failure.js';

export interface CaptureFlags extends Omit<PacketReaderOptions, 'protocol'> {
  protocol?: string;
}

export interface Capture {
  isReplay: boolean;
  protocol: string;
  /** Unknown for a pipe. */
  size: number | undefined;
  chunks: AsyncIterable<Uint8Array>;
  reader: Pick<PacketReader, 'push' | 'end'>;
}

export interface Input {
  /** Undefined for standard input. */
  path: string | undefined;
  head: Uint8Array;
  /** From the first byte on. */
  chunks: AsyncIterable<Uint8Array>;
  /** Only a regular file can be read out of order. */
  source: ByteSource | undefined;
  close(): Promise<void>;
}

export async function openInput(name: string): Promise<Input> {
  const isFolder = name !== '-' && (await stat(name)).isDirectory();
  const path = name === '-' ? undefined : isFolder ? join(name, RECORDING_NAME) : name;
  const file = path === undefined ? undefined : await open(path);
  const stats = await file?.stat();
  const stream = file?.createReadStream({ highWaterMark: CHUNK_BYTES, autoClose: false }) ?? process.stdin;
  const rest: AsyncIterableIterator<Uint8Array> = stream[Symbol.asyncIterator]();
  const head: Uint8Array = (await rest.next()).value ?? new Uint8Array(0);
  async function* chunks() {
    yield head;
    yield* rest;
  }
  const source = file &&
    stats?.isFile() && {
      size: stats.size,
      async read(offset: number, length: number) {
        const { buffer, bytesRead } = await file.read(new Uint8Array(length), 0, length, offset);
        return buffer.subarray(0, bytesRead);
      },
    };
  async function close() {
    await rest.return?.();
    await file?.close();
  }
  return { path, head, chunks: chunks(), source: source || undefined, close };
}

/** ReplayMod leaves an unsaved recording as a folder, with the metadata beside it. */
async function metadataBeside(path: string | undefined): Promise<Uint8Array | undefined> {
  return path === undefined ? undefined : readFile(join(dirname(path), METADATA_NAME)).catch(() => undefined);
}

async function openReplay({ path, head, chunks, source }: Input, flags: CaptureFlags): Promise<Capture> {
  if (flags.direction === 'serverbound' || flags.compressionThreshold !== undefined) {
    throw new UsageError('A replay is clientbound and has no compression: leave out those flags');
  }
  const isZipped = isZip(head) || /\.mcpr$/i.test(path ?? '');
  if (isZipped && source === undefined) throw new UsageError('An .mcpr cannot be read from a pipe; name the file');
  const archive = isZipped && source !== undefined ? await openArchive(source) : undefined;
  let protocol = flags.protocol;
  if (protocol === undefined) {
    const metadata = await (archive?.readMetadata() ?? metadataBeside(path));
    if (metadata === undefined) throw new UsageError(`This replay has no ${METADATA_NAME}, so it needs --protocol`);
    protocol = String(protocolInMetadata(metadata));
  }
  const reader = recordScanner(getProtocol(protocol), stateNumber(flags.state ?? 'login'));
  return { isReplay: true, protocol, size: (archive ?? source)?.size, chunks: archive?.chunks ?? chunks, reader };
}

export async function openCapture(input: Input, flags: CaptureFlags): Promise<Capture> {
  const { protocol, state, direction, compressionThreshold } = flags;
  if (protocol !== undefined && findProtocol(protocol) === undefined) {
    throw new UsageError(`--protocol must be one of ${knownProtocols()}, got ${protocol}`);
  }
  // A recording starts with a small time stamp, and no frame starts with a 0.
  if (isZip(input.head) || input.head[0] === 0 || /\.t?mcpr$/i.test(input.path ?? '')) return openReplay(input, flags);
  if (protocol === undefined) throw new UsageError('A raw stream needs --protocol, such as --protocol 1.21.11');
  const reader = new PacketReader({ protocol, state, direction, compressionThreshold });
  return { isReplay: false, protocol, size: input.source?.size, chunks: input.chunks, reader };
}
