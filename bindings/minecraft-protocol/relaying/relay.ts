import { expectChoice, expectFunction, expectObject, mustBe } from '../../core/arguments.js';
import { type Client, expectClient } from '../client.js';
import { schemasOf } from '../schemas.js';
import type { ProtocolClient, Relay, RelayOptions } from '../types.js';
import { withKeepAlives } from './keep-alive.js';
import { expectPair, protocolOf } from './pair.js';
import { Route } from './route.js';
import { Session } from './session.js';

const OPTIONS = ['toPlayer', 'toServer', 'velocities', 'onClose'];

const relayed = /* @__PURE__ */ new WeakSet<Client>();

function expectRoles(player: Client, server: Client): void {
  if (!player.isServer) throw new TypeError("player must be a client from a server's event, got one from createClient");
  if (server.isServer) throw new TypeError("server must be a client from createClient, got one from a server's event");
  if (relayed.has(player) || relayed.has(server)) throw new TypeError('A client can be part of one relay only');
  if (player.state !== 'play')
    throw new RangeError(mustBe('player.state', '"play", as it is at playerJoin', player.state));
  if (server.state === 'play') expectPair(player, server);
  else protocolOf(player);
}

function routesOf(player: Client, server: Client, options: RelayOptions): [Route, Route] {
  expectObject('options', options);
  for (const key of Object.keys(options)) expectChoice('a key of options', key, OPTIONS);
  const { toPlayer = {}, toServer = {}, velocities, onClose } = options;
  for (const [name, hooks] of Object.entries({ toPlayer, toServer })) {
    expectObject(name, hooks);
    for (const [packet, hook] of Object.entries(hooks)) expectFunction(`${name}.${packet}`, hook);
  }
  if (velocities !== undefined) expectFunction('velocities', velocities);
  if (onClose !== undefined) expectFunction('onClose', onClose);
  const [play, configuration] = [schemasOf(player, 'play'), schemasOf(player, 'configuration')];
  const hooks = withKeepAlives(player, server, toPlayer, toServer);
  return [
    new Route('toPlayer', { play: play.outgoing, configuration: configuration.outgoing }, hooks[0]),
    new Route('toServer', { play: play.incoming, configuration: configuration.incoming }, hooks[1]),
  ];
}

/**
 * Forwards everything between a player and a server, and parses only the packets that have hooks. It takes over both
 * sockets as soon as `server` is in the play state, and from then on the two clients emit no packets. An error, from a
 * hook or from a bad frame, closes this relay and goes to `onClose`.
 *
 * @param player From the `playerJoin` event of a minecraft-protocol server. To decrypt it in bulk, give it to
 * `accelerate` in that server's `connection` event.
 * @param server From `createClient`. To decrypt it in bulk, pass it here or to `accelerate` before it has logged in.
 * @throws TypeError or RangeError, before anything is changed, at a wrong argument, an unknown packet name, a protocol
 * that kinevox does not know, or a minecraft-protocol that is not of a supported version.
 * @example
 * proxy.on('connection', accelerate);
 * proxy.on('playerJoin', (player) => {
 *   const server = minecraft.createClient({ host, port, version, username: player.username, auth: 'offline' });
 *   relay(player, server, { toServer: { chat_message: ({ message }) => console.log(message) } });
 * });
 */
export function relay(player: ProtocolClient, server: ProtocolClient, options: RelayOptions = {}): Relay {
  expectClient('player', player);
  expectClient('server', server);
  expectRoles(player, server);
  const session = new Session(player, server, routesOf(player, server, options), options);
  relayed.add(player).add(server);
  return {
    get selfId() {
      return session.toPlayer.selfId;
    },
    sendToPlayer: (name, params) => session.toPlayer.send(name, params),
    sendToServer: (name, params) => session.toServer.send(name, params),
    close: () => session.close(),
  };
}
