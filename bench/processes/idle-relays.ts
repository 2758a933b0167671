// Prints the memory that 1,000 idle proxied players take. It needs `npm ci --prefix bench`, and 2,100 open files.
import { fork } from 'node:child_process';
import { createCipheriv } from 'node:crypto';
import { once } from 'node:events';
import { connect, createServer, type Socket } from 'node:net';
import { setTimeout } from 'node:timers/promises';
import { writeVelocityPackets } from 'kinevox/packets';
import { table } from '../../bindings/cli/io/text.js';
import { RELEASE } from '../inputs/minecraft.js';
import { THRESHOLD } from '../inputs/traffic.js';
import { HOST, minecraft, type PeerClient, portOf } from './peers.js';
import { PROXIES } from './subjects.js';

const PLAYERS = 1000;
/** These come first and are not counted, so that code and tables which all share are not either. */
const FIRST_PLAYERS = 20;
const SECRET = Buffer.alloc(16, 7);
const SUBJECTS = { relay: 'kinevox', raw: 'minecraft-protocol, forwarding raw packets' };

/** Does to a client what a login does, without the key exchange and the registries, which are garbage afterwards. */
async function logIn(client: PeerClient, port: number): Promise<void> {
  client.setSocket(connect(port, HOST));
  await once(client, 'connect');
  client.setEncryption(SECRET);
  client.compressionThreshold = THRESHOLD;
  client.state = 'play';
}

async function addPlayers(
  name: keyof typeof SUBJECTS,
  count: number,
  playerPort: number,
  serverPort: number,
): Promise<void> {
  for (let i = 0; i < count; i++) {
    const [player, server] = [true, false].map((isServer) => new minecraft.Client(isServer, RELEASE));
    await logIn(player, playerPort);
    PROXIES[name](player, server, () => {});
    await logIn(server, serverPort);
    while (player.socket.bytesWritten === 0) await setTimeout(1);
  }
}

async function usage(): Promise<number[]> {
  // Buffers are freed after the collection that finds them.
  for (let i = 0; i < 3; i++) await setTimeout(50, globalThis.gc?.());
  const { heapUsed, external, rss } = process.memoryUsage();
  return [heapUsed, external, rss];
}

async function measureChild(name: keyof typeof SUBJECTS, playerPort: number, serverPort: number): Promise<void> {
  await addPlayers(name, FIRST_PLAYERS, playerPort, serverPort);
  const before = await usage();
  await addPlayers(name, PLAYERS, playerPort, serverPort);
  process.send?.(
    (await usage()).map((bytes, i) => bytes - before[i]),
    () => process.exit(),
  );
}

/** This process holds the far ends. Each server sends a few packets, so that buffers which stay are counted. */
async function measureAll(): Promise<void> {
  const options = { protocol: RELEASE, compressionThreshold: THRESHOLD };
  const packets = writeVelocityPackets(new Int32Array(50), new Float64Array(150).fill(0.5), options);
  const greeting = createCipheriv('aes-128-cfb8', SECRET, SECRET).update(packets);
  const accept = (socket: Socket) => socket.on('error', () => {}).resume();
  const listeners = [createServer(accept), createServer((socket) => accept(socket).write(greeting))];
  await Promise.all(listeners.map((listener) => once(listener.listen(0, HOST), 'listening')));
  const rows = [
    [`${PLAYERS} idle players, each with two encrypted connections`, 'JavaScript heap', 'Buffers', 'Resident'],
  ];
  for (const [name, label] of Object.entries(SUBJECTS)) {
    const values = [name, ...listeners.map((listener) => String(portOf(listener)))];
    const child = fork(new URL(import.meta.url), values, { execArgv: [...process.execArgv, '--expose-gc'] });
    const [growth]: number[][] = await once(child, 'message');
    rows.push([label, ...growth.map((bytes) => `${(bytes / 1e6).toFixed(1)} MB`)]);
    await once(child, 'exit');
  }
  console.log(table(rows, ['left', 'right', 'right', 'right']));
  for (const listener of listeners) listener.close();
}

const [name, playerPort, serverPort] = process.argv.slice(2);
if (name === 'relay' || name === 'raw') await measureChild(name, Number(playerPort), Number(serverPort));
else await measureAll();
