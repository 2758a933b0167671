import { constants, deflateRawSync, deflateSync } from 'node:zlib';
import fc from 'fast-check';
import { Arena, getProtocol, PacketReader } from 'kinevox/packets';
import { describe, expect, test } from 'vitest';
import { varInt } from '../lpvec3/reference.js';
import { detached, guarded, shared } from '../support/arrays.js';
import { cut, cutSizes, noise, playPackets, protocols, thresholds } from './arbitraries.js';
import { frame, IDS, interactPacket, join, manyVelocities, PIG, rowsOf, spawnPacket, stream } from './reference.js';

const arena = new Arena(1 << 22);

function expectRows(options, { bytes, rows, ends }, sizes, place = undefined) {
  arena.reset();
  const reader = new PacketReader(options);
  const read = [];
  let received = 0;
  let whole = 0;
  for (const piece of cut(guarded(Uint8Array, bytes, place).array, sizes)) {
    const batch = reader.push(piece);
    received += piece.length;
    while (ends[whole + 1] <= received) whole++;
    if (batch.framedBytes !== ends[whole]) expect(batch.framedBytes).toBe(ends[whole]);
    if (batch.count > 0) read.push(...rowsOf(batch));
  }
  reader.end();
  expect(read).toEqual(rows);
  return reader;
}

describe('every way of cutting a stream gives the same rows', () => {
  test.each(['clientbound', 'serverbound'])('%s, at random', (direction) => {
    const packets = protocols.chain((protocol) => fc.tuple(fc.constant(protocol), playPackets(protocol, direction)));
    const check = ([protocol, list], compressionThreshold, sizes, inArena, reuse) => {
      const options = { protocol, direction, compressionThreshold, reuse };
      expectRows(options, stream(list, compressionThreshold), sizes, inArena ? arena : undefined);
    };
    fc.assert(fc.property(packets, thresholds, cutSizes, fc.boolean(), fc.boolean(), check), { numRuns: 120 });
  });

  test.each(['clientbound', 'serverbound'])('%s, in two pushes long enough to be read in an arena', (direction) => {
    const filler = { bytes: [0x2c, ...noise(9000, 256, 1)], framing: { level: 0 } };
    const packets = protocols.chain((protocol) => fc.tuple(fc.constant(protocol), playPackets(protocol, direction)));
    const check = ([protocol, list], compressionThreshold, place) => {
      const built = stream([filler, ...list, filler], compressionThreshold);
      const [first, last] = [built.ends[1], built.ends.at(-2)];
      const sizes = [first + (place % (last - first + 1)), built.bytes.length];
      expectRows({ protocol, direction, compressionThreshold }, built, sizes, arena);
    };
    fc.assert(fc.property(packets, thresholds, fc.nat(), check), { numRuns: 60 });
  });

  test.each([-1, 0, 256])('at each single place, with threshold %i', (compressionThreshold) => {
    const chunk = { bytes: [0x2c, ...noise(1300, 256, 1)] };
    const packets = [...manyVelocities(774, 3), chunk, spawnPacket(774, PIG), ...manyVelocities(774, 2)];
    const built = stream(packets, compressionThreshold);
    for (let at = 1; at < built.bytes.length; at++)
      expectRows({ protocol: 774, compressionThreshold }, built, [at, 1e6]);
  });

  test('with more rows than the kernel holds at once', () => {
    const pigs = Array.from({ length: 700 }, (_, i) => spawnPacket(775, { ...PIG, entityId: i, data: ~i }));
    const built = stream([...manyVelocities(775, 7000), ...pigs, { bytes: noise(200000, 1, 0) }, ...pigs.slice(0, 9)]);
    for (const reuse of [false, true]) {
      expectRows({ protocol: 775, reuse }, built, []);
      expectRows({ protocol: 775, reuse }, built, [1001, 70001], arena);
    }
  });
});

