import { FRAMING_RECORDS } from '../../../assembly/packets/layout.js';
import { describe, expectArray } from '../../core/arguments.js';
import { KinevoxError } from '../../core/errors.js';
import { type Dialect, dialectOf, findDialect, knownProtocols, type Protocol } from '../protocols/protocol.js';
import type { ReplayBatch, TrackedReplayBatch } from '../reading/batch.js';
import { Collector } from '../reading/collector.js';
import {
  type ConnectionState,
  expectCallback,
  expectResultOptions,
  type PacketReaderOptions,
  stateNumber,
} from '../reading/connection.js';
import { Context } from '../reading/context.js';
import { jobOf } from '../reading/reader.js';
import { batchesOf } from '../reading/streams.js';
import type { PacketSelection } from '../selecting/selection.js';
import type { Entities } from '../tracking/moves.js';
import type { Player } from '../tracking/players.js';
import { type Archive, METADATA_NAME, openArchive } from './archive.js';
import { type ByteSource, byteSourceOf, chunksOf, isZip } from './byte-source.js';

/** How far `readReplay` has got. */
export interface ReplayInfo {
  /** What the recording is read as. Undefined for a table of one's own. */
  protocol: number | undefined;
  /** What `metaData.json` says, which the option `protocol` overrides. */
  fileProtocol: number | undefined;
  /** The recording player's entity id, once the Login packet has been read. */
  selfId: number | undefined;
  /** The time of the last whole record so far, in milliseconds. At the end it is the recording's length. */
  timeMs: number;
  /** Of `recording.tmcpr`, inflated. */
  bytesRead: number;
  /** Undefined for chunks, and for a zip that is cut. */
  totalBytes: number | undefined;
}

/** What `readReplay` takes from a recording, and what the file itself may not say. */
export interface ReplayOptions<Track extends boolean = boolean>
  extends Pick<PacketReaderOptions<Track>, 'track' | 'inflate' | 'reuse'> {
  /** Needed without a `metaData.json`, and overrides what that says. */
  protocol?: Protocol;
  /** The state at the first record. ReplayMod starts in `'login'`, the default. */
  state?: ConnectionState;
  /** The packets to hand over whole, or a function that names them for the number of the recording's protocol. */
  select?: PacketSelection | ((protocol: number | undefined) => PacketSelection);
  /** For a bare recording: the bytes of the `metaData.json` beside it. */
  metadata?: Uint8Array;
  /** Called before the first record, and after each piece of the recording. */
  onProgress?: (info: ReplayInfo) => void;
}

/** The batches of a recording, which can be gone through once. */
export interface ReplayBatches<Batch = ReplayBatch> extends AsyncIterable<Batch> {
  /** As a reader's, after the batches that have been taken so far. */
  entities(): Entities;
  /** As a reader's, after the batches that have been taken so far. */
  players(): Player[];
}

type Source = ByteSource | AsyncIterable<Uint8Array>;

function statedProtocol(metadata: Uint8Array | undefined): unknown {
  try {
    return metadata && JSON.parse(new TextDecoder().decode(metadata))?.protocol;
  } catch (cause) {
    throw new KinevoxError('invalid-replay', `${METADATA_NAME} is not valid JSON`, { cause });
  }
}

function dialectOfFile(protocol: unknown, damage: KinevoxError | undefined): Dialect {
  if (protocol === undefined && damage !== undefined) {
    throw new KinevoxError(damage.code, `${damage.message}. To read what is left of it, give a protocol`, {
      cause: damage.cause,
    });
  }
  if (protocol === undefined) {
    throw new KinevoxError('protocol-missing', `The replay has no ${METADATA_NAME} that names its protocol; give one`);
  }
  const dialect = typeof protocol === 'number' ? findDialect(protocol) : undefined;
  if (dialect !== undefined) return dialect;
  const message = `The replay has protocol ${describe(protocol)}; known are ${knownProtocols()}`;
  throw new KinevoxError('unknown-protocol', message, { path: 'protocol' });
}

