import { deflateSync } from 'node:zlib';
import { KinevoxError, PacketError, PacketReader } from 'kinevox/packets';
import { expect, test } from 'vitest';
import { unhex, varInt } from '../lpvec3/reference.js';
import { thrownBy } from '../support/errors.js';
import { cut, noise } from './arbitraries.js';
import { frame, interactPacket, manyVelocities, PIG, rowsOf, spawnPacket, stream } from './reference.js';

const VELOCITY = [0x63, 5, ...unhex('f9ff7ffeebed')];
const deflated = (size, packet, change = (zlib) => zlib) =>
  frame([...varInt(size), ...change(deflateSync(Buffer.from(packet)))]);
const flipping = (at) => (zlib) => zlib.map((byte, i) => (i === (at + zlib.length) % zlib.length ? byte ^ 1 : byte));
const compressed = { compressionThreshold: 256 };
const serverbound = { direction: 'serverbound' };

test.each([
  ['a length of 0', 'empty-frame', [0]],
  ['a padded length of 0', 'empty-frame', [0x80, 0]],
  ['a length of four bytes', 'frame-too-long', [0x80, 0x80, 0x80]],
  ['a cut packet id', 'packet-too-short', frame([0x80])],
  ['a long packet id', 'varint-too-long', frame([255, 255, 255, 255, 255, 1])],
  ['no entity id', 'packet-too-short', frame([0x63])],
  ['a long entity id', 'varint-too-long', frame([0x63, 255, 255, 255, 255, 255, 1, 0])],
  ['a cut vector', 'packet-too-short', frame(VELOCITY.slice(0, -1))],
  ['a cut scale', 'packet-too-short', frame([0x63, 5, ...unhex('f6ff4001051f82')])],
  ['a byte after the vector', 'trailing-bytes', frame([...VELOCITY, 0])],
  ['a long tail after the vector', 'trailing-bytes', frame([...VELOCITY, ...noise(5000, 256, 1)])],
  ['a cut spawn', 'packet-too-short', frame(spawnPacket(774, PIG).bytes.slice(0, -1))],
  ['a spawn with only an entity id', 'packet-too-short', frame([1, 5])],
  ['a body in Start Configuration', 'trailing-bytes', frame([0x74, 0])],
  ['a size but no packet', 'packet-too-short', [1, 0], compressed],
  ['a velocity over the limit', 'packet-too-long', deflated(8388609, VELOCITY), compressed],
  [
    'any serverbound size over the limit',
    'packet-too-long',
    deflated(8388609, [0x2c]),
    { ...compressed, ...serverbound },
  ],
  ['a negative size', 'packet-too-long', deflated(-1, [0x2c]), compressed],
  ['no zlib stream', 'invalid-compression', frame([9, 1, 2, 3, 4, 5, 6, 7, 8]), compressed],
  ['an empty zlib stream', 'invalid-compression', frame([9]), compressed],
  ['fewer bytes than declared', 'invalid-compression', deflated(9, VELOCITY), compressed],
  ['a wrong checksum', 'invalid-compression', deflated(8, VELOCITY, flipping(-1)), compressed],
  ['a wrong zlib header', 'invalid-compression', deflated(8, VELOCITY, flipping(1)), compressed],
  ['a bomb', 'trailing-bytes', deflated(8e6, Buffer.alloc(8e6).fill(Buffer.from(VELOCITY), 0, 8)), compressed],
  ['compression below the threshold', 'below-threshold', deflated(2, [7, 7]), { ...compressed, ...serverbound }],
  ['action 3', 'invalid-field', frame([0x19, 5, 3, 0, 0]), serverbound],
  ['hand 2', 'invalid-field', frame([0x19, 5, 0, 2, 0]), serverbound],
])('%s gives %s, and keeps the rows before it', (_, code, bad, options = {}) => {
  const use = interactPacket(774, { entityId: 9, vector: [0, 0, 0], action: 0, hand: 1, sneaking: 1 });
  const packets = options.direction ? [use, use] : [spawnPacket(774, PIG), ...manyVelocities(774, 5)];
  const before = stream(packets, options.compressionThreshold);
  const bytes = Buffer.concat([before.bytes, Buffer.from(bad), before.bytes]);
  for (const sizes of [[], [1], [13]]) {
    const reader = new PacketReader({ protocol: 774, ...options });
    const rows = [];
    const error = thrownBy(() => {
      for (const piece of cut(bytes, sizes)) rows.push(...rowsOf(reader.push(piece)));
    });
    expect(error).toBeInstanceOf(PacketError);
    expect(error).toBeInstanceOf(KinevoxError);
    expect(error).toMatchObject({ code, offset: before.bytes.length });
    expect(error.message).toContain(`frame at byte ${before.bytes.length} `);
    expect([...rows, ...rowsOf(error.batch)]).toEqual(before.rows);
    expect(error.batch.framedBytes).toBe(before.bytes.length);
    expect(thrownBy(() => reader.push(before.bytes))).toBe(error);
    expect(thrownBy(() => reader.end())).toBe(error);
  }
});

test('a frame of the greatest length passes, and end() knows where one is unfinished', () => {
  const longest = frame(new Uint8Array(2097151).fill(0x2c));
  for (const length of [1, 2, 3, 500, 5000, longest.length - 1]) {
    const reader = new PacketReader({ protocol: 774 });
    reader.push(longest);
    reader.end();
    expect(reader.push(longest.subarray(0, length)).framedBytes).toBe(longest.length);
    expect(thrownBy(() => reader.end())).toMatchObject({ code: 'truncated', offset: longest.length });
  }
});

test('offsets stay exact past 4 GB', () => {
  const longest = frame(new Uint8Array(2097151).fill(0x2c));
  const reader = new PacketReader({ protocol: 774 });
  for (let i = 0; i < 2100; i++) reader.push(longest);
  const start = 2100 * longest.length;
  const error = thrownBy(() => reader.push(Buffer.concat([frame(VELOCITY), Buffer.of(0)])));
  expect([error.batch.frameStart[0], error.batch.frameEnd[0], error.offset]).toEqual([start, start + 9, start + 9]);
});
