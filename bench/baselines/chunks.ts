// A chunk packet of protocol 770 to block states: in the fastest JavaScript that we can write, and by the peers.
import type { Environment } from '../harness/case.js';
import { CHUNK_RELEASE, HEIGHT, MIN_Y } from '../inputs/chunks.js';

export const CHUNK_PEERS = 'minecraft-protocol with prismarine-chunk';

/** Above any state, so that an index past the palette shows in the OR of all values. */
const STRAY = 0x10000;
const palette = new Int32Array(256);
/** By byte of a 4-bit section: its two states, as they lie in the output. */
const pairs = new Int32Array(256);
let at = 0;

function readVarInt(bytes: Uint8Array): number {
  let value = 0;
  for (let shift = 0; ; shift += 7) {
    const byte = bytes[at++];
    value |= (byte & 127) << shift;
    if (byte < 128) return value;
  }
}

/** Returns whether an index lies past the palette, as does the next. */
function unpackNibbles(view: DataView, entries: number, out: Int32Array, first: number): boolean {
  for (let odd = 0; odd < entries; odd++) {
    for (let even = 0; even < entries; even++) pairs[16 * odd + even] = palette[even] | (palette[odd] << 16);
  }
  // Adding 16 - entries to a nibble carries out of it just when it is too large.
  const bias = 0x01010101 * (16 - entries);
  let carries = 0;
  for (let from = at, to = first, end = first + 2048; to < end; from += 8, to += 8) {
    const high = view.getInt32(from, true);
    const low = view.getInt32(from + 4, true);
    out[to] = pairs[low >>> 24];
    out[to + 1] = pairs[(low >>> 16) & 255];
    out[to + 2] = pairs[(low >>> 8) & 255];
    out[to + 3] = pairs[low & 255];
    out[to + 4] = pairs[high >>> 24];
    out[to + 5] = pairs[(high >>> 16) & 255];
    out[to + 6] = pairs[(high >>> 8) & 255];
    out[to + 7] = pairs[high & 255];
    carries |= ((low & 0x0f0f0f0f) + bias) | (((low >>> 4) & 0x0f0f0f0f) + bias);
    carries |= ((high & 0x0f0f0f0f) + bias) | (((high >>> 4) & 0x0f0f0f0f) + bias);
  }
  return (carries & 0x10101010) !== 0;
}

/** Five and six bits are unrolled: each half of a long's 60 bits has six or five values. */
function unpackWider(view: DataView, width: number, out: Uint16Array, first: number): boolean {
  const perLong = (64 / width) | 0;
  const mask = (1 << width) - 1;
  const end = first + 4096;
  let seen = 0;
  let from = at;
  let to = first;
  for (; width <= 6 && to + perLong <= end; from += 8) {
    const low = view.getInt32(from + 4);
    const rest = (low >>> 30) | (view.getInt32(from) << 2);
    for (let half = 0, bits = low; half < 2; half++, bits = rest, to += perLong >> 1) {
      const a = palette[bits & mask];
      const b = palette[(bits >>> width) & mask];
      const c = palette[(bits >>> (2 * width)) & mask];
      const d = palette[(bits >>> (3 * width)) & mask];
      const e = palette[(bits >>> (4 * width)) & mask];
      out[to] = a;
      out[to + 1] = b;
      out[to + 2] = c;
      out[to + 3] = d;
      out[to + 4] = e;
      seen |= a | b | c | d | e;
      if (width === 5) {
        const f = palette[(bits >>> 25) & 31];
        out[to + 5] = f;
        seen |= f;
      }
    }
  }
  for (; to < end; from += 8) {
    let high = view.getInt32(from);
    let low = view.getInt32(from + 4);
    for (const last = Math.min(to + perLong, end); to < last; to++) {
      const state = width > 8 ? low & mask : palette[low & mask];
      out[to] = state;
      seen |= state;
      low = (low >>> width) | (high << (32 - width));
      high >>>= width;
    }
  }
  return seen >= STRAY;
}

/** `words` is `out`, two states at a time. Like kinevox, it refuses an index past the palette. */
export function baselineBlocks(packet: Uint8Array, out: Uint16Array, words: Int32Array): void {
  const view = new DataView(packet.buffer, packet.byteOffset, packet.length);
  at = 9;
  for (let maps = readVarInt(packet); maps > 0; maps--) {
    readVarInt(packet);
    const longs = readVarInt(packet);
    at += 8 * longs;
  }
  readVarInt(packet);
  for (let first = 0; first < 256 * HEIGHT; first += 4096) {
    at += 2;
    const width = packet[at++];
    if (width === 0) {
      out.fill(readVarInt(packet), first, first + 4096);
    } else {
      const entries = width > 8 ? 0 : readVarInt(packet);
      for (let entry = 0; entry < entries; entry++) palette[entry] = readVarInt(packet);
      palette.fill(STRAY, entries, 1 << width);
      const isBad =
        width === 4 ? unpackNibbles(view, entries, words, first >> 1) : unpackWider(view, width, out, first);
      if (isBad) throw new Error('An index lies past its palette');
      at += 8 * Math.ceil(4096 / ((64 / width) | 0));
    }
    const biomeWidth = packet[at++];
    for (let left = biomeWidth === 0 ? 1 : biomeWidth > 3 ? 0 : readVarInt(packet); left > 0; left--)
      readVarInt(packet);
    if (biomeWidth > 0) at += 8 * Math.ceil(64 / ((64 / biomeWidth) | 0));
  }
}

interface PeerColumn {
  load(data: Buffer): void;
  sections: { data: { value?: number; get(block: number): number } }[];
}

interface PeerParser {
  parsePacketBuffer(packet: Buffer): { data: { params: { x: number; z: number; chunkData: Buffer } } };
}

export type PeerBlocks = (packet: Buffer, out: Uint16Array) => { x: number; z: number };

/** The peers at their best: one column is reused, sections are read directly, and those of one state are filled. */
export async function peerBlocks(environment: Environment): Promise<PeerBlocks | undefined> {
  const serializer = await environment.peer<{ default: { createDeserializer(options: object): PeerParser } }>(
    'minecraft-protocol/src/transforms/serializer.js',
  );
  const chunks = await environment.peer<{ default(release: string): new (options: object) => PeerColumn }>(
    'prismarine-chunk',
  );
  if (serializer === undefined || chunks === undefined) return undefined;
  const parser = serializer.default.createDeserializer({ state: 'play', version: CHUNK_RELEASE });
  const column = new (chunks.default(CHUNK_RELEASE))({ minY: MIN_Y, worldHeight: HEIGHT });
  return (packet, out) => {
    const { params } = parser.parsePacketBuffer(packet).data;
    column.load(params.chunkData);
    for (const [level, { data }] of column.sections.entries()) {
      if (data.value !== undefined) out.fill(data.value, 4096 * level, 4096 * (level + 1));
      else for (let block = 0; block < 4096; block++) out[4096 * level + block] = data.get(block);
    }
    return params;
  };
}
