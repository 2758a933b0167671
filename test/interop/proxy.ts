// A server, a proxy and a player on 127.0.0.1, all three from minecraft-protocol.
import { once } from 'node:events';
import { relay } from 'kinevox/minecraft-protocol';
import { onTestFinished, vi } from 'vitest';
import { encryptOffline, useThreshold } from '../../bench/processes/login.js';
import { noise } from '../packets/arbitraries.js';
import { dataOf, textOf } from './scripts.js';

export const HOST = '127.0.0.1';
export const SELF_ID = 77;
/** Validating takes most of the time of a login. */
const QUIET = { hideErrors: true, validateChannelProtocol: false };
export const CLIENT_OPTIONS = { host: HOST, username: 'tester', auth: 'offline', ...QUIET };

export const chat = (text) => ({ content: textOf(text), isActionBar: false });
export const loginOf = (version) => ({ ...dataOf(version).loginPacket, entityId: SELF_ID });

/** Unlike `once`, it does not reject at an `error` event. */
export const next = (emitter, name) => new Promise((resolve) => emitter.once(name, resolve));

export const payload = (length, seed = 1) => ({ channel: 'test:data', data: Buffer.from(noise(length, 40, seed)) });
export const namesOf = (packets) =>
  packets.map(([name, params]) => (name === 'system_chat' ? params.content.value : name));
export const encode = (end, name, params) => end.serializer.createPacketBuffer({ name, params });

/** For what no event announces. `waitFor` by itself gives up after a second, which a busy machine can take. */
export const until = (check) => vi.waitFor(check, 60_000);

/** Writes bytes to a client's socket as they are, but for the encryption. */
export const writeWire = ({ socket, cipher }, bytes) => socket.write(cipher?.update(bytes) ?? bytes);

/** A server that closes, with all its sockets, when the test ends. It sends no registries unless it is given some. */
export async function listen(minecraft, version, { threshold = 256, isEncrypted = false, ...options } = {}) {
  const defaults = { host: HOST, port: 0, version, 'online-mode': false, registryCodec: {}, ...QUIET };
  const server = minecraft.createServer({ ...defaults, ...options });
  const sockets = [];
  server.on('connection', (client) => {
    sockets.push(client.socket);
    useThreshold(client, threshold);
    if (isEncrypted) encryptOffline(client);
  });
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    server.socketServer.close();
  });
  await once(server, 'listening');
  return Object.assign(server, { port: server.socketServer.address().port });
}

/** `[name, params, bytes]` of each packet that a client emits from now on. */
export function record(client) {
  const packets = [];
  client.on('packet', (params, { name }, _, bytes) => packets.push([name, params, Buffer.from(bytes)]));
  return packets;
}

/**
 * Logs a player in through a proxy. `atServer` is the server's client for it; `player` and `upstream` are the proxy's.
 * `start()` starts the relay, unless `isEarly` has done so before the login to the server.
 */
export async function joinProxy(minecraft, version, settings = {}) {
  const { serverLeg, playerLeg, upstreamOptions, options, isEarly = false, prepare = () => {} } = settings;
  const server = await listen(minecraft, version, { keepAlive: false, ...serverLeg });
  const proxy = await listen(minecraft, version, playerLeg);
  proxy.on('connection', prepare);
  const { join = (all) => minecraft.createClient(all) } = settings;
  const client = join({ ...CLIENT_OPTIONS, version, port: proxy.port }).on('error', () => {});
  const [player] = await once(proxy, 'playerJoin');
  const upstream = minecraft.createClient({ ...CLIENT_OPTIONS, version, port: server.port, ...upstreamOptions });
  prepare(upstream);
  onTestFinished(() => {
    for (const { socket } of [client, upstream]) socket.destroy();
  });
  const joined = { client, player, upstream, proxy, server };
  joined.closed = new Promise((onClose) => {
    joined.start = (more = options) => {
      joined.link = relay(player, upstream, { onClose, ...more });
      return joined.link;
    };
  });
  if (isEarly) joined.start();
  await settings.beforeLogin?.(joined);
  [joined.atServer] = await once(server, 'playerJoin');
  return joined;
}

/** Resolves once all that the server has sent so far has reached the player, and all that it sent has come back. */
export async function roundTrip({ atServer, client }) {
  atServer.write('ping', { id: 1 });
  await next(client, 'ping');
  client.write('pong', { id: 1 });
  await next(atServer, 'pong');
}

/** Sends the packet that ends a state, and enters the next at the answer, before any later packet is parsed. */
function changeState(atServer, name, answer, state) {
  atServer.write(name, {});
  atServer.once(answer, () => (atServer.state = state));
  return next(atServer, answer);
}

/** Takes the player through the configuration state again, and does `meanwhile` in it. */
export async function reconfigure(atServer, meanwhile = () => {}) {
  await changeState(atServer, 'start_configuration', 'configuration_acknowledged', 'configuration');
  await meanwhile();
  await changeState(atServer, 'finish_configuration', 'finish_configuration', 'play');
}
