// Packets, frames and replays built field by field, and the rows that a reader should give. Shares nothing with
// the library.
import { strictEqual } from 'node:assert';
import { deflateSync, inflateSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { hex, referenceDecode, referenceEncode, varInt } from '../lpvec3/reference.js';

/** Set Entity Velocity, Interact, Start Configuration, Configuration Acknowledged. */
export const IDS = {
  767: [0x5a, 0x16, 0x69, 0x0c],
  768: [0x5f, 0x18, 0x70, 0x0e],
  769: [0x5f, 0x18, 0x70, 0x0e],
  770: [0x5e, 0x18, 0x6f, 0x0e],
  771: [0x5e, 0x19, 0x6f, 0x0f],
  772: [0x5e, 0x19, 0x6f, 0x0f],
  773: [0x63, 0x19, 0x74, 0x0f],
  774: [0x63, 0x19, 0x74, 0x0f],
  775: [0x65, 0x1a, 0x76, 0x10],
  776: [0x65, 0x1a, 0x76, 0x10],
  777: [0x67, 0x1a, 0x78, 0x10],
};

export const bigEndian = (Type, values) =>
  values.flatMap((value) => [...new Uint8Array(Type.of(value).buffer)].reverse());

function velocityField(protocol, vector) {
  if (protocol >= 773) {
    const bytes = referenceEncode(vector);
    return { bytes, decoded: referenceDecode(bytes) };
  }
  const steps = vector.map((value) => Math.max(-32768, Math.min(32767, Math.round(value * 8000))) | 0);
  return { bytes: bigEndian(Int16Array, steps), decoded: steps.map((step) => step / 8000) };
}

// Each packet is its id and body, and the row that it gives.

export function velocityPacket(protocol, { entityId, vector }) {
  const { bytes, decoded } = velocityField(protocol, vector);
  return { bytes: [IDS[protocol][0], ...varInt(entityId), ...bytes], row: { kind: 0, entityId, vector: decoded } };
}

export function spawnPacket(protocol, fields) {
  const { entityId, uuid, type, position, pitch, yaw, headYaw, data } = fields;
  const velocity = velocityField(protocol, fields.vector);
  const head = [1, ...varInt(entityId), ...uuid, ...varInt(type), ...bigEndian(Float64Array, position)];
  const tail = [pitch & 255, yaw & 255, headYaw & 255, ...varInt(data)];
  const bytes = protocol >= 773 ? [...head, ...velocity.bytes, ...tail] : [...head, ...tail, ...velocity.bytes];
  return { bytes, row: { kind: 1, ...fields, vector: velocity.decoded } };
}

export function interactPacket(protocol, { entityId, vector, action, hand, sneaking }) {
  const head = [IDS[protocol][1], ...varInt(entityId)];
  const row = { kind: 2, entityId, action, hand, sneaking };
  if (protocol >= 775) {
    const { bytes, decoded } = velocityField(protocol, vector);
    return { bytes: [...head, hand, ...bytes, sneaking], row: { ...row, action: 2, vector: decoded } };
  }
  const point = action === 2 ? vector.map(Math.fround) : [0, 0, 0];
  const middle = [[hand], [], [...bigEndian(Float32Array, point), hand]][action];
  return {
    bytes: [...head, action, ...middle, sneaking],
    row: { ...row, hand: action === 1 ? 0 : hand, vector: point },
  };
}

/** `lengthBytes` pads the length, as some servers do. */
export function frame(packet, threshold = -1, { lengthBytes = 1, ...zlibOptions } = {}) {
  let content = Buffer.from(packet);
  if (threshold >= 0 && packet.length < threshold) content = Buffer.concat([Buffer.of(0), content]);
  else if (threshold >= 0)
    content = Buffer.concat([Buffer.from(varInt(packet.length)), deflateSync(content, zlibOptions)]);
  const length = varInt(content.length);
  while (length.length < lengthBytes) length.splice(-1, 1, length.at(-1) | 128, 0);
  return Buffer.concat([Buffer.from(length), content]);
}

function varIntAt(bytes, at) {
  let value = 0;
  for (let shift = 0; ; shift += 7) {
    value |= (bytes[at] & 127) << shift;
    if (bytes[at++] < 128) return [value, at];
  }
}

/** Each frame and its packet, as a strict receiver reads them. */
export function unframe(bytes, threshold) {
  const frames = [];
  for (let at = 0; at < bytes.length; ) {
    const [length, start] = varIntAt(bytes, at);
    const [size, body] = threshold < 0 ? [0, start] : varIntAt(bytes, start);
    const content = bytes.subarray(body, start + length);
    const packet = size === 0 ? content : inflateSync(content);
    if (threshold >= 0) strictEqual(size, packet.length < threshold ? 0 : packet.length);
    frames.push({ frame: hex(bytes.subarray(at, start + length)), packet: hex(packet) });
    at = start + length;
  }
  return frames;
}

/** Joins frames or records, each with the row that it gives, if any. `ends` are the offsets between them. */
export function join(parts) {
  const ends = [0];
  const rows = [];
  for (const { bytes, row } of parts) {
    if (row !== undefined) rows.push({ ...row, frameStart: ends.at(-1), frameEnd: ends.at(-1) + bytes.length });
    ends.push(ends.at(-1) + bytes.length);
  }
  return { bytes: new Uint8Array(Buffer.concat(parts.map(({ bytes }) => Buffer.from(bytes)))), rows, ends };
}

export function stream(packets, threshold = -1) {
  return join(packets.map(({ bytes, row, framing }) => ({ bytes: frame(bytes, threshold, framing), row })));
}

/** A recording from the login on, with a record every 50 ms. */
export function recording(packets) {
  const all = [
    { bytes: [2, ...Array(16).fill(0), 2, ...Buffer.from('Me'), 0] },
    { bytes: [1, 7] },
    { bytes: [3] },
    ...packets,
  ];
  return join(
    all.map(({ bytes, row }, i) => ({
      bytes: Buffer.concat([Buffer.from(bigEndian(Int32Array, [50 * i, bytes.length])), Buffer.from(bytes)]),
      row: row && { ...row, timeMs: 50 * i },
    })),
  );
}

export function zipped(records, metadata, folder = '') {
  const files = {
    [`${folder}recording.tmcpr`]: records,
    [`${folder}metaData.json`]: Buffer.from(JSON.stringify(metadata)),
  };
  return zipSync(files, { mtime: '2026-01-01' });
}

const WIDTHS = { vector: 3, position: 3, velocity: 3, angles: 3, knockback: 3, uuid: 16 };

export function tableRows(table) {
  const columns = Object.entries(table).filter(([, column]) => ArrayBuffer.isView(column));
  for (const [name, column] of columns) {
    if (column.length !== table.count * (WIDTHS[name] ?? 1)) throw new Error(`${name} has a wrong length`);
  }
  const cell = (name, column, i) =>
    name in WIDTHS ? [...column.subarray(i * WIDTHS[name], (i + 1) * WIDTHS[name])] : column[i];
  return Array.from({ length: table.count }, (_, i) =>
    Object.fromEntries(columns.map(([name, column]) => [name, cell(name, column, i)])),
  );
}

/** An object for each row of a batch, with the fields of its spawn or interaction. */
export function rowsOf(batch) {
  const rows = tableRows(batch);
  for (const { row, entityId, vector, ...fields } of [...tableRows(batch.spawns), ...tableRows(batch.interactions)]) {
    const bits = (id, values) => hex(Float64Array.of(id, ...values).buffer);
    if (bits(entityId, vector) !== bits(rows[row].entityId, rows[row].vector)) throw new Error('The tables differ');
    Object.assign(rows[row], fields);
  }
  return rows;
}

export async function collectRows(batches) {
  const kept = [];
  for await (const batch of batches) kept.push(batch);
  return kept.flatMap(rowsOf);
}

/** `count` velocity packets of every id length and vector form. */
export function manyVelocities(protocol, count) {
  return Array.from({ length: count }, (_, i) => {
    const vector = i % 7 === 0 ? [0, 0, 0] : [Math.sin(i), Math.cos(i) * (i % 11), i % 97 === 0 ? i : 0.1];
    return velocityPacket(protocol, { entityId: (i * i * 31) % 2 ** (7 * (1 + (i % 4))), vector });
  });
}

export const PIG = {
  entityId: 300,
  uuid: Array.from({ length: 16 }, (_, i) => 17 * i),
  type: 101,
  position: [-5.5, 64, 1e7],
  vector: [1, 0, -1],
  pitch: -64,
  yaw: 127,
  headYaw: 3,
  data: 0,
};
