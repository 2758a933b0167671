import { describe, expectObject } from '../core/arguments.js';
import { KinevoxError } from '../core/errors.js';
import { METADATA_NAME, openArchive } from './archive.js';
import type { ReplayBatch } from './batch.js';
import { type ByteSource, byteSourceOf, chunksOf, isZip } from './byte-source.js';
import { findProtocol, getProtocol, knownProtocols, type Protocol, type ProtocolTable } from './protocol.js';
import { type ConnectionState, stateNumber } from './reader.js';
import { Scanner } from './scanner.js';
import { batchesOf } from './streams.js';

export interface ReplayOptions {
  /** Needed for a bare `.tmcpr`. For an `.mcpr` it overrides the file's own. */
  protocol?: Protocol;
  /** The state at the first record. ReplayMod starts in `'login'`, the default. */
  state?: ConnectionState;
}

/** The protocol number in the bytes of a `metaData.json`, which is a known one. */
export function protocolInMetadata(metadata: Uint8Array | undefined): number {
  let protocol: unknown;
  try {
    protocol = metadata && JSON.parse(new TextDecoder().decode(metadata))?.protocol;
  } catch (cause) {
    throw new KinevoxError('invalid-replay', `${METADATA_NAME} is not valid JSON`, { cause });
  }
  if (protocol === undefined) {
    throw new KinevoxError('protocol-missing', `The replay has no ${METADATA_NAME} that names its protocol; give one`);
  }
  if (typeof protocol === 'number' && findProtocol(protocol) !== undefined) return protocol;
  const message = `The replay has protocol ${describe(protocol)}; known are ${knownProtocols()}`;
  throw new KinevoxError('unknown-protocol', message, { path: 'protocol' });
}

export function recordScanner(protocol: ProtocolTable, state: number): Scanner {
  return new Scanner(protocol, 'records', state, -1);
}

async function* replayBatches(source: ByteSource, protocol: ProtocolTable | undefined, state: number) {
  const archive = isZip(await source.read(0, 4)) ? await openArchive(source) : undefined;
  const table = protocol ?? getProtocol(protocolInMetadata(await archive?.readMetadata()));
  yield* batchesOf(archive?.chunks ?? chunksOf(source), recordScanner(table, state));
}

/**
 * Streams a ReplayMod recording, zipped (`.mcpr`) or bare (`.tmcpr`), in constant memory. Batches are never empty,
 * and belong to the caller.
 *
 * @throws PacketError while iterating, at a malformed record. For a recording that is cut off it comes after every
 * whole record, with the code `truncated`.
 * @throws KinevoxError `invalid-zip`, `too-many-files`, `invalid-replay`, `protocol-missing` or `unknown-protocol`.
 * @example
 * for await (const { count, timeMs, vector } of readReplay(await openAsBlob('match.mcpr'))) console.log(count);
 */
export function readReplay(source: Uint8Array | Blob, options: ReplayOptions = {}): AsyncIterable<ReplayBatch> {
  const bytes = byteSourceOf(source);
  expectObject('options', options);
  const { protocol, state = 'login' } = options;
  const table = protocol === undefined ? undefined : getProtocol(protocol);
  return replayBatches(bytes, table, stateNumber(state)) as AsyncIterable<ReplayBatch>;
}
