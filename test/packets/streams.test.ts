import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { createPacketStream, PacketReader, protodefLpVec3, readPackets } from 'kinevox/packets';
import { describe, expect, onTestFinished, test } from 'vitest';
import { hex, unhex } from '../lpvec3/reference.js';
import { thrownBy } from '../support/errors.js';
import { cut } from './arbitraries.js';
import { collectRows, manyVelocities, PIG, rowsOf, spawnPacket, stream } from './reference.js';

const options = { protocol: 774 };
const { bytes, rows } = stream([
  spawnPacket(774, PIG),
  ...manyVelocities(774, 300),
  spawnPacket(774, { ...PIG, yaw: 1 }),
]);

const throughWebStream = (chunks, reader) => ReadableStream.from(chunks).pipeThrough(createPacketStream(reader));

describe.each([
  ['readPackets', readPackets],
  ['createPacketStream', throughWebStream],
])('%s', (_, batchesOf) => {
  test('gives batches that belong to the caller', async () => {
    expect(await collectRows(batchesOf(cut(bytes, [3, 100]), options))).toEqual(rows);
  });

  test('takes chunks no faster than batches are asked for, and stops its source', async () => {
    let taken = 0;
    let stopped = false;
    function* endless() {
      try {
        for (; ; taken++) yield bytes;
      } finally {
        stopped = true;
      }
    }
    for await (const batch of batchesOf(endless(), options)) {
      expect(batch.count).toBe(rows.length);
      for (let turn = 0; turn < 20; turn++) await nextTurn();
      break;
    }
    await nextTurn();
    expect(taken).toBeLessThan(5);
    expect(stopped).toBe(true);
  });

  test.each([
    ['empty-frame', [0]],
    ['truncated', [9, 0x63]],
  ])('loses no row before %s, however slowly it is read', async (code, tail) => {
    const seen = [];
    const read = async () => {
      for await (const batch of batchesOf(cut(Buffer.concat([bytes, Buffer.from(tail)]), [1000]), options)) {
        await nextTurn();
        seen.push(...rowsOf(batch));
      }
    };
    const error = await read().catch((thrown) => thrown);
    expect(error).toMatchObject({ code, offset: bytes.length });
    expect([...seen, ...rowsOf(error.batch)]).toEqual(rows);
  });

  test("drives the caller's own reader", async () => {
    const reader = new PacketReader(options);
    expect(await collectRows(batchesOf([Uint8Array.of(1, 0x74)], reader))).toEqual([]);
    expect(reader.state).toBe('configuration');
  });
});

test('readPackets reads a socket', async () => {
  const server = createServer((socket) => socket.end(bytes)).listen(0, '127.0.0.1');
  onTestFinished(() => server.close());
  await once(server, 'listening');
  expect(await collectRows(readPackets(connect(server.address().port, '127.0.0.1'), options))).toEqual(rows);
  expect(() => readPackets(bytes, options)).toThrow('source must be an iterable of Uint8Array chunks');
});

test('the protodef type follows the game, and asks for more at cut input', () => {
  const [read, write, sizeOf] = protodefLpVec3;
  const buffer = Buffer.alloc(8);
  const value = { x: Number.NaN, y: 1, z: -1 };
  expect([sizeOf(value), write(value, buffer, 1), hex(buffer)]).toEqual([6, 7, '00f9ff0001fff900']);
  expect(read(buffer, 1)).toStrictEqual({ value: { x: 0, y: 1, z: -1 }, size: 6 });
  expect(sizeOf({ x: Infinity, y: 0, z: 0 })).toBe(11);
  expect(() => write(value, buffer, 3)).toThrow(RangeError);
  const whole = unhex('4d000040fffe8001');
  for (let length = 0; length < whole.length; length++) {
    expect(thrownBy(() => read(whole.subarray(0, length), 0)).partialReadError).toBe(true);
  }
  expect(thrownBy(() => read(unhex('4d000040fffe808080808080'), 0)).partialReadError).toBeUndefined();
});
