// Frames and hot packets, read a byte at a time. Shares nothing with the library but the numbers of the shapes.
import { inflateSync } from 'node:zlib';
import * as layout from '../../assembly/minecraft-protocol/layout.js';
import { referenceDecode } from '../lpvec3/reference.js';

function varIntAt(bytes, start, maxBytes) {
  let value = 0;
  for (let i = 0; i < maxBytes && start + i < bytes.length; i++) {
    value += (bytes[start + i] & 127) * 128 ** i;
    if (bytes[start + i] < 128) return { value, end: start + i + 1 };
  }
  return undefined;
}

/** The contents of the whole frames, and whether the frame after them is over the limit. */
export function contentsOf(bytes) {
  const contents = [];
  for (let at = 0; ; ) {
    const length = varIntAt(bytes, at, 4);
    const isTooLong = length === undefined ? at + 4 <= bytes.length : length.value > 2 ** 23;
    if (isTooLong || length === undefined || length.end + length.value > bytes.length) return { contents, isTooLong };
    at = length.end + length.value;
    contents.push(Buffer.from(bytes.subarray(length.end, at)));
  }
}

/** The packets of a stream. Throws if one is on the wrong side of the threshold, as the strictest servers do. */
export function strictPackets(bytes, threshold) {
  return contentsOf(bytes).contents.map((content) => {
    if (threshold < 0) return content;
    const size = varIntAt(content, 0, 5);
    const packet = size.value === 0 ? content.subarray(size.end) : inflateSync(content.subarray(size.end));
    if (size.value !== (packet.length >= threshold ? packet.length : 0)) {
      throw new Error(`A packet of ${packet.length} bytes declares ${size.value} at a threshold of ${threshold}`);
    }
    return packet;
  });
}

const READERS = {
  i8: [1, (bytes, at) => bytes.readInt8(at)],
  i16: [2, (bytes, at) => bytes.readInt16BE(at)],
  f32: [4, (bytes, at) => bytes.readFloatBE(at)],
  f64: [8, (bytes, at) => bytes.readDoubleBE(at)],
  bool: [1, (bytes, at) => bytes[at] !== 0],
  steps: [6, (bytes, at) => vectorOf([0, 2, 4].map((offset) => bytes.readInt16BE(at + offset)))],
};
const vectorOf = ([x, y, z]) => ({ x, y, z });
const DELTA = { dX: 'i16', dY: 'i16', dZ: 'i16' };
const PLACE = { x: 'f64', y: 'f64', z: 'f64', dx: 'f64', dy: 'f64', dz: 'f64' };

/** By shape: the name and the fields after the entity id. */
const FORMS = {
  [layout.SHAPE_MOVE]: ['rel_entity_move', { ...DELTA, onGround: 'bool' }],
  [layout.SHAPE_MOVE_AND_LOOK]: ['entity_move_look', { ...DELTA, yaw: 'i8', pitch: 'i8', onGround: 'bool' }],
  [layout.SHAPE_LOOK]: ['entity_look', { yaw: 'i8', pitch: 'i8', onGround: 'bool' }],
  [layout.SHAPE_HEAD]: ['entity_head_rotation', { headYaw: 'i8' }],
  [layout.SHAPE_VELOCITY_STEPS]: ['entity_velocity', { velocity: 'steps' }],
  [layout.SHAPE_SYNC]: ['sync_entity_position', { ...PLACE, yaw: 'f32', pitch: 'f32', onGround: 'bool' }],
};

/** Ids 1 to 7 have the shapes of the same numbers. */
export const SHAPES = Uint8Array.from({ length: layout.SHAPE_IDS }, (_, id) => (id <= layout.SHAPE_SYNC ? id : 0));
export const TAIL_BYTES = [0, 7, 9, 3, 1, 6, 6, 57];

function hotPacket(packet) {
  const id = varIntAt(packet, 1, 5);
  if (id === undefined) return undefined;
  const params = { entityId: id.value | 0 };
  const tail = packet.subarray(id.end);
  if (packet[0] === layout.SHAPE_VELOCITY_LPVEC3) {
    const isShort = tail.length === (tail[0] === 0 ? 1 : 6) && (tail[0] & 4) === 0;
    return isShort
      ? { name: 'entity_velocity', params: { ...params, velocity: vectorOf(referenceDecode(tail)) } }
      : undefined;
  }
  if (!(packet[0] in FORMS) || tail.length !== TAIL_BYTES[packet[0]]) return undefined;
  const [name, fields] = FORMS[packet[0]];
  let at = 0;
  for (const [field, type] of Object.entries(fields)) {
    params[field] = READERS[type][1](tail, at);
    at += READERS[type][0];
  }
  return { name, params };
}

/** What splitting `bytes` should give. */
export function referenceSplit(bytes, isCompressed) {
  const { contents, isTooLong } = contentsOf(bytes);
  const frames = contents
    .filter((content) => content.length > 0)
    .map((content) => {
      const buffer = content.subarray(Number(isCompressed));
      const data = isCompressed && content[0] !== 0 ? undefined : hotPacket(buffer);
      return data ? { data, metadata: { size: buffer.length }, buffer, fullBuffer: buffer } : content;
    });
  return { frames, isTooLong };
}
