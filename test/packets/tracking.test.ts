import fc from 'fast-check';
import { createPacketStream, getProtocol, MoveCause, PacketReader, readPackets, readReplay } from 'kinevox/packets';
import { describe, expect, test } from 'vitest';
import { varInt } from '../lpvec3/reference.js';
import { thrownBy } from '../support/errors.js';
import { cut, cutSizes, thresholds } from './arbitraries.js';
import { event, idOf, packetsOf, tracked } from './movement.js';
import { movementEvents } from './movement-arbitraries.js';
import { frame, IDS, join, recording, rowsOf, stream, tableRows } from './reference.js';

const PROTOCOLS = Object.keys(IDS).map(Number);
const CAUSE_NAMES = Object.keys(MoveCause);
const byId = (a, b) => a.entityId - b.entityId || b.type - a.type;

const movesOf = ({ moves }) => tableRows(moves).map((row) => ({ ...row, cause: CAUSE_NAMES[row.cause] }));

/** A new world removes entities in no stated order. Sines may differ in the last bit, so turned velocities may too. */
function expectMoves(actual, packets, ends, withTimes = false) {
  const rounded = (row) => ({ ...row, velocity: row.velocity.map((value) => Math.round(value * 1e9) + 0) });
  const [got, expected] = [[], []];
  for (const [i, { moves }] of packets.entries()) {
    const order = (rows) => (moves[0]?.isUnordered ? rows.toSorted((a, b) => a.entityId - b.entityId) : rows);
    const place = { frameStart: ends[i], ...(withTimes && { timeMs: 50 * (i + 3) }) };
    got.push(...order(actual.slice(got.length, got.length + moves.length)));
    expected.push(...order(moves).map(({ isUnordered: _, ...row }) => ({ ...row, ...place })));
  }
  expect([...got, ...actual.slice(got.length)].map(rounded)).toEqual(expected.map(rounded));
}

function expectTracked(options, events, sizes = []) {
  const { packets, tracker } = tracked(options.protocol, events);
  const { bytes, rows, ends } = stream(packets, options.compressionThreshold);
  const reader = new PacketReader({ ...options, track: true });
  const [moves, read, hits, newPlayers] = [[], [], [], []];
  for (const piece of cut(bytes, sizes)) {
    const batch = reader.push(piece);
    if (batch.moves.count > 0) moves.push(...movesOf(batch));
    if (batch.count > 0) read.push(...rowsOf(batch));
    if (batch.hits.count > 0) hits.push(...tableRows(batch.hits));
    newPlayers.push(...batch.newPlayers);
  }
  reader.end();
  expectMoves(moves, packets, ends);
  expect(read).toEqual(rows);
  const placed = (table) =>
    packets.flatMap((packet, i) => packet[table].map((row) => ({ ...row, frameStart: ends[i] })));
  expect([hits, newPlayers]).toEqual([placed('hits'), placed('newPlayers')]);
  const others = (players) => players.filter(({ entityId }) => entityId !== tracker.selfId).sort(byId);
  expect(others(reader.players())).toEqual(others(tracker.players()));
  expect(reader.selfId).toBe(tracker.selfId);
  const brief = (list) => list.map(({ velocity: _, ...entity }) => entity).sort(byId);
  expect(brief(tableRows(reader.entities()))).toEqual(brief(tracker.entities()));
}

const push = (reader, protocol, ...events) => reader.push(stream(events.flatMap((e) => packetsOf(protocol, e))).bytes);

