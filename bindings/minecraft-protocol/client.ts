// The members of minecraft-protocol's Client that the adapters rely on. Most of them are private there.
import type { EventEmitter } from 'node:events';
import type { Duplex, Transform } from 'node:stream';
import { expectObject } from '../core/arguments.js';
import type { PacketParams, ProtocolClient } from './types.js';

const SUPPORTED_VERSIONS = '1.54 to 1.68';

export interface Packet {
  name: string;
  params: PacketParams;
}

/** What a deserializer gives. `buffer` is the part of `fullBuffer` that the schema covers. */
export interface Parsed {
  data: Packet;
  metadata: { size: number };
  buffer: Buffer;
  fullBuffer: Buffer;
}

/** protodef's compiled schema for one direction of one state. All clients of a version share it. */
export interface Schema {
  parsePacketBuffer(type: 'packet', packet: Buffer): Parsed;
  createPacketBuffer(type: 'packet', packet: { name: string; params: unknown }): Buffer;
  write(packet: { name: string }, buffer: Buffer, offset: number, type: 'packet'): number;
}

export interface CipherStream extends Transform {
  update(bytes: Uint8Array): Buffer;
}

/** A parsed packet after the client has moved its name, as it waits for the end of its bundle. */
export interface Bundled {
  data: PacketParams;
  metadata: { name: string };
  fullBuffer: Buffer;
}

//   socket -> decipher -> splitter -> decompressor -> deserializer -> events
//   socket <-  cipher  <-  framer  <-  compressor  <-  serializer  <- write
export interface Client extends EventEmitter, ProtocolClient {
  isServer: boolean;
  version: string | number;
  hideErrors: boolean;
  /** Also true until there is a socket. */
  ended: boolean;
  compressionThreshold: number;
  socket?: Duplex;
  decipher: CipherStream | null;
  splitter: Transform & { buffer: Buffer; recognizeLegacyPing: boolean };
  decompressor: Transform | null;
  deserializer: Transform & { proto: Schema };
  serializer: Transform & { proto: Schema };
  framer: Transform;
  cipher: CipherStream | null;
  _mcBundle: Bundled[];
  /** Turns false for good at a bundle of over 32 packets. */
  _hasBundlePacket: boolean;
  setSerializer(state: string): void;
  setEncryption(secret: Buffer): void;
  writeRaw(packet: Buffer): void;
  end(...reasons: unknown[]): void;
}

const MEMBERS = {
  function: [
    'on',
    'write',
    'writeRaw',
    'end',
    'setSerializer',
    'setEncryption',
    'splitter._transform',
    'splitter.buffer.subarray',
    'deserializer._transform',
    'deserializer.proto.parsePacketBuffer',
    'serializer.proto.createPacketBuffer',
    'serializer.proto.write',
    'framer.unpipe',
    '_mcBundle.push',
  ],
  object: ['cipher', 'decipher', 'decompressor'],
  boolean: ['isServer', 'ended', '_hasBundlePacket', 'splitter.recognizeLegacyPing', 'deserializer.readableDidRead'],
  number: ['compressionThreshold'],
  string: ['state'],
};

function memberAt(client: object, path: string): unknown {
  return path.split('.').reduce<unknown>((owner, key) => Object(owner)[key], client);
}

/** Checks every member that the adapters use, so that they change a client wholly or not at all. */
export function expectClient(name: string, value: ProtocolClient): asserts value is Client {
  expectObject(name, value);
  for (const [type, paths] of Object.entries(MEMBERS)) {
    const missing = paths.find((path) => typeof memberAt(value, path) !== type);
    if (missing === undefined) continue;
    const advice = '_client' in value ? '; of a mineflayer bot, pass bot._client' : '';
    throw new TypeError(
      `${name} must be a client of minecraft-protocol ${SUPPORTED_VERSIONS}, got an object without ${missing}${advice}`,
    );
  }
}

/** As kinevox counts it: -1 without compression. */
export function thresholdOf(client: Client): number {
  return client.decompressor === null ? -1 : Math.max(0, client.compressionThreshold);
}
