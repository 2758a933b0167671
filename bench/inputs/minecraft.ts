import { writeSpawnPackets, writeVelocityPackets } from 'kinevox/packets';
import { seededRandom } from '../harness/random.js';
import { concatenate } from './slices.js';

export const RELEASE = '1.21.11';
export const VELOCITY_ID = 0x63;
export const SPAWN_ID = 0x01;
const BUNDLE_ID = 0x00;
const CHUNK_ID = 0x2c;
/** Relative moves and head turns, with the bytes that follow their entity id. */
const MOVEMENTS = [
  [0x33, 7],
  [0x34, 9],
  [0x51, 1],
];

/** 15% are zero, 80% within 1 block per tick, 4% within 3 and 1% within 40. */
export function velocities(count: number): Float64Array {
  const random = seededRandom(1);
  const xyz = new Float64Array(3 * count);
  for (let at = 0; at < xyz.length; at += 3) {
    const pick = random();
    if (pick < 0.15) continue;
    const reach = pick < 0.95 ? 1 : pick < 0.99 ? 3 : 40;
    for (let axis = 0; axis < 3; axis++) xyz[at + axis] = (2 * random() - 1) * reach;
  }
  return xyz;
}

/** 10% take one byte as a VarInt, 40% two, 45% three and 5% four. */
export function entityIds(count: number): Int32Array {
  const random = seededRandom(2);
  return Int32Array.from({ length: count }, () => {
    const pick = random();
    const bits = pick < 0.1 ? 7 : pick < 0.5 ? 14 : pick < 0.95 ? 21 : 28;
    return random() * 2 ** bits;
  });
}

export function cut(bytes: Uint8Array, pushBytes: number): Uint8Array[] {
  return Array.from({ length: Math.ceil(bytes.length / pushBytes) }, (_, i) =>
    bytes.subarray(i * pushBytes, (i + 1) * pushBytes),
  );
}

export function varInt(value: number): number[] {
  return value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...varInt(value >>> 7)];
}

function framed(header: number[], body: Uint8Array): Uint8Array {
  return concatenate(Uint8Array, [Uint8Array.from([...varInt(header.length + body.length), ...header]), body]);
}

/**
 * `count` packets as a busy server sends them: 30% velocities, 64% movement, 2% spawns each between two bundle
 * delimiters, and one chunk of 8 to 40 kB in 400. With `deflate`, the compression threshold is 256.
 */
export function mixedStream(count: number, seed: number, deflate?: (bytes: Uint8Array) => Uint8Array): Uint8Array {
  const random = seededRandom(seed);
  const options = { protocol: RELEASE, compressionThreshold: deflate ? 256 : -1 };
  const noise = (length: number) => Uint8Array.from({ length }, () => 256 * random() ** 8);
  const plain = (id: number, body: Uint8Array) => framed(deflate ? [0, id] : [id], body);
  const chunks = Array.from({ length: 16 }, (_, i) => {
    const packet = noise(8000 + 2133 * i).fill(CHUNK_ID, 0, 1);
    return deflate ? framed(varInt(packet.length), deflate(packet)) : framed([], packet);
  });
  const ids = entityIds(count);
  const xyz = velocities(count);
  const frames: Uint8Array[] = [];
  while (frames.length < count) {
    const row = Math.floor(random() * count);
    const entityId = ids.subarray(row, row + 1);
    const vector = xyz.subarray(3 * row, 3 * row + 3);
    const pick = random();
    if (pick < 0.0025) {
      frames.push(chunks[row % chunks.length]);
    } else if (pick < 0.0225 && frames.length + 3 <= count) {
      const position = Float64Array.from({ length: 3 }, () => 1000 * random());
      const spawn = { entityId, vector, position, uuid: noise(16), type: Int32Array.of(row % 150) };
      frames.push(plain(BUNDLE_ID, noise(0)), writeSpawnPackets(spawn, options), plain(BUNDLE_ID, noise(0)));
    } else if (pick < 0.335) {
      frames.push(writeVelocityPackets(entityId, vector, options));
    } else {
      const [id, length] = MOVEMENTS[row % MOVEMENTS.length];
      frames.push(plain(id, Uint8Array.from([...varInt(entityId[0]), ...noise(length)])));
    }
  }
  return concatenate(Uint8Array, frames);
}