describe('moves equal those of a plain tracker', () => {
  test.each(PROTOCOLS)('in protocol %i, with any threshold and cut', (protocol) => {
    for (const [direction, numRuns] of [
      ['clientbound', protocol === 777 ? 30 : 10],
      ['serverbound', 2],
    ]) {
      const check = (events, compressionThreshold, sizes, reuse) =>
        expectTracked({ protocol, direction, compressionThreshold, reuse }, events, sizes);
      const seed = fc.readConfigureGlobal().seed + protocol;
      fc.assert(fc.property(movementEvents(direction), thresholds, cutSizes, fc.boolean(), check), { numRuns, seed });
    }
  });

  test('in replays, and packet by packet', async () => {
    const check = async (protocol, events) => {
      const { packets } = tracked(protocol, events);
      const { bytes, ends } = recording(packets);
      const moves = [];
      for await (const batch of readReplay(bytes, { protocol, track: true })) moves.push(...movesOf(batch));
      expectMoves(moves, packets, ends.slice(3), true);
      const reader = new PacketReader({ protocol, track: true, compressionThreshold: 0 });
      const bare = packets.flatMap((packet) => movesOf(reader.pushPacket(Buffer.from(packet.bytes))));
      expectMoves(bare, packets, join(packets).ends);
    };
    await fc.assert(fc.asyncProperty(fc.constantFrom(...PROTOCOLS), movementEvents('clientbound'), check), {
      numRuns: 12,
    });
  });

  test.each([-1, 64])(
    'with more entities and longer lists than the kernel holds at once, threshold %i',
    (compressionThreshold) => {
      const ids = Array.from({ length: 2300 }, (_, i) => (i * i * 31) % 1_000_003);
      const events = [
        ...ids.map((id) => event('spawn', { id, position: [id / 7, 0, 0] })),
        event('remove', { ids: ids.filter((id) => id % 2 === 0) }),
        ...ids.map((id) => event(id % 3 ? 'moveRotate' : 'velocity', { id })),
        event('move', { id: ids[1], isStepped: true, deltas: ids.slice(0, 1100).map((id) => [id % 99, 0, 1]) }),
        event('reconfigure'),
        event('spawn'),
      ];
      expectTracked({ protocol: 777, compressionThreshold }, events, [70_000, 1400]);
    },
  );
});

test.each([
  [0.3, 0, 0.3],
  [0.3, 1, 1230 / 4096],
  [-0.5 / 4096, 1, 1 / 4096],
  [2.5 / 4096, 1, 4 / 4096],
])('a base of %d with a delta of %i gives %d', (base, delta, position) => {
  const reader = new PacketReader({ protocol: 774, track: true });
  const { moves } = push(
    reader,
    774,
    event('spawn', { position: [base, base, base] }),
    event('move', { deltas: [[delta, delta, delta]] }),
  );
  expect([...moves.position.subarray(3)]).toEqual([position, position, position]);
});

test("an explosion's knockback adds to the player's velocity", () => {
  const { moves } = push(
    new PacketReader({ protocol: 774, track: true }),
    774,
    event('login', { id: 42 }),
    event('explosion'),
  );
  expect(tableRows(moves)).toMatchObject([{ entityId: 42, cause: MoveCause.explosion, velocity: [0.5, 0.25, -0.75] }]);
});

test('after a Login, packets for an id that never spawned give no move, however many they are', () => {
  const strangers = Array.from({ length: 2040 }, (_, i) => event('velocity', { id: 100 + i }));
  const known = Array.from({ length: 200 }, () => event('velocity'));
  const last = ['sync', 'teleport', 'remove'].map((name) => event(name, { id: 9, ids: [9] }));
  const events = [event('login', { id: 42 }), event('spawn'), ...strangers, ...known, ...last];
  expectTracked({ protocol: 774 }, events);
  expect(push(new PacketReader({ protocol: 774, track: true }), 774, ...events).moves.count).toBe(201);
});

describe("a teleport of the player's removed vehicle", () => {
  const [removal, teleport] = [event('remove', { ids: [7] }), event('teleport', { position: [900, 70, 0] })];
  const teleported = (protocol, ...events) => {
    const reader = new PacketReader({ protocol, track: true });
    push(reader, protocol, event('login', { id: 42 }), event('spawn'), event('riders', { ids: [3, 42] }), ...events);
    return tableRows(push(reader, protocol, teleport).moves).map(({ entityId, position }) => [entityId, position[0]]);
  };

  test('moves the player', () => {
    expect(teleported(768, removal)).toEqual([[42, 900]]);
  });

  test('does not in 767, after getting off or a respawn, or once the vehicle is back', () => {
    expect(teleported(767, removal)).toEqual([]);
    expect(teleported(774, event('riders', { ids: [3] }), removal)).toEqual([]);
    expect(teleported(774, event('respawn'), removal)).toEqual([]);
    expect(teleported(774, removal, event('respawn'))).toEqual([]);
    expect(teleported(774, removal, event('spawn'))).toEqual([[7, 900]]);
  });
});

