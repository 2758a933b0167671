// The process that is measured. It answers each request of its parent with one message.
import { once } from 'node:events';
import { listen } from './listen.js';
import { CLIENT_OPTIONS, createBot, minecraft, type PeerClient, portOf } from './peers.js';
import { BOTS, type BotName, knowledgeOf, PROXIES, type ProxyName } from './subjects.js';

let joined: Promise<unknown> | undefined;
let output = (): number[] => [];

/** A connection is reset when its case is over. */
function warn(error: NodeJS.ErrnoException): void {
  if (error.code !== 'ECONNRESET') console.error(error);
}

const requests = {
  /** Returns the port for the player. */
  async proxy(name: ProxyName, version: string, port: number): Promise<number> {
    const proxy = await listen(version);
    let messages = 0;
    output = () => [messages];
    joined = new Promise((resolve) =>
      proxy.on('playerJoin', (player: PeerClient) => {
        const server = minecraft.createClient({ ...CLIENT_OPTIONS, version, port }).on('error', warn);
        PROXIES[name](player, server, () => void messages++);
        resolve(once(server, 'playerJoin'));
        proxy.socketServer.close();
      }),
    );
    return portOf(proxy.socketServer);
  },
  bot(name: BotName, version: string, port: number): void {
    const bot = createBot({ ...CLIENT_OPTIONS, version, port, logErrors: false }).on('error', warn);
    BOTS[name](bot);
    joined = once(bot, 'inject_allowed');
    output = () => knowledgeOf(bot);
  },
  joined: async () => void (await joined),
  output: () => output(),
  /** Of all threads, in the program and in the system. */
  cpuMilliseconds(): number {
    const { user, system } = process.cpuUsage();
    return (user + system) / 1000;
  },
};

export type Requests = typeof requests;

process.on('message', async ([name, ...values]: [keyof Requests, ...unknown[]]) => {
  process.send?.({ answer: await Reflect.apply(requests[name], undefined, values) });
});
process.on('disconnect', () => process.exit());
