// From 1.17 on, light ends a packet as two lists, which protodef reads byte by byte into arrays of numbers:
//
//   | the other fields | n | n sections of sky light | m | m sections of block light |      section = 80 10, 2,048 bytes
//
// What precedes them differs between versions, so the lists are found from the end. The client's parser then reads the
// packet with two stand-in lists, and if it finds exactly those there, the place was right.
import { isDeepStrictEqual } from 'node:util';
import type { Parsed, Schema } from '../client.js';

const LIGHT_BYTES = 2048;
/** LIGHT_BYTES as a VarInt, read as a big-endian u16. */
const SECTION_PREFIX = 0x8010;
const SECTION_BYTES = 2 + LIGHT_BYTES;
const MAX_SECTIONS = 127;
/** Twice a list of one empty section, read as a big-endian u32. */
const STAND_IN = 0x01000100;
const STAND_IN_BYTES = 4;

/** The longest list that can end at `end`. */
function listBefore(packet: Buffer, end: number): { start: number; sections: Buffer[] } | undefined {
  let found: number | undefined;
  for (let count = 0, at = end; at > 0 && count <= MAX_SECTIONS; count++, at -= SECTION_BYTES) {
    if (count > 0 && packet.readUInt16BE(at) !== SECTION_PREFIX) break;
    if (packet[at - 1] === count) found = count;
  }
  if (found === undefined) return undefined;
  const first = end - found * SECTION_BYTES;
  const sections: Buffer[] = [];
  for (let stop = first + SECTION_BYTES; stop <= end; stop += SECTION_BYTES) {
    sections.push(packet.subarray(stop - LIGHT_BYTES, stop));
  }
  return { start: first - 1, sections };
}

function parseWithStandIn(schema: Schema, packet: Buffer, start: number): Parsed | undefined {
  const original = packet.readUInt32BE(start);
  packet.writeUInt32BE(STAND_IN, start);
  try {
    return schema.parsePacketBuffer('packet', packet.subarray(0, start + STAND_IN_BYTES));
  } catch {
    return undefined;
  } finally {
    packet.writeUInt32BE(original, start);
  }
}

/** The packet with a Buffer for each section of light, or undefined if it does not end in such sections. */
export function parseWithLight(schema: Schema, packet: Buffer): Parsed | undefined {
  const block = listBefore(packet, packet.length);
  const sky = block && listBefore(packet, block.start);
  if (block === undefined || sky === undefined || sky.start + STAND_IN_BYTES > packet.length) return undefined;
  const parsed = parseWithStandIn(schema, packet, sky.start);
  if (parsed?.metadata.size !== sky.start + STAND_IN_BYTES) return undefined;
  const { params } = parsed.data;
  const lastFields = Object.entries(params ?? {}).slice(-2);
  if (!isDeepStrictEqual(Object.fromEntries(lastFields), { skyLight: [[]], blockLight: [[]] })) return undefined;
  params.skyLight = sky.sections;
  params.blockLight = block.sections;
  return { data: parsed.data, metadata: { size: packet.length }, buffer: packet, fullBuffer: packet };
}