test('from 768 on, a rider ignores a packet of its own position', () => {
  const movesAfter = (protocol, ...events) => {
    const reader = new PacketReader({ protocol, track: true });
    push(reader, protocol, event('login', { id: 42 }), event('spawn'), event('riders', { ids: [42] }), ...events);
    return push(reader, protocol, event('own')).moves.count;
  };
  expect([767, 768, 777].map((protocol) => movesAfter(protocol))).toEqual([1, 0, 0]);
  expect([event('riders'), event('respawn'), event('remove', { ids: [7] })].map((e) => movesAfter(774, e))).toEqual([
    1, 1, 1,
  ]);
});

test.each([
  [767, 120, undefined],
  [768, 90, 40],
  [769, 90, 40],
  [770, 90, 10],
  [777, 90, 10],
])('in protocol %i, a pitch of 80 plus 40 is %i, and turns a velocity by %s degrees', (protocol, pitch, turn) => {
  const teleports = [
    event('own', { look: [0, 80], vector: [0, 0, 1] }),
    event('own', { look: [0, 40], vector: [0, 0, 0], flags: 16 + 224 + 256 }),
  ];
  const [, { angles, velocity }] = tableRows(
    push(new PacketReader({ protocol, track: true }), protocol, ...teleports).moves,
  );
  expect(angles[1]).toBe(pitch);
  if (turn !== undefined) expect(velocity[1]).toBeCloseTo(-Math.sin((turn * Math.PI) / 180), 12);
});

test('the steps of 26.3 keep their ticks, and every move its type', () => {
  const reader = new PacketReader({ protocol: '26.3', track: true });
  push(reader, 777, event('spawn', { flags: 155 }));
  const { moves } = reader.pushPacket(Uint8Array.of(0x36, 7, 4, 1, 16, 0, 0, 0, 0, 0, 4, 16, 0, 0, 0, 0, 0));
  expect(tableRows(moves).map(({ ticks, type, position }) => [ticks, type, position[0]])).toEqual([
    [1, 155, 2.5],
    [4, 155, 3.5],
  ]);
});

test("a client's Accept Teleportation is a move from 777 on", () => {
  const accept = (protocol, bytes) =>
    new PacketReader({ protocol, direction: 'serverbound', track: true }).pushPacket(Buffer.from(bytes));
  expect(movesOf(accept(777, packetsOf(777, event('accept'))[0].bytes))).toMatchObject([
    { cause: 'move', position: [1.5, 64, -2.5], angles: [30, -20, Number.NaN] },
  ]);
  expect(accept(776, [0, 5]).moves.count).toBe(0);
});

test.each([-1, 256])('a list longer than a piece of input is read whole, threshold %i', (compressionThreshold) => {
  const count = 100_000;
  const ids = Buffer.concat(Array.from({ length: count }, (_, i) => Buffer.from(varInt(i * 977))));
  const bytes = frame(Buffer.concat([Buffer.of(idOf(774, 'remove'), ...varInt(count)), ids]), compressionThreshold);
  for (const sizes of [[], [1400]]) {
    const reader = new PacketReader({ protocol: 774, compressionThreshold, track: true });
    const last = cut(bytes, sizes)
      .map((piece) => reader.push(piece))
      .at(-1).moves;
    expect([last.count, last.entityId.every((id, i) => id === i * 977)]).toEqual([count, true]);
  }
});

test('a small frame cannot ask for millions of rows', () => {
  const count = 8_000_000;
  const bytes = frame(Buffer.concat([Buffer.of(idOf(774, 'remove'), ...varInt(count)), Buffer.alloc(count)]), 256);
  const error = thrownBy(() => new PacketReader({ protocol: 774, compressionThreshold: 256, track: true }).push(bytes));
  expect([error.code, error.offset, error.batch.moves.count < count / 7]).toEqual(['too-many-moves', 0, true]);
});

