// Who did what: hits, and the names of players.
import { PacketReader, readReplay } from 'kinevox/packets';
import { describe, expect, test } from 'vitest';
import { unhex, varInt } from '../lpvec3/reference.js';
import { thrownBy } from '../support/errors.js';
import { cut, noise } from './arbitraries.js';
import { event, idOf, packetsOf, uuidBytes, uuidText } from './movement.js';
import { frame, PIG, recording, spawnPacket, stream, tableRows } from './reference.js';

const protocol = 774;
const packets = (...events) => events.flatMap((e) => packetsOf(protocol, e));
const push = (reader, ...events) => reader.push(stream(packets(...events)).bytes);
const tracker = (options) => new PacketReader({ protocol, track: true, ...options });
const alex = { entityId: 7, uuid: uuidText(1), name: 'Alex' };

test('a Damage Event says who hit whom, and how', () => {
  expect(tableRows(tracker().pushPacket(unhex('1937224e4e00')).hits)).toEqual([
    { entityId: 55, attackerId: 77, damageType: 34, knockback: Array(3).fill(Number.NaN), frameStart: 0 },
  ]);
});

test.each([767, 774])('each explosion that pushes the player has its own knockback, in protocol %i', (protocol) => {
  const explosions = [0.5, 0, 0.5].flatMap((y) => packetsOf(protocol, event('explosion', { vector: [0, y, 0] })));
  const hit = { entityId: -1, attackerId: -1, damageType: -1, knockback: [0, 0.5, 0] };
  expect(tableRows(tracker({ protocol }).push(stream(explosions).bytes).hits)).toMatchObject([hit, hit]);
});

test('more hits and names than the kernel holds at once', () => {
  const seeds = Array.from({ length: 700 }, (_, i) => i);
  const info = event('info', { profiles: seeds.map((seed) => [seed + 300, `p${seed}`]) });
  const named = seeds.map((id) => event('spawn', { id, uuid: id + 300 }));
  const { hits, newPlayers } = push(tracker(), info, ...named, ...seeds.map((id) => event('damage', { id })));
  expect([...hits.entityId]).toEqual(seeds);
  expect(newPlayers.map(({ entityId, name }) => [entityId, name])).toEqual(seeds.map((seed) => [seed, `p${seed}`]));
});

describe('players', () => {
  test('keep their name while their entity lives, even if the list drops it, as it does for most NPCs', () => {
    const reader = tracker();
    push(reader, event('info'), event('spawn'), event('uninfo'));
    expect(reader.players()).toEqual([alex]);
    push(reader, event('remove', { ids: [7] }), event('move'));
    expect(reader.players()).toEqual([]);
    expect(() => new PacketReader({ protocol }).players()).toThrow('the option track');
  });

  test('who come and go within a batch are among its new ones', () => {
    const reader = tracker();
    const { newPlayers } = push(reader, event('info'), event('spawn'), event('remove', { ids: [7] }));
    expect([newPlayers, reader.players()]).toMatchObject([[alex], []]);
  });

  test.each([-1, 64])("include the own, by the login's name, with any cut and threshold %i", (compressionThreshold) => {
    const success = { bytes: [2, ...uuidBytes(9), 4, ...Buffer.from('Zoë'), ...noise(2000, 256, 1)] };
    const { bytes } = stream(
      [success, { bytes: [3] }, ...packets(event('login', { id: 42 }), event('info'), event('spawn'))],
      compressionThreshold,
    );
    const both = [{ entityId: 42, uuid: uuidText(9), name: 'Zoë' }, alex];
    for (const sizes of [[], [1]]) {
      const reader = tracker({ state: 'login', compressionThreshold });
      expect(cut(bytes, sizes).flatMap((piece) => reader.push(piece).newPlayers)).toMatchObject(both);
      expect(reader.players()).toEqual(both);
    }
  });

  test('of a replay are offered with its entities, and have times', async () => {
    const replay = readReplay(recording(packets(event('info'), event('spawn'), event('damage'))).bytes, {
      protocol,
      track: true,
    });
    const found = [];
    for await (const { newPlayers, hits } of replay) found.push(...newPlayers, ...hits.timeMs);
    expect(found).toMatchObject([{ ...alex, timeMs: 200 }, 250]);
    expect([replay.players(), [...replay.entities().entityId]]).toEqual([[alex], [7]]);
  });
});

const nested = (depth) => [...Array(depth).fill([9, 0, 0, 0, 1]).flat(), 0, 0, 0, 0, 0];
const withDisplayName = (displayName) => event('info', { flags: 32, displayName });

test.each([
  [
    'a name of 97 bytes',
    'invalid-field',
    event('info', {
      profiles: [
        [1, 'Alex'],
        [2, 'x'.repeat(97)],
      ],
    }),
  ],
  ['an unknown type of NBT', 'invalid-field', withDisplayName([13])],
  ['NBT that is 513 deep', 'invalid-field', withDisplayName([9, ...nested(513)])],
  ['a list of two billion nothings', 'packet-too-short', withDisplayName([9, 0, 127, 255, 255, 255])],
  ['an array of a negative length', 'packet-too-short', withDisplayName([12, 255, 255, 255, 255])],
])('Player Info with %s gives %s, and names nobody', (_, code, info) => {
  const reader = tracker();
  expect(thrownBy(() => reader.pushPacket(Buffer.from(packets(info)[0].bytes))).code).toBe(code);
  expect(push(reader, event('spawn')).newPlayers).toEqual([]);
  expect(push(reader, withDisplayName([9, ...nested(512)]), event('spawn')).newPlayers).toMatchObject([alex]);
});

test('a server cannot make a reader keep any number of names', () => {
  const count = 100_001;
  const entries = Buffer.alloc(18 * count);
  for (let i = 0; i < count; i++) entries.writeInt32BE(i, 18 * i);
  const packet = Buffer.concat([Buffer.of(idOf(protocol, 'info'), 1, ...varInt(count)), entries]);
  expect(thrownBy(() => tracker().push(frame(packet))).code).toBe('too-many-players');

  // Without frames the reader goes on, with the names that it had room for.
  const reader = tracker();
  expect(thrownBy(() => reader.pushPacket(packet)).code).toBe('too-many-players');
  const names = [count - 2, count - 1].map((i) => {
    const uuid = [...entries.subarray(18 * i, 18 * i + 16)];
    return reader.pushPacket(Uint8Array.from(spawnPacket(protocol, { ...PIG, uuid }).bytes)).newPlayers.length;
  });
  expect(names).toEqual([1, 0]);
});
