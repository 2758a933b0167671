// Plays the server and the player for a proxy or a bot that runs in a process of its own. Both connections are on
// 127.0.0.1, compressed and encrypted.
import { type ChildProcess, fork } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { accelerate } from 'kinevox/minecraft-protocol';
import type { Contender } from '../harness/case.js';
import type { Requests } from './child.js';
import { listen } from './listen.js';
import { CLIENT_OPTIONS, minecraft, minecraftData, type PeerClient, portOf, SELF_ID } from './peers.js';
import type { BotName, ProxyName } from './subjects.js';

export { playStream } from './streams.js';

export type Runner = Required<Pick<Contender, 'run' | 'output'>> & { dispose(): void };

/** By program. A timed case has its own; the cases of a check share them, to start fewer. */
const children = new Map<string, ChildProcess>();

function childFor(program: string): ChildProcess {
  const known = children.get(program);
  if (known !== undefined) return known;
  const child = fork(new URL('child.ts', import.meta.url), { serialization: 'advanced' });
  children.set(program, child);
  return child.on('exit', (status) => {
    throw new Error(`The process of ${program} ended with status ${status}`);
  });
}

async function ask<Name extends keyof Requests>(
  program: string,
  name: Name,
  ...values: Parameters<Requests[Name]>
): Promise<Awaited<ReturnType<Requests[Name]>>> {
  const child = childFor(program);
  child.send([name, ...values]);
  const [{ answer }] = await once(child, 'message');
  return answer;
}

interface Ends {
  atServer: PeerClient;
  /** Resolves once the stream's last packet has come through, to what the player has seen of it. */
  arrival(): Promise<number[]>;
}

async function serve(
  program: string,
  version: string,
  connect: (port: number) => Promise<Ends['arrival'] | undefined>,
): Promise<Ends> {
  const server = await listen(version);
  const joined = once(server, 'playerJoin');
  const arrival = await connect(portOf(server.socketServer));
  const [atServer]: PeerClient[] = await joined;
  server.socketServer.close();
  await ask(program, 'joined');
  const ends = { atServer, arrival: arrival ?? (() => once(atServer, 'pong').then(() => [])) };
  atServer.write('login', { ...minecraftData(version).loginPacket, entityId: SELF_ID });
  atServer.write('position', { teleportId: 1, x: 8, y: 100, z: 8, dx: 0, dy: 0, dz: 0, yaw: 0, pitch: 0, flags: {} });
  atServer.write('update_health', { health: 20, food: 20, foodSaturation: 5 });
  atServer.write('ping', { id: 0 });
  await ends.arrival();
  return ends;
}

/** Its `run` resolves to the CPU time that the program's process took. It connects at the first run. */
function runnerOf(program: string, stream: Buffer, connect: () => Promise<Ends>): Runner {
  let ends: Ends | undefined;
  let output: number[] = [];
  return {
    async run() {
      ends ??= await connect();
      const encrypted = ends.atServer.cipher.update(stream);
      const before = await ask(program, 'cpuMilliseconds');
      ends.atServer.socket.write(encrypted);
      const seen = await ends.arrival();
      const after = await ask(program, 'cpuMilliseconds');
      output = [...seen, ...(await ask(program, 'output'))];
      return after - before;
    },
    output: () => output,
    dispose: () => ends?.atServer.socket.end(),
  };
}

function joinAsPlayer(version: string, port: number): Ends['arrival'] {
  const player = minecraft.createClient({ ...CLIENT_OPTIONS, version, port });
  accelerate(player);
  let hash = createHash('md5');
  player.on('packet', (_params, _meta, _buffer, packet: Buffer) => hash.update(packet));
  return async () => {
    await once(player, 'ping');
    const digest = [...hash.digest()];
    hash = createHash('md5');
    return digest;
  };
}

export function proxyRunner(name: ProxyName, version: string, stream: Buffer): Runner {
  const connect = async (port: number) => joinAsPlayer(version, await ask(name, 'proxy', name, version, port));
  return runnerOf(name, stream, () => serve(name, version, connect));
}

export function botRunner(name: BotName, version: string, stream: Buffer): Runner {
  const connect = (port: number) => ask(name, 'bot', name, version, port).then(() => undefined);
  return runnerOf(name, stream, () => serve(name, version, connect));
}