describe.each([-1, 0, 256])('states, with threshold %i', (threshold) => {
  const framed = (packets) => packets.map(({ bytes, row }) => ({ bytes: frame(bytes, threshold), row }));

  test('a clientbound reader follows login, compression, configuration and play', () => {
    const [velocity] = manyVelocities(777, 1);
    const lookalikes = [{ bytes: [1, 9, 9] }, { bytes: velocity.bytes }];
    const built = join([
      { bytes: frame([1, 5, 5]) },
      { bytes: frame([3, ...varInt(threshold)]) },
      ...framed([{ bytes: [2, ...noise(2000, 256, 2)] }, ...lookalikes, { bytes: [3] }, spawnPacket(777, PIG)]),
      ...framed([{ bytes: [3, 1] }, { bytes: [0x78] }, ...lookalikes, { bytes: [3] }, velocity]),
    ]);
    for (const state of ['handshake', 'login']) {
      for (const sizes of [[], [1], [7, 500]]) {
        const reader = expectRows({ protocol: '26.3', state }, built, sizes);
        expect([reader.state, reader.compressionThreshold]).toEqual(['play', threshold]);
      }
    }
  });

  test.each(['Al', 'Bob', 'Steve'])('a serverbound reader that knows the threshold follows the login of %s', (name) => {
    const use = interactPacket(775, { entityId: 5, vector: [0, 1, 0], action: 2, hand: 1, sneaking: 0 });
    const handshake = [0, ...varInt(775), 1, 97, 99, 221, 2];
    const loginStart = [0, name.length, ...Buffer.from(name), ...noise(16, 256, 1)];
    const pluginResponse = [2, 0, 0];
    const built = join([
      ...[handshake, loginStart, pluginResponse].map((packet) => ({ bytes: frame(packet) })),
      ...framed([{ bytes: pluginResponse }, { bytes: [2, ...noise(400, 9, 1)] }, { bytes: [3] }, { bytes: [3] }, use]),
    ]);
    const options = { protocol: 775, direction: 'serverbound', state: 'handshake', compressionThreshold: threshold };
    for (const sizes of [[], [1]]) expectRows(options, built, sizes);
  });

  test.each(Object.keys(IDS).map(Number))('both directions of %i leave play and come back', (protocol) => {
    const reader = new PacketReader({ protocol, direction: 'serverbound', state: 'handshake' });
    reader.push(Buffer.concat([frame([0, ...varInt(protocol), 1, 97, 99, 221, 2]), frame([0, 1, 97])]));
    expect(reader.state).toBe('login');
    reader.compressionThreshold = threshold;
    const use = interactPacket(protocol, { entityId: 5, vector: [0, 1, 0], action: 2, hand: 1, sneaking: 0 }).bytes;
    const steps = [[3], use, [3], use, [IDS[protocol][3]]].map((packet) => {
      const { count } = reader.push(frame(packet, threshold));
      return `${count} ${reader.state}`;
    });
    expect(steps).toEqual(['0 configuration', '0 configuration', '0 play', '1 play', '0 configuration']);
    const clientbound = new PacketReader({ protocol, compressionThreshold: threshold });
    clientbound.push(frame([IDS[protocol][2]], threshold));
    expect(clientbound.state).toBe('configuration');
  });
});

describe('a zlib stream that its sender flushed', () => {
  const flush = { finishFlush: constants.Z_SYNC_FLUSH };
  const flushedAt = (at, level) => (packet) => {
    const usual = deflateSync(packet);
    const blocks = [deflateRawSync(packet.subarray(0, at), flush), deflateRawSync(packet.subarray(at), { level })];
    return Buffer.concat([usual.subarray(0, 2), ...blocks, usual.subarray(-4)]);
  };

  test.each([
    ['before the id', flushedAt(0, 6)],
    ['before the id, with stored blocks', flushedAt(0, 0)],
    ['after one byte, with stored blocks', flushedAt(1, 0)],
    ['in place of finishing it', (packet) => deflateSync(packet, flush)],
  ])('%s is read all the same', (_, deflate) => {
    const others = [9000, 300].flatMap((length) => [
      { bytes: [0x2c, ...noise(length, 40, 3)] },
      { bytes: [0xe3, 1, ...noise(length, 256, 3)] },
    ]);
    const toConfigurationAndBack = [{ bytes: [0x74] }, { bytes: [3] }];
    const frames = [...others, ...toConfigurationAndBack, spawnPacket(774, PIG), ...manyVelocities(774, 9)].map(
      ({ bytes, row }) => ({
        bytes: frame([...varInt(bytes.length), ...deflate(Buffer.from(bytes))]),
        row,
      }),
    );
    for (const sizes of [[], [100]]) expectRows({ protocol: 774, compressionThreshold: 0 }, join(frames), sizes);
  });
});

test('padded VarInts read as the game reads them', () => {
  const bytes = frame([0x80, 0, 0xe3, 0, 0x85, 0x80, 0, 0xf6, 0xff, 0x40, 1, 5, 0x1f, 0x82, 0]);
  const [row] = rowsOf(new PacketReader({ protocol: 774, compressionThreshold: 256 }).push(bytes));
  expect([row.entityId, row.vector[0]]).toEqual([5, 10]);
});

