// As much of minecraft-protocol, minecraft-data and mineflayer as the benchmarks of whole processes use.
import type { EventEmitter } from 'node:events';
import { createRequire } from 'node:module';
import type { AddressInfo, Server, Socket } from 'node:net';
import type { Transform } from 'node:stream';

export const HOST = '127.0.0.1';
export const SELF_ID = 77;
export const CLIENT_OPTIONS = { host: HOST, username: 'bench', auth: 'offline', validateChannelProtocol: false };

export type Params = Record<string, unknown>;

export interface Packet {
  name: string;
  params: Params;
}

interface Serializer {
  createPacketBuffer(packet: Packet): Buffer;
}

interface Cipher extends Transform {
  update(bytes: Uint8Array): Buffer;
}

/** With encryption on. */
export interface PeerClient extends EventEmitter {
  state: string;
  compressionThreshold: number;
  socket: Socket;
  serializer: Serializer;
  framer: Transform;
  cipher: Cipher;
  decipher: Cipher;
  setSocket(socket: Socket): void;
  setEncryption(secret: Buffer): void;
  setCompressionThreshold(threshold: number): void;
  write(name: string, params: unknown): void;
  writeRaw(packet: Buffer): void;
}

export interface PeerServer extends EventEmitter {
  socketServer: Server;
}

interface MinecraftProtocol {
  Client: new (isServer: boolean, version: string) => PeerClient;
  createClient(options: object): PeerClient;
  createServer(options: object): PeerServer;
  createSerializer(options: object): Serializer;
  createDeserializer(options: object): { parsePacketBuffer(packet: Buffer): { data: Packet } };
}

interface MinecraftData {
  loginPacket: Params;
  entities: Record<number, { name: string }>;
  entitiesByName: Record<string, { id: number }>;
}

export interface Vector {
  x: number;
  y: number;
  z: number;
}

export interface Bot extends EventEmitter {
  _client: PeerClient;
  entity: unknown;
  entities: Record<number, { position: Vector; velocity: Vector; yaw: number; headYaw?: number }>;
  world: { getColumns(): { column: { getSkyLight(at: Vector): number; getBlockStateId(at: Vector): number } }[] };
}

const require = createRequire(import.meta.url);

export const minecraft: MinecraftProtocol = require('minecraft-protocol');
export const minecraftData: (version: string) => MinecraftData = require('minecraft-data');
export const createBot = (options: object): Bot => require('mineflayer').createBot(options);

export function portOf(server: Server): number {
  return (server.address() as AddressInfo).port;
}
