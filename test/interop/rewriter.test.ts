import { createCipheriv, createDecipheriv } from 'node:crypto';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { setImmediate } from 'node:timers/promises';
import { MoveCause, PacketReader, PacketRewriter } from 'kinevox/packets';
import { expect, onTestFinished, test } from 'vitest';
import { encryptOffline } from '../../bench/processes/login.js';
import { varInt } from '../lpvec3/reference.js';
import { noise } from '../packets/arbitraries.js';
import { event, packetsOf } from '../packets/movement.js';
import { nextPackets } from './connection.js';
import { requirePeer } from './peer.js';

const minecraft = requirePeer('minecraft-protocol');
const HOST = '127.0.0.1';
const SELF_ID = 77;

async function joinThroughRelay(version, join) {
  const server = minecraft.createServer({ host: HOST, port: 0, version, 'online-mode': false, keepAlive: false });
  const ciphers = {};
  server.on('connection', (player) =>
    encryptOffline(player, (secret) => {
      ciphers.decrypt = createDecipheriv('aes-128-cfb8', secret, secret);
      ciphers.encrypt = createCipheriv('aes-128-cfb8', secret, secret);
    }),
  );
  await once(server, 'listening');
  const options = {
    protocol: version,
    state: 'login',
    decrypt: (bytes) => ciphers.decrypt.update(bytes),
    encrypt: (bytes) => ciphers.encrypt.update(bytes),
  };
  const rewriter = new PacketRewriter(options, ({ count, entityId, cause, vector }) => {
    for (let i = 0; i < 3 * count; i++) {
      const row = Math.floor(i / 3);
      if (entityId[row] === rewriter.selfId && cause[row] !== MoveCause.teleport) vector[i] *= 0.5;
    }
  });
  const sockets = [];
  const relay = createServer((toClient) => {
    const toServer = connect(server.socketServer.address().port, HOST);
    sockets.push(toClient, toServer);
    toClient.pipe(toServer).on('data', (bytes) => toClient.write(rewriter.push(bytes)));
  });
  await once(relay.listen(0, HOST), 'listening');
  const client = join({ host: HOST, port: relay.address().port, version, username: 'tester', auth: 'offline' });
  onTestFinished(() => {
    client.end();
    for (const socket of sockets) socket.destroy();
    relay.close();
    server.close();
  });
  const [player] = await once(server, 'playerJoin');
  player.write('login', { ...requirePeer('minecraft-data')(version).loginPacket, entityId: SELF_ID });
  return { client, player, rewriter, ciphers };
}

test.each(['1.21.8', '1.21.11'])(
  '%s: a client behind an encrypted, compressed relay gets the scaled knockback',
  async (version) => {
    const { client, player, rewriter, ciphers } = await joinThroughRelay(version, minecraft.createClient);
    const tracker = new PacketReader({ protocol: version, track: true });
    client.on('raw', (packet, { state }) => state === 'play' && tracker.pushPacket(packet));
    const received = nextPackets(client, ['entity_velocity', 'custom_payload'], 3);
    const inUnits = (blocks) => (version === '1.21.8' ? 8000 * blocks : blocks);
    const velocity = (blocks) => ({ x: inUnits(blocks), y: 0, z: inUnits(-blocks) });
    const payload = { channel: 'test:noise', data: Buffer.from(noise(100_000, 200, 1)) };
    // A sound by name takes the explosion over the threshold. The peer's writer leaves a byte of that unset.
    const soundName = `test:${'boom'.repeat(100)}`;
    const tail = [
      22,
      0,
      ...varInt(soundName.length),
      ...Buffer.from(soundName),
      0,
      ...(version === '1.21.8' ? [] : [0]),
    ];
    const [blast] = packetsOf(rewriter.protocol, event('explosion', { vector: [0.5, 0.25, -0.75], tail }));
    player.write('entity_velocity', { entityId: SELF_ID, velocity: velocity(4) });
    player.write('custom_payload', payload);
    player.write('entity_velocity', { entityId: 5, velocity: velocity(4) });
    const [own, large, other] = (await received).map(({ params }) => params);
    // Only now, since a raw packet would overtake those in the peer's pipeline.
    player.writeRaw(Buffer.from(blast.bytes));
    const [explosion] = await once(client, 'explosion');
    await setImmediate();
    expect([own.velocity, other.velocity]).toEqual([velocity(2), velocity(4)]);
    expect(large.data.equals(payload.data)).toBe(true);
    expect(explosion).toMatchObject({
      playerKnockback: { x: 0.25, y: 0.125, z: -0.375 },
      sound: { data: { soundName } },
    });
    expect([rewriter.compressionThreshold, 'encrypt' in ciphers]).toEqual([256, true]);
    const { entityId, velocity: tracked } = tracker.entities();
    expect([...entityId, ...tracked]).toEqual([SELF_ID, 2.25, 0.125, -2.375]);
  },
);

test("the manual's recipe gives mineflayer velocities in blocks per tick", async () => {
  let bot = null;
  const { client, player } = await joinThroughRelay('1.21.11', (options) => {
    bot = requirePeer('mineflayer').createBot({ ...options, physicsEnabled: false });
    return bot._client;
  });
  const velocityAfter = async () => {
    const arrived = nextPackets(client, ['entity_velocity'], 1);
    player.write('entity_velocity', { entityId: 5, velocity: { x: 2, y: 0, z: 0 } });
    await arrived;
    return bot.entities[5].velocity.x;
  };
  expect(await velocityAfter()).toBe(2 / 8000);
  for (const name of ['entity_velocity', 'spawn_entity']) {
    bot._client.on(name, ({ entityId, velocity: { x, y, z } }) => bot.entities[entityId]?.velocity.set(x, y, z));
  }
  expect(await velocityAfter()).toBe(2);
});