test('a packet that is cut short or too long is refused, and changes nothing', () => {
  const names =
    'orb move moveRotate rotate head sync teleport own ownTurn riders vehicle minecart remove damage info uninfo'.split(
      ' ',
    );
  for (const [protocol, isStepped] of [
    [767, false],
    [774, false],
    [777, false],
    [777, true],
  ]) {
    for (const { bytes } of names.flatMap((name) => packetsOf(protocol, event(name, { ids: [7], isStepped })))) {
      for (const [code, bad] of [
        ['packet-too-short', bytes.slice(0, -1)],
        ['trailing-bytes', [...bytes, 0]],
      ]) {
        const reader = new PacketReader({ protocol, track: true });
        const before = stream(packetsOf(protocol, event('spawn', { position: [9, 9, 9] }))).bytes;
        const error = thrownBy(() => reader.push(Buffer.concat([before, frame(bad)])));
        expect([error.code, error.offset, error.batch.moves.count]).toEqual([code, before.length, 1]);
        expect([error.batch.hits.count, reader.players()]).toEqual([0, []]);
        expect([...reader.entities().position]).toEqual([9, 9, 9]);
      }
    }
  }
});

test.each([
  ['more steps than bytes', 'packet-too-short', [0x36, 7, ...varInt(2 ** 31 - 2), 0, 0, 0, 0, 0, 0, 0]],
  ['a negative count of ids', 'packet-too-short', [0x4e, ...varInt(-1), 1]],
  ['a path without points', 'invalid-field', [0x23, 7, 1, 0, ...Array(9).fill(0)]],
  ["a dimension's name that is too long", 'packet-too-short', [0x54, 0, ...varInt(5000), 1]],
])('%s give %s', (_, code, packet) => {
  expect(thrownBy(() => new PacketReader({ protocol: 777, track: true }).push(frame(packet))).code).toBe(code);
});

test('selfId comes from Login without tracking too, and can be set', () => {
  const plain = new PacketReader({ protocol: 774 });
  const batch = push(plain, 774, event('login', { id: -5 }), event('move'));
  expect([plain.selfId, batch.count, 'moves' in batch]).toEqual([-5, 0, false]);
  expect(() => plain.entities()).toThrow('the option track');

  const reader = new PacketReader({ protocol: 774, track: true });
  push(reader, 774, event('velocity', { id: 3, vector: [1, 0, -1] }));
  reader.selfId = 3;
  expect(tableRows(push(reader, 774, event('explosion')).moves)).toMatchObject([
    { entityId: 3, velocity: [1.5, 0.25, -1.75] },
  ]);
  expect([...reader.entities().entityId]).toEqual([3]);
  expect(() => Object.assign(reader, { selfId: 0.5 })).toThrow('selfId must be an integer');
});

test('1,000 readers keep their entities apart while their worlds grow', () => {
  const readers = Array.from({ length: 1000 }, () => new PacketReader({ protocol: 774, track: true }));
  const crowd = stream(Array.from({ length: 200 }, (_, i) => packetsOf(774, event('head', { id: 100 + i }))[0])).bytes;
  const step = stream(packetsOf(774, event('move'))).bytes;
  for (const [i, reader] of readers.entries()) push(reader, 774, event('spawn', { position: [i, 0, 0] }));
  for (const reader of readers) reader.push(crowd);
  expect(readers.map((reader) => reader.push(step).moves.position[0])).toEqual(readers.map((_, i) => i + 1));
  expect(readers[999].entities().count).toBe(201);
});

test('streams yield batches that have only moves', async () => {
  const chunks = [stream(packetsOf(774, event('head'))).bytes, stream(packetsOf(774, event('sync'))).bytes];
  const options = { protocol: 774, track: true };
  for (const batches of [
    readPackets(chunks, options),
    ReadableStream.from(chunks).pipeThrough(createPacketStream(options)),
  ]) {
    const kept = [];
    for await (const batch of batches) kept.push(batch);
    expect(kept.flatMap(movesOf).map(({ cause }) => cause)).toEqual(['head', 'sync']);
  }
});

test('a table of ids can be tracked if it has the movement packets', () => {
  const table = getProtocol(777);
  const reader = new PacketReader({
    protocol: { ...table, movement: { ...table.movement, headYaw: 0x155 } },
    track: true,
  });
  expect(reader.push(frame([0xd5, 2, 7, 64])).moves.angles[2]).toBe(90);
  expect(() => new PacketReader({ protocol: { velocityFormat: 'i16' }, track: true })).toThrow(
    'protocol.movement must be',
  );
  expect(() => getProtocol({ ...table, movement: { layout: 700 } })).toThrow('protocol.movement.layout');
  expect(() => getProtocol({ ...table, movement: { layout: 777, move: 1, rotate: 1 } })).toThrow('unlike');
  expect(() => new PacketReader({ protocol: 777, track: 1 })).toThrow('track must be');
});
