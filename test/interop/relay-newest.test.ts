// What does not depend on the release of minecraft-protocol, so only the newest runs it.
import { Decipheriv } from 'node:crypto';
import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { accelerate, relay } from 'kinevox/minecraft-protocol';
import { MoveCause } from 'kinevox/packets';
import { expect, onTestFinished, test, vi } from 'vitest';
import { frame } from '../packets/reference.js';
import { requirePeer } from './peer.js';
import {
  CLIENT_OPTIONS,
  chat,
  encode,
  joinProxy,
  listen,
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
import { chunkOf, dataOf, LIBRARIES, textOf } from './scripts.js';

const { minecraft } = LIBRARIES.at(-1);
const version = '1.21.11';
const running = async (options, settings) => {
  const joined = await joinProxy(minecraft, version, {
    playerLeg: { keepAlive: false },
    options,
    isEarly: true,
    ...settings,
  });
  joined.atServer.write('login', loginOf(version));
  await roundTrip(joined);
  return joined;
};

test.each(['1.21.1', '26.1'])('%s: a mineflayer bot logs in, plays, reconfigures and is kicked', async (release) => {
  const registryCodec = dataOf(release).loginPacket.dimensionCodec;
  let bot = null;
  const joined = await joinProxy(minecraft, release, {
    serverLeg: { isEncrypted: true },
    playerLeg: { isEncrypted: true, threshold: 128, registryCodec },
    isEarly: true,
    join(options) {
      bot = requirePeer('mineflayer').createBot({ ...options, physicsEnabled: false });
      accelerate(bot._client);
      return bot._client;
    },
    options: {
      velocities({ count, entityId, cause, vector }) {
        for (let i = 0; i < 3 * count; i++) {
          const row = Math.floor(i / 3);
          if (cause[row] === MoveCause.velocity && entityId[row] === joined.link.selfId) vector[i] *= 0.5;
        }
      },
      toServer: {
        chat_command({ command }) {
          if (command !== 'proxy') return { command: command.toUpperCase() };
          joined.link.sendToPlayer('system_chat', chat('Hello'));
          return null;
        },
      },
    },
  });
  const { atServer } = joined;
  const unit = dataOf(release).version.version >= 773 ? 1 : 8000;
  for (const x of [0, 1]) {
    atServer.write('login', loginOf(release));
    await once(bot, 'login');
    const velocities = [];
    bot._client.on('entity_velocity', ({ velocity }) => velocities.push(velocity.x / unit));
    for (const entityId of [SELF_ID, 5])
      atServer.write('entity_velocity', { entityId, velocity: { x: 2 * unit, y: 0, z: 0 } });
    atServer.write('update_light', chunkOf(release, x));
    bot.chat('/proxy');
    bot.chat('/seed');
    const [[message], { command }] = await Promise.all([once(bot, 'messagestr'), next(atServer, 'chat_command')]);
    await until(() => expect(bot.world.getColumn(x, -2)).toBeDefined());
    expect([message, command, velocities]).toEqual(['Hello', 'SEED', [1, 2]]);
    if (x === 0) await reconfigure(atServer);
  }
  const [kicked, ended] = [once(bot, 'kicked'), once(bot, 'end')];
  atServer.end('Bye');
  expect(JSON.stringify(await kicked)).toContain('Bye');
  await ended;
  expect(await joined.closed).toBeUndefined();
});

test.each([
  ['the server is passed before its login', { isEarly: true, upstreamOptions: { version: false } }, ['player']],
  ['both are accelerated, and passed after their logins', { prepare: accelerate }, []],
  ['both are only passed after their logins', {}, ['player', 'upstream']],
])("Node's decipher is left out wherever the secret was seen: %s", async (_, settings, serial) => {
  const leg = { isEncrypted: true, keepAlive: false };
  const joined = await joinProxy(minecraft, version, { serverLeg: leg, playerLeg: leg, ...settings });
  if (!settings.isEarly) joined.start();
  const update = vi.spyOn(Decipheriv.prototype, 'update');
  onTestFinished(() => update.mockRestore());
  await roundTrip(joined);
  expect(['player', 'upstream'].filter((end) => update.mock.contexts.includes(joined[end].decipher))).toEqual(serial);
});

test("what the player says during the server's login is kept, and passes its hook", async () => {
  let heard = null;
  const joined = await joinProxy(minecraft, version, {
    serverLeg: { isEncrypted: true },
    options: { toServer: { chat_command: ({ command }) => ({ command: `${command}!` }) } },
    isEarly: true,
    beforeLogin({ client, server }) {
      client.write('chat_command', { command: 'early' });
      heard = new Promise((resolve) => server.on('playerJoin', (end) => end.on('chat_command', resolve)));
    },
  });
  expect(await heard).toEqual({ command: 'early!' });
  joined.client.end();
  await next(joined.atServer, 'end');
  expect(await joined.closed).toBeUndefined();
});

test('a sent packet waits for the end of a bundle and of a long frame, even at closing', async () => {
  const joined = await running({
    toPlayer: { entity_status: () => joined.link.sendToPlayer('system_chat', chat('hook')) },
  });
  const { client, upstream, atServer, link } = joined;
  const packets = record(client);
  atServer.writeBundle([
    ['entity_status', { entityId: 1, entityStatus: 2 }],
    ['system_chat', chat('inside')],
  ]);
  await roundTrip(joined);
  const long = frame(encode(atServer, 'custom_payload', payload(20_000)), 256);
  writeWire(atServer, long.subarray(0, 5000));
  await next(upstream.socket, 'data');
  link.sendToPlayer('system_chat', chat('last'));
  link.close();
  writeWire(atServer, long.subarray(5000));
  await next(client, 'end');
  const bundle = ['bundle_delimiter', 'entity_status', 'inside', 'bundle_delimiter'];
  expect(namesOf(packets)).toEqual([...bundle, 'hook', 'ping', 'custom_payload', 'last']);
});

test('a hook can keep a packet and send it later, and velocities can send both ways', async () => {
  const kept = [];
  const joined = await running(
    {
      toPlayer: { custom_payload: (params) => kept.push(params) && null },
      velocities({ vector }) {
        joined.link.sendToServer('custom_payload', payload(100, 7));
        joined.link.sendToPlayer('system_chat', chat('hit'));
        vector[0] *= 2;
      },
    },
    { serverLeg: { isEncrypted: true }, playerLeg: { threshold: 16, isEncrypted: true, keepAlive: false } },
  );
  const { client, atServer, link } = joined;
  const [packets, answers] = [record(client), record(atServer)];
  const payloads = [payload(50, 1), payload(5000, 2), payload(50, 3)];
  for (const params of payloads) atServer.write('custom_payload', params);
  atServer.write('entity_velocity', { entityId: 1, velocity: { x: 1, y: 0, z: 0 } });
  await roundTrip(joined);
  for (const params of kept) link.sendToPlayer('custom_payload', params);
  await roundTrip(joined);
  const paramsOf = (list, wanted) => list.filter(([name]) => name === wanted).map(([, params]) => params);
  expect(paramsOf(packets, 'custom_payload')).toEqual(payloads);
  expect(paramsOf(answers, 'custom_payload')).toEqual([payload(100, 7)]);
  expect(paramsOf(packets, 'entity_velocity')[0].velocity.x).toBe(2);
  expect(namesOf(packets)).toContain('hit');
});

test('a wrong packet is refused at the call, and the relay goes on', async () => {
  const joined = await running();
  const { link } = joined;
  expect(() => link.sendToPlayer('system_chta', {})).toThrow(/name must be .* got "system_chta"/);
  expect(() => link.sendToServer('chat_command', {})).toThrow('The fields do not fit the packet chat_command');
  expect(() => link.sendToPlayer('start_configuration', {})).toThrow('ends a state');
  link.sendToServer('chat_command', { command: 'x'.repeat(300) });
  expect((await next(joined.atServer, 'chat_command')).command).toHaveLength(300);
});

const fail = () => {
  throw new Error('Oops');
};
test.each([
  ['a hook that throws', { toPlayer: { entity_velocity: fail } }, 'Oops'],
  ['an async hook', { toPlayer: { entity_velocity: async () => fail() } }, 'must not be async'],
  [
    'a hook that returns a number',
    { toPlayer: { entity_velocity: () => 1 } },
    'the result of toPlayer.entity_velocity',
  ],
  ['a hook that returns wrong fields', { toPlayer: { entity_velocity: () => ({}) } }, 'do not fit'],
  ['a velocities that throws', { velocities: fail }, 'Oops'],
])('%s closes its relay, which can still say why', async (_, options, message) => {
  const errors = [];
  const onClose = (error) => {
    errors.push(error.message);
    joined.player.end('Sorry');
  };
  const joined = await running({ ...options, onClose });
  const packets = record(joined.client);
  const ends = [next(joined.client, 'end'), next(joined.atServer, 'end')];
  joined.atServer.write('system_chat', chat('before'));
  joined.atServer.write('entity_velocity', { entityId: 1, velocity: { x: 1, y: 0, z: 0 } });
  await Promise.all(ends);
  expect([errors, namesOf(packets)]).toEqual([[expect.stringContaining(message)], ['before', 'kick_disconnect']]);
});

test.each([
  ['frame-too-long', 'client', [255, 255, 255, 1]],
  ['empty-frame', 'atServer', [0]],
  ['invalid-packet', 'client', [3, 0, 6, 99]],
  ['truncated', 'atServer', [9, 0, 1]],
])('%s from the %s closes that relay and no other', async (code, end, bytes) => {
  const [joined, other] = [await running({ toServer: { chat_command() {} } }), await running()];
  const ends = [next(joined.client, 'end'), next(joined.atServer, 'end')];
  joined[end].socket.end(Buffer.from(bytes));
  expect((await joined.closed).code).toBe(code);
  await Promise.all([...ends, roundTrip(other)]);
});

test('without onClose, an error is a warning', async () => {
  const joined = await running({ onClose: undefined });
  const warn = vi.spyOn(process, 'emitWarning').mockImplementation(() => {});
  joined.atServer.socket.resetAndDestroy();
  await next(joined.client, 'end');
  expect(warn.mock.calls).toEqual([[expect.stringContaining('ECONNRESET'), 'KinevoxWarning']]);
  warn.mockRestore();
});

test("a server that refuses the login closes the relay with the server's reason", async () => {
  const server = await listen(minecraft, version, { beforeLogin: (client) => client.end('Banned') });
  const proxy = await listen(minecraft, version);
  const client = minecraft.createClient({ ...CLIENT_OPTIONS, version, port: proxy.port });
  const [player] = await once(proxy, 'playerJoin');
  const ended = next(client, 'end');
  const upstream = minecraft.createClient({ ...CLIENT_OPTIONS, version, port: server.port });
  const error = await new Promise((onClose) => relay(player, upstream, { onClose }));
  expect([error.code, error.message]).toEqual(['login-failed', expect.stringContaining('Banned')]);
  await ended;
});

test('a player who does not read stops the server, not the memory of the proxy', async () => {
  const plain = { threshold: -1, keepAlive: false };
  const joined = await running({}, { serverLeg: plain, playerLeg: plain });
  const { client, player, upstream, atServer } = joined;
  client.socket.unpipe().pause();
  const bytes = frame(encode(atServer, 'custom_payload', { channel: 'a:b', data: Buffer.alloc(2 ** 20) }));
  for (let i = 0; i < 48; i++) atServer.socket.write(bytes);
  for (let read = -1; read !== upstream.socket.bytesRead || !upstream.socket.isPaused(); await setTimeout(50))
    read = upstream.socket.bytesRead;
  expect(atServer.socket.writableLength).toBeGreaterThan(0);
  expect(player.socket.writableLength + upstream.socket.readableLength).toBeLessThan(2 ** 19);
  const total = client.socket.bytesRead - client.socket.readableLength + 48 * bytes.length;
  client.socket.resume();
  await until(() => expect(client.socket.bytesRead).toBe(total));
});

test('small frames that inflate to much are held back too, and all arrive', async () => {
  const joined = await running(
    {},
    { serverLeg: { isEncrypted: true }, playerLeg: { threshold: -1, keepAlive: false } },
  );
  const { client, player, upstream, atServer } = joined;
  client.socket.unpipe().pause();
  const packet = encode(atServer, 'custom_payload', { channel: 'a:b', data: Buffer.alloc(2 ** 20) });
  writeWire(atServer, Buffer.concat(Array(48).fill(frame(packet, 256))));
  await next(upstream.socket, 'pause');
  await setTimeout(50);
  expect(player.socket.writableLength).toBeLessThan(8 * 2 ** 20);
  const total = client.socket.bytesRead - client.socket.readableLength + 48 * frame(packet).length;
  client.socket.resume();
  await until(() => expect(client.socket.bytesRead).toBe(total));
});

test('a player can be kicked during a reconfiguration', async () => {
  const joined = await running();
  const reason = next(joined.client, 'disconnect');
  reconfigure(joined.atServer, () => joined.player.end('Bye'));
  expect(JSON.stringify(await reason)).toContain('Bye');
  expect(await joined.closed).toBeUndefined();
});

test('sent packets that cannot leave close the relay at a limit', async () => {
  const joined = await running();
  await reconfigure(joined.atServer);
  // They wait for the login packet, which does not come.
  for (let i = 0; i < 600; i++)
    joined.link.sendToPlayer('system_chat', { content: textOf('x'.repeat(60_000)), isActionBar: false });
  expect((await joined.closed).code).toBe('too-large');
});
