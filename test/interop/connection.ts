import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { PacketReader } from 'kinevox/packets';
import { onTestFinished } from 'vitest';
import { useThreshold } from '../../bench/processes/login.js';
import { rowsOf } from '../packets/reference.js';
import { requirePeer } from './peer.js';

const minecraft = requirePeer('minecraft-protocol');
const HOST = '127.0.0.1';

/** A minecraft-protocol client, logged in to a server in offline mode, with our readers on the wire between them. */
export async function joinThroughTap(version, threshold) {
  const server = minecraft.createServer({ host: HOST, port: 0, version, 'online-mode': false, keepAlive: false });
  server.on('connection', (player) => useThreshold(player, threshold));
  await once(server, 'listening');

  const clientbound = new PacketReader({ protocol: version, state: 'login' });
  const serverbound = new PacketReader({ protocol: version, state: 'handshake', direction: 'serverbound' });
  const rows = { clientbound: [], serverbound: [] };
  const sockets = [];
  const tap = createServer((toClient) => {
    const toServer = connect(server.socketServer.address().port, HOST);
    sockets.push(toClient, toServer);
    toClient.on('data', (bytes) => rows.serverbound.push(...rowsOf(serverbound.push(bytes))));
    toServer.on('data', (bytes) => {
      rows.clientbound.push(...rowsOf(clientbound.push(bytes)));
      serverbound.compressionThreshold = clientbound.compressionThreshold;
    });
    toClient.pipe(toServer).pipe(toClient);
  });
  await once(tap.listen(0, HOST), 'listening');

  const { port } = tap.address();
  const client = minecraft.createClient({ host: HOST, port, version, username: 'tester', auth: 'offline' });
  onTestFinished(async () => {
    client.end();
    await Promise.all(sockets.map((socket) => socket.closed || once(socket, 'close')));
    tap.close();
    server.close();
  });
  const [player] = await once(server, 'playerJoin');
  return { client, player, rows, clientbound, serverbound };
}

/** The next `count` packets with these names that one end parses. */
export function nextPackets(end, names, count) {
  const packets = [];
  return new Promise((resolve, reject) => {
    end.on('error', reject).on('packet', (params, { name }) => {
      if (names.includes(name) && packets.push({ name, params }) === count) resolve([...packets]);
    });
  });
}
