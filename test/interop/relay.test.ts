import { accelerate, relay } from 'kinevox/minecraft-protocol';
import { describe, expect, test } from 'vitest';
import { strictPackets } from '../minecraft-protocol/reference.js';
import { frame } from '../packets/reference.js';
import {
  chat,
  encode,
  joinProxy,
  loginOf,
  namesOf,
  next,
  payload,
  reconfigure,
  record,
  roundTrip,
  SELF_ID,
  until,
  writeWire,
} from './proxy.js';
import { chunkOf, LIBRARIES } from './scripts.js';

const STONE = {
  itemCount: 1,
  itemId: 1,
  addedComponentCount: 0,
  removedComponentCount: 0,
  components: [],
  removeComponents: [],
};
const EQUIPMENT = { entityId: 5, equipments: [0, 1, 5].map((slot) => ({ slot, item: STONE })) };

/** Keeps what a client receives, after decryption. */
function tap({ socket, decipher }) {
  const pieces = [];
  (decipher ?? socket).on('data', (bytes) => pieces.push(Buffer.from(bytes)));
  return () => Buffer.concat(pieces);
}

describe.each(LIBRARIES)('minecraft-protocol $release', ({ minecraft, isNewest }) => {
  const version = isNewest ? '1.21.11' : '1.21.4';

  test.each([
    [256, true, 256, true, true],
    [256, true, -1, false, false],
    [-1, false, 64, true, true],
    [16, false, 1000, false, false],
    [1000, true, 0, true, false],
  ])(
    'packets cross unchanged from a threshold of %i (encrypted: %s) to %i (%s)',
    async (from, isEncrypted, to, isOtherToo, isEarly) => {
      const seen = [];
      const look = ({ data, equipments }) => void seen.push((data ?? equipments).length);
      const joined = await joinProxy(minecraft, version, {
        serverLeg: { threshold: from, isEncrypted },
        playerLeg: { threshold: to, isEncrypted: isOtherToo, keepAlive: false },
        options: { toPlayer: { entity_equipment: look }, toServer: { custom_payload: look } },
        isEarly,
      });
      const { client, atServer } = joined;
      if (!isEarly) joined.start();
      await roundTrip(joined);
      const [atPlayerEnd, atServerEnd] = [tap(client), tap(atServer)];
      const lengths = [0, 4, 5, 52, 53, 244, 245, 988, 989, 30_000];
      const up = lengths.map((length) => encode(client, 'custom_payload', payload(length)));
      const down = [...lengths, 200_000].map((length) => encode(atServer, 'custom_payload', payload(length, 2)));
      down.push(encode(atServer, 'entity_equipment', EQUIPMENT));
      for (const packet of up) client.writeRaw(Buffer.from(packet));
      for (const packet of down) atServer.writeRaw(Buffer.from(packet));
      await roundTrip(joined);
      const hex = (packets) => packets.map((packet) => packet.toString('hex'));
      expect(hex(strictPackets(atPlayerEnd(), to).slice(0, -1))).toEqual(hex(down));
      expect(hex(strictPackets(atServerEnd(), from).slice(0, -1))).toEqual(hex(up));
      expect(seen.sort((a, b) => a - b)).toEqual([0, 3, ...lengths.slice(1)]);
    },
  );

  test.each([
    ['plain', () => {}],
    ['accelerated', accelerate],
  ])(
    'what %s clients had buffered is forwarded: an open bundle, later frames, and half a frame',
    async (_, prepare) => {
      const leg = { isEncrypted: true, keepAlive: false };
      const joined = await joinProxy(minecraft, version, { serverLeg: leg, playerLeg: leg, prepare });
      const { client, player, upstream, atServer } = joined;
      const packets = record(client);
      const frames = (...list) =>
        Buffer.concat(list.map(([name, params = {}]) => frame(encode(atServer, name, params), 256)));

      writeWire(atServer, frames(['system_chat', chat('old')], ['bundle_delimiter'], ['entity_equipment', EQUIPMENT]));
      await until(() => expect(upstream._mcBundle).toHaveLength(2));
      const rest = frames(['bundle_delimiter'], ['custom_payload', payload(5000)], ['system_chat', chat('cut')]);
      writeWire(atServer, rest.subarray(0, 1));
      await until(() => expect(upstream.splitter.buffer).toHaveLength(1));
      // More than the streams hold without back-pressure, so that some of it is still inside them.
      for (let i = 0; i < 3; i++) player.write('custom_payload', payload(100_000));
      joined.start().sendToPlayer('system_chat', chat('sent'));
      writeWire(atServer, rest.subarray(1));
      await roundTrip(joined);
      const bundle = ['bundle_delimiter', 'entity_equipment', 'bundle_delimiter'];
      expect(namesOf(packets)).toEqual([
        ...Array(3).fill('custom_payload'),
        'sent',
        ...bundle,
        'custom_payload',
        'cut',
        'ping',
      ]);
      expect(packets[5][1].equipments.map(({ slot }) => slot)).toEqual([0, 1, 5]);
    },
  );

  test.each([
    ['plain', () => {}],
    ['accelerated', accelerate],
  ])('it can start inside a listener of the %s client, in the middle of a segment', async (_, prepare) => {
    const joined = await joinProxy(minecraft, version, {
      serverLeg: { isEncrypted: true },
      playerLeg: { keepAlive: false },
      prepare,
    });
    const { client, upstream, atServer } = joined;
    const packets = record(client);
    upstream.once('system_chat', () =>
      joined.start({ toPlayer: { system_chat: ({ content }) => chat(`${content.value}!`) } }),
    );
    const list = [
      ['system_chat', chat('a')],
      ['map_chunk', chunkOf(version, 0)],
      ['entity_head_rotation', { entityId: 1, headYaw: 2 }],
      ['entity_equipment', EQUIPMENT],
      ['system_chat', chat('b')],
      ['system_chat', chat('c')],
    ];
    const bytes = Buffer.concat(list.map((packet) => frame(encode(atServer, ...packet), 256)));
    writeWire(atServer, bytes.subarray(0, -3));
    await next(client, 'system_chat');
    writeWire(atServer, bytes.subarray(-3));
    await roundTrip(joined);
    expect(namesOf(packets)).toEqual(['map_chunk', 'entity_head_rotation', 'entity_equipment', 'b!', 'c!', 'ping']);
    expect(packets[2][1].equipments).toHaveLength(3);
  });

  test("started at the server's playerJoin, it sends nothing before the player has a world", async () => {
    const leg = { isEncrypted: true, keepAlive: false };
    const joined = await joinProxy(minecraft, version, {
      serverLeg: leg,
      playerLeg: leg,
      beforeLogin({ upstream, start }) {
        upstream.on('playerJoin', () => start().sendToPlayer('system_chat', chat('Welcome')));
      },
    });
    const packets = record(joined.client);
    joined.atServer.write('login', loginOf(version));
    await roundTrip(joined);
    expect([namesOf(packets), joined.link.selfId]).toEqual([['login', 'Welcome', 'ping'], SELF_ID]);
  });

  test('hooks and sent packets follow a reconfiguration', async () => {
    const brands = [];
    const joined = await joinProxy(minecraft, version, {
      playerLeg: { threshold: 64, keepAlive: false },
      isEarly: true,
      options: {
        toPlayer: {
          start_configuration: () => joined.link.sendToPlayer('system_chat', chat('back')),
          feature_flags: ({ features }) => ({ features: [...features, 'test:added'] }),
          custom_payload: ({ data }) => void brands.push(data.length),
        },
      },
    });
    const { client, atServer, link } = joined;
    const packets = record(client);
    atServer.write('login', loginOf(version));
    atServer.write('custom_payload', payload(1));
    await reconfigure(atServer, async () => {
      link.sendToPlayer('custom_payload', payload(9));
      atServer.write('custom_payload', payload(2));
      atServer.write('feature_flags', { features: ['test:old'] });
      await roundTrip(joined);
    });
    atServer.write('login', { ...loginOf(version), entityId: 9 });
    await roundTrip(joined);
    const configuration = ['custom_payload', 'custom_payload', 'feature_flags', 'ping', 'finish_configuration'];
    expect(namesOf(packets)).toEqual([
      'login',
      'custom_payload',
      'start_configuration',
      ...configuration,
      'login',
      'back',
      'ping',
    ]);
    expect([brands, packets[5][1].features, link.selfId]).toEqual([[1, 2], ['test:old', 'test:added'], 9]);
  });

  test("the clients' own keep-alive timers neither end the relay nor confuse the server", async () => {
    const joined = await joinProxy(minecraft, version, {
      playerLeg: { checkTimeoutInterval: 10 },
      isEarly: true,
    });
    const { client, player, upstream, atServer } = joined;
    const [answers, asked, shown] = [[], [], []];
    atServer.on('keep_alive', ({ keepAliveId }) => answers.push(String(keepAliveId)));
    client.on('keep_alive', ({ keepAliveId }) => asked.push(String(keepAliveId)));
    // These events are what restarts the timers.
    for (const end of [player, upstream]) end.on('keep_alive', () => shown.push(end));
    for (const keepAliveId of [-5n, 2n ** 40n + 2n ** 31n]) atServer.write('keep_alive', { keepAliveId });
    await until(() => expect(asked.length).toBeGreaterThan(5));
    await roundTrip(joined);
    expect(answers).toEqual(['-5', String(2 ** 40 + 2 ** 31)]);
    expect(shown.filter((end) => end === upstream)).toHaveLength(2);
    expect(shown.filter((end) => end === player).length).toBeGreaterThan(5);
  });

  test("a kick reaches the player, and closing the proxy's server kicks too", async () => {
    for (const kick of [({ atServer }) => atServer.end('Bye'), ({ proxy }) => proxy.close()]) {
      const joined = await joinProxy(minecraft, version, { serverLeg: { isEncrypted: true }, isEarly: true });
      const packets = record(joined.client);
      await roundTrip(joined);
      const ends = ['client', 'player', 'upstream', 'atServer'].map((end) => next(joined[end], 'end'));
      kick(joined);
      await Promise.all(ends);
      expect([namesOf(packets).at(-1), await joined.closed]).toEqual(['kick_disconnect', undefined]);
    }
  });

  test('it checks both clients before it changes anything', async () => {
    const joined = await joinProxy(minecraft, version);
    const { player, upstream } = joined;
    const { framer } = upstream;
    upstream.framer = undefined;
    expect(joined.start).toThrow(
      'server must be a client of minecraft-protocol 1.54 to 1.68, got an object without framer',
    );
    upstream.framer = framer;
    expect(() => relay(upstream, player)).toThrow("player must be a client from a server's event");
    expect(() => joined.start({ toClient: {} })).toThrow('a key of options must be one of');
    expect(() => joined.start({ toServer: { system_chat() {} } })).toThrow(/a key of toServer .* got "system_chat"/);
    expect(() => joined.start({ toPlayer: { constructor() {} } })).toThrow(RangeError);
    expect(() => joined.start({ toPlayer: { keep_alive: 1 } })).toThrow('toPlayer.keep_alive must be a function');
    upstream.cipher = {};
    expect(joined.start).toThrow('server must encrypt with the aes-128-cfb8 of node:crypto');
    upstream.cipher = null;
    upstream.version = '1.21.1';
    expect(joined.start).toThrow(`server must speak the player's version, "${version}", got "1.21.1"`);
    upstream.version = '1.20.4';
    expect(joined.start).toThrow('protocol must be one of 767');
    upstream.version = version;
    joined.atServer.write('system_chat', chat('still parsed'));
    await next(upstream, 'system_chat');
    joined.start();
    expect(joined.start).toThrow('one relay only');
    await roundTrip(joined);
  });
});