test('a table extends a protocol, also with ids of two bytes', () => {
  const protocol = { ...getProtocol('26.3'), setEntityVelocity: 0x85 };
  const moved = manyVelocities(777, 9).map(({ bytes, row }) => ({ bytes: [0x85, 1, ...bytes.slice(1)], row }));
  expectRows({ protocol }, stream([...moved, { bytes: [0x67, 1] }, { bytes: [5, 1] }]), []);
});

test('10,000 readers keep their batches and their unfinished frames apart', () => {
  const packets = manyVelocities(774, 10_001);
  const tail = frame(packets[10_000].bytes);
  const readers = Array.from({ length: 10_000 }, () => new PacketReader({ protocol: 774 }));
  const batches = readers.map((reader, i) =>
    reader.push(Buffer.concat([frame(packets[i].bytes), tail.subarray(0, 3)])),
  );
  expect(batches.map((batch) => batch.entityId[0])).toEqual(packets.slice(0, -1).map(({ row }) => row.entityId));
  const later = new Set(readers.map((reader) => reader.push(tail.subarray(3)).vector.join()));
  expect([...later]).toEqual([packets[10_000].row.vector.join()]);
});

test('with reuse, a reader uses its storage again, unless that was transferred', () => {
  const { bytes, rows } = stream(manyVelocities(774, 50));
  const reader = new PacketReader({ protocol: 774, reuse: true });
  const { buffer } = reader.push(bytes).vector;
  expect(reader.push(shared(Uint8Array, bytes)).vector.buffer).toBe(buffer);
  structuredClone(buffer, { transfer: [buffer] });
  expect([...reader.push(bytes).vector]).toEqual(rows.flatMap(({ vector }) => vector));
});

test('transferring the empty tables of one batch leaves later batches whole', () => {
  const { bytes } = stream(manyVelocities(774, 1));
  const batch = new PacketReader({ protocol: 774 }).push(bytes);
  structuredClone(batch, { transfer: [batch.vector.buffer, batch.spawns.position.buffer] });
  const later = new PacketReader({ protocol: 774 }).push(bytes);
  expect(structuredClone(later).spawns.position).toEqual(new Float64Array(0));
});

test('a table with old velocities has the old Interact, unless it says otherwise', () => {
  expect(getProtocol({ velocityFormat: 'i16' }).interactFormat).toBe('action');
  expect(getProtocol({ velocityFormat: 'lpvec3' }).interactFormat).toBe('lpvec3');
  expect(getProtocol({ velocityFormat: 'i16', interactFormat: 'lpvec3' }).interactFormat).toBe('lpvec3');
});

test('releases name their protocols', () => {
  const releases = { '1.21': 767, '1.21.8': 772, '1.21.10': 773, '26.1.2': 775, '774': 774 };
  for (const [release, number] of Object.entries(releases)) expect(getProtocol(release)).toEqual(getProtocol(number));
});

const table = getProtocol(775);
test.each([
  [RangeError, /767 \(1.21, 1.21.1\).*777 \(26.3\).*got 999/, () => new PacketReader({ protocol: 999 })],
  [RangeError, 'got "1.8"', () => new PacketReader({ protocol: '1.8' })],
  [TypeError, 'protocol must be a number', () => new PacketReader({})],
  [TypeError, 'options must be an object', () => new PacketReader()],
  [TypeError, 'protocol.velocityFormat', () => getProtocol({ spawnEntity: 1 })],
  [RangeError, 'got "velocity"', () => getProtocol({ ...table, velocity: 3 })],
  [RangeError, 'unlike protocol.setEntityVelocity', () => getProtocol({ ...table, setEntityVelocity: 1 })],
  [RangeError, 'protocol.interact must be an integer', () => getProtocol({ ...table, interact: -1 })],
  [RangeError, 'direction must be', () => new PacketReader({ protocol: 775, direction: 'up' })],
  [RangeError, 'state must be', () => Object.assign(new PacketReader({ protocol: 775 }), { state: 'status' })],
  [RangeError, 'compressionThreshold', () => new PacketReader({ protocol: 775, compressionThreshold: 0.5 })],
  [TypeError, 'bytes must be a Uint8Array', () => new PacketReader({ protocol: 775 }).push('text')],
  [TypeError, 'detached', () => new PacketReader({ protocol: 775 }).push(detached(Uint8Array))],
])('wrong arguments: %o %s', (Type, message, action) => {
  expect(action).toThrow(Type);
  expect(action).toThrow(message);
});
