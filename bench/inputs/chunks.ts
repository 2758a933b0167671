// Chunk packets of protocol 770: those of a real recording or, without the corpus, generated ones with its mix of sections.
import type { Environment } from '../harness/case.js';
import { seededRandom } from '../harness/random.js';
import { varInt } from './minecraft.js';
import { loadTraffic } from './traffic.js';

export const CHUNK_PROTOCOL = 770;
export const CHUNK_RELEASE = '1.21.5';
export const CHUNK_ID = 0x27;
const UNLOAD_ID = 0x21;
export const [MIN_Y, HEIGHT] = [-64, 384];

/** Stone, air, water, dirt, and then ores and the like. */
const COMMON_STATES = [1, 0, 86, 10];
const LIGHT_SECTIONS = 12;

function generatedSection(random: () => number, width: number): number[] {
  const noBiomes = [0, 1];
  if (width === 0) return [0, 0, 0, 0, ...noBiomes];
  const entries = width === 4 ? 12 : 24;
  const palette = Array.from({ length: entries }, (_, entry) => COMMON_STATES[entry] ?? 120 + entry);
  const perLong = Math.floor(64 / width);
  const longs = new DataView(new ArrayBuffer(8 * Math.ceil(4096 / perLong)));
  for (let at = 0, value = 0n; at < longs.byteLength; at += 8) {
    let long = 0n;
    for (let block = 0; block < perLong; block++) {
      if (random() < 0.2) value = BigInt(Math.floor(entries * random() ** 6));
      long = (long << BigInt(width)) | value;
    }
    longs.setBigUint64(at, long);
  }
  return [
    16,
    0,
    width,
    entries,
    ...palette.flatMap((state) => varInt(state)),
    ...new Uint8Array(longs.buffer),
    ...noBiomes,
  ];
}

function generatedChunk(seed: number): Uint8Array {
  const random = seededRandom(seed);
  const data = Array.from({ length: HEIGHT / 16 }, (_, level) =>
    generatedSection(random, level < 7 ? 4 : level < 9 ? 5 : 0),
  ).flat();
  const light = Array.from({ length: LIGHT_SECTIONS }, () => [
    ...varInt(2048),
    ...new Array<number>(2048).fill(255),
  ]).flat();
  const head = [CHUNK_ID, ...new Array<number>(9).fill(0), ...varInt(data.length)];
  return Uint8Array.from([...head, ...data, 0, 0, 0, 0, 0, LIGHT_SECTIONS, ...light, 0]);
}

export async function loadChunks(environment: Environment): Promise<{ packets: Uint8Array[]; note: string }> {
  const { isReal, packets } = await loadTraffic(environment);
  if (isReal)
    return { packets: packets.filter(([id]) => id === CHUNK_ID), note: 'The chunks are those of the recording.' };
  const generated = Array.from({ length: 9 }, (_, seed) => generatedChunk(seed + 1));
  return { packets: generated, note: 'Without the corpus, the chunks are generated with a like mix of sections.' };
}

/** A copy of a chunk packet for another place. */
export function movedChunk(packet: Uint8Array, x: number, z: number): Uint8Array<ArrayBuffer> {
  const moved = new Uint8Array(packet);
  const view = new DataView(moved.buffer);
  view.setInt32(1, x);
  view.setInt32(5, z);
  return moved;
}

export function unloadPacket(x: number, z: number): Uint8Array<ArrayBuffer> {
  return movedChunk(Uint8Array.of(UNLOAD_ID, 0, 0, 0, 0, 0, 0, 0, 0), z, x);
}