async function open(source: Source, metadata: Uint8Array | undefined): Promise<Archive> {
  const readMetadata = async () => metadata;
  if (Symbol.asyncIterator in source) return { size: undefined, chunks: source, readMetadata };
  return isZip(await source.read(0, 4))
    ? openArchive(source)
    : { size: source.size, chunks: chunksOf(source), readMetadata };
}

async function* replayBatches(source: Source, collector: Collector, { metadata, select, onProgress }: ReplayOptions) {
  const { context } = collector;
  const { size, chunks, readMetadata, damage } = await open(source, metadata);
  const stated = await readMetadata()
    .then(statedProtocol)
    .catch((error) => {
      // Metadata that is not needed may be broken, and so may that of a zip which is cut.
      if (context.dialect === undefined && damage === undefined) throw error;
    });
  if (context.dialect === undefined) context.setDialect(dialectOfFile(stated, damage));
  const fileProtocol = typeof stated === 'number' ? stated : undefined;
  collector.suspicion.noteStatedProtocol(fileProtocol);
  if (typeof select === 'function') context.select(select(context.dialect?.number));

  async function* watched() {
    let bytesRead = 0;
    const report = () =>
      onProgress?.({
        protocol: context.dialect?.number,
        fileProtocol,
        selfId: context.selfId,
        timeMs: collector.timeMs,
        bytesRead,
        totalBytes: size,
      });
    report();
    for await (const chunk of chunks) {
      expectArray('a chunk of source', chunk, 'Uint8Array');
      if (bytesRead === 0 && isZip(chunk)) {
        throw new KinevoxError(
          'invalid-replay',
          'The recording is itself a zip, which must come as a Blob or a Uint8Array',
        );
      }
      bytesRead += chunk.length;
      yield chunk;
      report();
    }
  }
  try {
    yield* batchesOf(watched(), collector);
  } finally {
    collector.rest();
  }
}

/**
 * Streams a ReplayMod recording, a part at a time: zipped (`.mcpr`) or bare (`.tmcpr`), and a bare one also as
 * chunks. Batches are never empty, and belong to the caller.
 *
 * @throws PacketError while iterating, at a malformed record. For a recording that is cut off it comes after every
 * whole record, with the code `truncated`.
 * @throws KinevoxError `invalid-zip`, which for a cut zip comes after every whole record too; `too-many-files`,
 * `invalid-replay`, `protocol-missing` or `unknown-protocol`.
 * @example
 * for await (const { moves } of readReplay(await openAsBlob('match.mcpr'), { track: true })) console.log(moves.count);
 */
export function readReplay<Track extends boolean = boolean>(
  source: Uint8Array | Blob | AsyncIterable<Uint8Array>,
  options: ReplayOptions<Track> = {},
): ReplayBatches<[Track] extends [true] ? TrackedReplayBatch : ReplayBatch> {
  const bytes = Symbol.asyncIterator in Object(source) ? (source as Source) : byteSourceOf(source as Uint8Array | Blob);
  const job = jobOf(options);
  const { protocol, state = 'login', metadata, select, onProgress } = options;
  const context = new Context(job, false, stateNumber(state), -1);
  context.setFraming(FRAMING_RECORDS);
  if (protocol !== undefined) context.setDialect(dialectOf(protocol));
  if (metadata !== undefined) expectArray('metadata', metadata, 'Uint8Array');
  expectCallback('onProgress', onProgress);
  expectResultOptions(options);
  if (select !== undefined && typeof select !== 'function') context.select(select);
  const collector = new Collector(context, { inflate: options.inflate, reuse: options.reuse });
  const batches = replayBatches(bytes, collector, {
    metadata,
    select,
    onProgress,
  }) as AsyncIterable<TrackedReplayBatch>;
  return Object.assign(batches, { entities: () => collector.entities(), players: () => collector.players() });
}
