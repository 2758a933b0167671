// What a proxy and a bot gain as whole processes, with sockets, ciphers, compression and garbage collection.
import type { Case, Contender, Environment, Workload } from '../harness/case.js';
import { loadTraffic } from '../inputs/traffic.js';
import type * as Driver from '../processes/driver.js';

const STREAMS = [
  { name: 'travelling', packets: 50_000, chunks: 900, scene: 'a player who travels' },
  { name: 'arena', packets: 150_000, chunks: 45, scene: 'a crowded arena' },
];
const RELEASES = { 770: '1.21.5', 774: '1.21.11' };
const CHECKED_PACKETS = 2000;

type Entrant = Pick<Contender, 'role' | 'name'> & Driver.Runner;

interface Program {
  name: string;
  work: string;
  caveat: string;
  target: number;
  entrants(driver: typeof Driver, release: string, stream: Buffer): Entrant[];
}

const PROGRAMS: Program[] = [
  {
    name: 'relay',
    work: "a proxy with a hook on the chat, which doubles the player's knockback",
    caveat:
      'The peer forwards raw packets, and so inflates, parses and deflates each. By default it also writes each to the socket by itself; with gathered writes, its streams are piped anew to write once for each read',
    target: 10,
    entrants: ({ proxyRunner }, release, stream) => [
      { role: 'kinevox', ...proxyRunner('relay', release, stream) },
      { role: 'peer', name: 'minecraft-protocol', ...proxyRunner('raw', release, stream) },
      { role: 'peer', name: 'minecraft-protocol with gathered writes', ...proxyRunner('gathered', release, stream) },
      { role: 'copy', name: 'the ciphers alone, decrypting in bulk', ...proxyRunner('bulkCiphers', release, stream) },
      { role: 'copy', name: "Node's ciphers alone", ...proxyRunner('ciphers', release, stream) },
    ],
  },
  {
    name: 'bot',
    work: 'a mineflayer bot with its default plugins',
    caveat: 'The peer is the same bot without accelerate',
    target: 1.7,
    entrants: ({ botRunner }, release, stream) => [
      { role: 'kinevox', ...botRunner('accelerated', release, stream) },
      { role: 'peer', name: 'mineflayer', ...botRunner('plain', release, stream) },
    ],
  },
];

/** The driver is for Node only, so it is loaded as a peer is. */
async function loadDriver(environment: Environment): Promise<typeof Driver | undefined> {
  return (await environment.peer('minecraft-protocol')) ? environment.peer('../processes/driver.js') : undefined;
}

function caseOf(
  program: Program,
  { name, packets, chunks, scene }: (typeof STREAMS)[number],
  protocol: string,
  release: string,
): Case {
  return {
    name: `minecraft-protocol/${program.name}-${name}-${protocol}`,
    description: `The CPU time of the whole process of ${program.work}, over compressed and encrypted connections on 127.0.0.1. The stream is that of ${scene}, made from a real recording: ${chunks} chunks in ${packets.toLocaleString('en')} packets, about 200 entities.`,
    caveat: `Protocol ${protocol}. ${program.caveat}. The stream arrives as fast as it is read; at a server's pace, more system calls add to both sides.`,
    unit: 'packet',
    size: packets,
    checkSize: CHECKED_PACKETS,
    targets: { peer: program.target },
    async prepare(size, environment): Promise<Workload | undefined> {
      const traffic = await loadTraffic(environment);
      const driver = traffic.isReal ? await loadDriver(environment) : undefined;
      if (driver === undefined) return undefined;
      const stream = driver.playStream(traffic.packets, release, size, Math.ceil((chunks * size) / packets));
      const contenders = program.entrants(driver, release, stream);
      const dispose = () => {
        for (const contender of contenders) contender.dispose();
      };
      return {
        items: size,
        batches: 1,
        contenders,
        isSelfTimed: true,
        note: `${stream.length} bytes on the wire.`,
        dispose,
      };
    },
  };
}

export const cases: Case[] = PROGRAMS.flatMap((program) =>
  STREAMS.flatMap((stream) => Object.entries(RELEASES).map((entry) => caseOf(program, stream, ...entry))),
);
