// The parts of minecraft-protocol that the benchmarks call. Its transforms are driven directly, which spares it the
// cost of Node streams.
import type { Environment } from '../harness/case.js';
import { RELEASE } from '../inputs/minecraft.js';
import { THRESHOLD } from '../inputs/traffic.js';

export const PEER_NAME = 'minecraft-protocol';

export interface Vector {
  x: number;
  y: number;
  z: number;
}

export interface Packet {
  name: string;
  params: { entityId: number; velocity: Vector };
}

type PeerLpVec3 = [
  read: (buffer: Buffer, offset: number) => { value: Vector; size: number },
  write: (value: Vector, buffer: Buffer, offset: number) => number,
  sizeOf: (value: Vector) => number,
];

interface Transform {
  push(chunk: Buffer): unknown;
  _transform(chunk: Buffer, encoding: null, done: () => void): void;
}

interface Transforms {
  createSplitter(): Transform;
  createFramer(): Transform;
  createCompressor(threshold: number): Transform;
  createDecompressor(threshold: number): Transform;
  createSerializer(options: object): { createPacketBuffer(packet: Packet): Buffer };
  createDeserializer(options: object): { parsePacketBuffer(buffer: Buffer): { data: Packet } };
}

async function load<Exports>(environment: Environment, path: string): Promise<Exports | undefined> {
  return (await environment.peer<{ default: Exports }>(`${PEER_NAME}/src/${path}.js`))?.default;
}

export function peerLpVec3(environment: Environment): Promise<PeerLpVec3 | undefined> {
  return load(environment, 'datatypes/lpVec3');
}

async function peerTransforms(environment: Environment): Promise<Transforms | undefined> {
  const framing = await load<Transforms>(environment, 'transforms/framing');
  if (framing === undefined) return undefined;
  const others = ['compression', 'serializer'].map((name) => load<Transforms>(environment, `transforms/${name}`));
  return Object.assign({}, framing, ...(await Promise.all(others)));
}

function ignore(): void {}

function feeding(transform: Transform, next: (chunk: Buffer) => void): (chunk: Buffer) => void {
  transform.push = next;
  return (chunk) => transform._transform(chunk, null, ignore);
}

/** A function that takes a stream's pieces. Only packets with one of `ids` are parsed. */
export async function peerReader<Parsed = Packet>(
  environment: Environment,
  threshold: number,
  ids: number[],
  emit: (packet: Parsed) => void,
  version = RELEASE,
) {
  const peer = await peerTransforms(environment);
  if (peer === undefined) return undefined;
  const parser = peer.createDeserializer({ state: 'play', isServer: false, version });
  const parse = (packet: Buffer) => ids.includes(packet[0]) && emit(parser.parsePacketBuffer(packet).data as Parsed);
  return feeding(peer.createSplitter(), threshold < 0 ? parse : feeding(peer.createDecompressor(threshold), parse));
}

/** A function that builds and frames a packet. */
export async function peerWriter(environment: Environment, emit: (frame: Buffer) => void) {
  const peer = await peerTransforms(environment);
  if (peer === undefined) return undefined;
  const serializer = peer.createSerializer({ state: 'play', isServer: true, version: RELEASE });
  const frame = feeding(peer.createFramer(), emit);
  return (packet: Packet) => frame(serializer.createPacketBuffer(packet));
}

/** A function that takes the pieces of a compressed stream, and changes the velocity in packets with one of `ids`. */
export async function peerRewriter(
  environment: Environment,
  version: string,
  ids: number[],
  change: (steps: number) => number,
  emit: (frame: Buffer) => void,
) {
  const peer = await peerTransforms(environment);
  if (peer === undefined) return undefined;
  const parser = peer.createDeserializer({ state: 'play', isServer: false, version });
  const serializer = peer.createSerializer({ state: 'play', isServer: true, version });
  const frame = feeding(peer.createFramer(), emit);
  const compress = feeding(peer.createCompressor(THRESHOLD), frame);
  let content: Buffer;
  const decompress = feeding(peer.createDecompressor(THRESHOLD), (packet) => {
    if (!ids.includes(packet[0])) return frame(content);
    const { data } = parser.parsePacketBuffer(packet);
    const { x, y, z } = data.params.velocity;
    data.params.velocity = { x: change(x), y: change(y), z: change(z) };
    compress(serializer.createPacketBuffer(data));
  });
  return feeding(peer.createSplitter(), (next) => {
    content = next;
    decompress(next);
  });
}

export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

export function vectorAt(xyz: Float64Array | Float32Array, at: number): Vector {
  return { x: xyz[at], y: xyz[at + 1], z: xyz[at + 2] };
}
