// Opens what `kinevox packets` is given: a zipped replay, a bare one, or a raw stream.
import {
  type EntityBatch,
  type EntityHits,
  getProtocol,
  KinevoxError,
  type Moves,
  PacketReader,
  type PacketReaderOptions,
  type ReplayBatch,
  type ReplayInfo,
  readPackets,
  readReplay,
} from '../../../packets/index.js';
import { UsageError, warn } from '../../failure.js';
import type { Input } from '../../io/input.js';
import { METADATA_NAME, metadataBeside } from '../../sources/replays/files.js';
import { FileBlob } from './file-blob.js';

/** A batch of a raw stream has no times. */
export type Batch = Omit<EntityBatch, 'moves' | 'hits'> & Times & { moves?: Moves & Times; hits?: EntityHits & Times };
type Times = Partial<Pick<ReplayBatch, 'timeMs'>>;

export interface CaptureFlags
  extends Pick<PacketReaderOptions, 'state' | 'direction' | 'compressionThreshold' | 'track'> {
  protocol?: string;
}

/** The fields follow the reading of `batches`. */
export interface Capture {
  isReplay: boolean;
  protocol: string | undefined;
  /** Whether a replay's metadata names a protocol. */
  statesProtocol: boolean;
  selfId: number | undefined;
  /** Whether it is a zip without its directory. */
  isCut: boolean;
  batches: AsyncIterable<Batch>;
}

export type Progress = (done: number, total: number | undefined) => void;

export async function peek(input: Input): Promise<{ head: Uint8Array; chunks: AsyncIterable<Uint8Array> }> {
  const rest = input.chunks()[Symbol.asyncIterator]();
  const head: Uint8Array = (await rest.next()).value ?? new Uint8Array(0);
  async function* chunks() {
    yield head;
    yield* { [Symbol.asyncIterator]: () => rest };
  }
  return { head, chunks: chunks() };
}

async function openReplay(
  input: Input,
  chunks: AsyncIterable<Uint8Array>,
  isZip: boolean,
  flags: CaptureFlags,
  progress: Progress,
): Promise<Capture> {
  if (flags.direction === 'serverbound' || flags.compressionThreshold !== undefined) {
    throw new UsageError('A replay is clientbound and has no compression: leave out those flags');
  }
  if (isZip && input.file === undefined) throw new UsageError('An .mcpr cannot be read from a pipe; name the file');
  const { protocol, state, track } = flags;
  const metadata = isZip ? undefined : await metadataBeside(input.path);
  const source = isZip && input.file ? new FileBlob(input.file.handle, 0, input.file.size) : chunks;
  let hasWarned = false;

  function onProgress(info: ReplayInfo): void {
    if (!hasWarned && info.fileProtocol !== undefined && info.fileProtocol !== info.protocol) {
      warn(`warning: the file says that its protocol is ${info.fileProtocol}, but it is read as ${info.protocol}`);
      hasWarned = true;
    }
    capture.protocol ??= String(info.protocol);
    capture.statesProtocol = info.fileProtocol !== undefined;
    capture.selfId = info.selfId;
    capture.isCut = isZip && info.totalBytes === undefined;
    progress(info.bytesRead, isZip ? info.totalBytes : input.file?.size);
  }

  async function* batches() {
    try {
      yield* readReplay(source, { protocol, state, track, metadata, onProgress });
    } catch (error) {
      if (!(error instanceof KinevoxError && error.code === 'protocol-missing')) throw error;
      throw new UsageError(`This replay has no ${METADATA_NAME} that names its protocol, so it needs --protocol`);
    }
  }
  const capture: Capture = {
    isReplay: true,
    protocol,
    statesProtocol: false,
    selfId: undefined,
    isCut: false,
    batches: batches(),
  };
  return capture;
}

function openStream(input: Input, chunks: AsyncIterable<Uint8Array>, flags: CaptureFlags, progress: Progress): Capture {
  const { protocol, state, direction, compressionThreshold, track } = flags;
  if (protocol === undefined) throw new UsageError('A raw stream needs --protocol, such as --protocol 1.21.11');
  const reader = new PacketReader({ protocol, state, direction, compressionThreshold, track });
  async function* counted() {
    let done = 0;
    for await (const chunk of chunks) {
      done += chunk.length;
      progress(done, input.file?.size);
      yield chunk;
    }
  }
  return {
    isReplay: false,
    statesProtocol: false,
    get protocol() {
      return protocol === 'auto' ? reader.protocol?.toString() : protocol;
    },
    get selfId() {
      return reader.selfId;
    },
    isCut: false,
    batches: readPackets(counted(), reader),
  };
}

export function expectProtocol({ protocol, direction, state = 'handshake' }: CaptureFlags): void {
  if (protocol === 'auto') {
    if (direction === 'serverbound' && state === 'handshake') return;
    throw new UsageError('--protocol auto needs --direction serverbound, and a stream that starts with its handshake');
  }
  try {
    if (protocol !== undefined) getProtocol(protocol);
  } catch (error) {
    throw new UsageError(`--${(error as RangeError).message.replace(' or a table of ids,', '')}`);
  }
}

export async function openCapture(input: Input, flags: CaptureFlags, progress: Progress): Promise<Capture> {
  expectProtocol(flags);
  const { head, chunks } = await peek(input);
  const isZip = /^504b(0304|0506)$/.test(Buffer.from(head.subarray(0, 4)).toString('hex'));
  if (!isZip && /\.mcpr$/i.test(input.path ?? ''))
    throw new Error('Cannot read the zip: the file does not start as one');
  // A recording starts with a small time stamp, and no frame starts with a 0.
  const isReplay = isZip || head[0] === 0 || /\.tmcpr$/i.test(input.path ?? '');
  return isReplay ? openReplay(input, chunks, isZip, flags, progress) : openStream(input, chunks, flags, progress);
}
