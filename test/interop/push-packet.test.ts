// The recipe of docs/packets.md, as it is printed, on real clients from the start of their connection.
import { once } from 'node:events';
import { MoveCause, PacketReader } from 'kinevox/packets';
import { expect, onTestFinished, test } from 'vitest';
import { readPage } from '../docs/pages.js';
import { event, packetsOf } from '../packets/movement.js';
import { tableRows } from '../packets/reference.js';
import { requirePeer } from './peer.js';

const minecraft = requirePeer('minecraft-protocol');
const host = '127.0.0.1';

function recipe() {
  const { code } = readPage('docs/packets.md').blocks.find((block) => block.code.includes('function trackClient'));
  const body = code.replace("import { PacketReader } from 'kinevox/packets';", '').replace('export ', '');
  return new Function('PacketReader', `${body}; return trackClient;`)(PacketReader);
}

test.each([
  ['minecraft-protocol', '1.21.1', (options) => minecraft.createClient(options)],
  ['minecraft-protocol', '26.1', (options) => minecraft.createClient(options)],
  ['mineflayer', '1.21.11', (options) => requirePeer('mineflayer').createBot(options)._client],
])('a client of %s is tracked in %s', async (_, version, connect) => {
  const server = minecraft.createServer({ host, port: 0, version, 'online-mode': false, keepAlive: false });
  // The brand has the id that Spawn Entity has in play.
  server.on('connection', (player) =>
    player.on('state', (state) => {
      if (state === 'configuration')
        player.write('custom_payload', { channel: 'minecraft:brand', data: Buffer.from('\x04test') });
    }),
  );
  await once(server, 'listening');
  const client = connect({
    host,
    port: server.socketServer.address().port,
    version,
    username: 'Alex',
    auth: 'offline',
  });
  onTestFinished(() => {
    client.end();
    server.close();
  });
  const [moves, channels] = [[], []];
  client.on('custom_payload', ({ channel }) => channels.push(channel));
  const tracked = new Promise((resolve, reject) => {
    client.on('error', reject);
    recipe()(client, (batch, reader) => {
      moves.push(...tableRows(batch.moves));
      if (batch.hits.count > 0) resolve(reader);
    });
  });

  const [player] = await once(server, 'playerJoin');
  const data = requirePeer('minecraft-data')(version);
  player.write('login', { ...data.loginPacket, entityId: 42 });
  const events = [event('spawn', { flags: data.entitiesByName.pig.id }), event('move'), event('damage')];
  for (const e of events) player.writeRaw(Buffer.from(packetsOf(data.version.version, e)[0].bytes));
  const reader = await tracked;
  expect(channels).toContain('minecraft:brand');
  expect(moves).toMatchObject([{ cause: MoveCause.spawn }, { entityId: 7, position: [2.5, 64, -2.5 - 1 / 4096] }]);
  expect(reader.players()).toEqual([{ entityId: 42, uuid: player.uuid, name: 'Alex' }]);
});
