import type { Duplex } from 'node:stream';
import { inspect } from 'node:util';
import { describe } from '../../core/arguments.js';
import { KinevoxError } from '../../core/errors.js';
import type { Client } from '../client.js';
import { decryptInBulk } from '../decryption.js';
import type { PacketParams, RelayOptions } from '../types.js';
import { isOwnAnswer } from './keep-alive.js';
import { Lane } from './lane.js';
import { expectPair, isGone } from './pair.js';
import type { Route } from './route.js';
import { takeOver } from './takeover.js';

/** At closing, the time that a sent packet may wait for the end of the frame or the bundle before it. */
const FINISH_MS = 5000;
/** The time that a peer has to read its last packets and close. minecraft-protocol gives the same. */
const LINGER_MS = 30_000;

function warn(error: Error | undefined): void {
  if (error !== undefined) process.emitWarning(`A relay was closed by ${error.stack ?? error}`, 'KinevoxWarning');
}

function asError(thrown: unknown): Error {
  return thrown instanceof Error ? thrown : new Error(`A callback threw ${describe(thrown)}`, { cause: thrown });
}

function endSocket(socket: Duplex): void {
  if (socket.destroyed) return;
  const timer = setTimeout(() => socket.destroy(), LINGER_MS).unref();
  socket.once('close', () => clearTimeout(timer));
  socket.resume().end();
}

/** The life of a relay: it waits for the server's play state, takes the sockets over, runs, and closes. */
export class Session {
  readonly toPlayer: Lane;
  readonly toServer: Lane;
  readonly #player: Client;
  readonly #server: Client;
  readonly #onClose: NonNullable<RelayOptions['onClose']>;
  #phase: 'waiting' | 'taking' | 'running' | 'closed' = 'waiting';
  /** What came up while the sockets changed hands. It waits until the packets from before have been forwarded. */
  #deferred: (() => void) | undefined;
  /** The reason in the server's disconnect packet, if it sent one before the play state. */
  #refusal: unknown;

  constructor(player: Client, server: Client, routes: [Route, Route], { velocities, onClose = warn }: RelayOptions) {
    this.#player = player;
    this.#server = server;
    this.#onClose = onClose;
    const fail = (error: unknown) => this.close(asError(error));
    this.toPlayer = new Lane(routes[0], velocities, fail);
    this.toServer = new Lane(routes[1], undefined, fail);
    for (const client of [player, server]) {
      // First, since a server's own listener ends its client with the error as the message.
      client.prependListener('error', fail).on('end', () => this.#onEnd(client));
      if (isGone(client)) queueMicrotask(() => this.#onEnd(client));
    }
    if (server.state === 'play') this.#takeOver();
    else this.#awaitServer();
  }

  close(error?: Error): void {
    if (this.#phase === 'taking') this.#deferred ??= () => this.close(error);
    if (this.#phase === 'taking' || this.#phase === 'closed') return;
    const ownsSockets = this.#phase === 'running';
    this.#phase = 'closed';
    try {
      this.#onClose(error);
    } catch (thrown) {
      warn(asError(thrown));
    }
    if (ownsSockets) this.#closeSockets();
    else this.#closeClients();
  }

  #awaitServer(): void {
    const [player, server] = [this.#player, this.#server];
    const keep = (_params: unknown, _meta: unknown, _buffer: Buffer, packet: Buffer) => this.toServer.keepEarly(packet);
    const noteRefusal = ({ reason }: PacketParams) => (this.#refusal = reason);
    const onState = (state: string) => {
      if (state !== 'play') return;
      player.off('packet', keep);
      server.off('state', onState).off('disconnect', noteRefusal);
      this.#takeOver();
    };
    decryptInBulk(server);
    player.on('packet', keep);
    server.on('state', onState).on('disconnect', noteRefusal);
  }

  #onEnd(client: Client): void {
    if (this.#phase === 'taking') this.#deferred ??= () => this.#onEnd(client);
    else if (this.#phase === 'running') this.close((client.isServer ? this.toServer : this.toPlayer).endOfInput());
    else if (client.isServer || client.state === 'play') this.close();
    else {
      const reason =
        this.#refusal === undefined ? '' : `: ${inspect(this.#refusal, { depth: 8, breakLength: Infinity })}`;
      this.close(new KinevoxError('login-failed', `The server closed the connection before the play state${reason}`));
    }
  }

  async #takeOver(): Promise<void> {
    const [player, server] = [this.#player, this.#server];
    if (this.#phase !== 'waiting' || !player.socket || !server.socket || isGone(player) || isGone(server)) return;
    try {
      const protocol = expectPair(player, server);
      // Each state has a parser of its own, and `login` is the first packet of play.
      const awaitsLogin = !server.deserializer.readableDidRead;
      this.#phase = 'taking';
      this.#redirect(player, this.toPlayer);
      this.#redirect(server, this.toServer);
      const [ofPlayer, ofServer] = await Promise.all([
        takeOver(player, player.socket),
        takeOver(server, server.socket),
      ]);
      const knowsBundles = server._hasBundlePacket;
      const shared = { protocol, knowsBundles };
      this.toServer.start({ ...shared, source: ofPlayer, target: ofServer.connection, awaitsLogin: false });
      this.toPlayer.start({ ...shared, source: ofServer, target: ofPlayer.connection, awaitsLogin });
    } catch (error) {
      this.close(asError(error));
    }
    if (this.#phase === 'taking') this.#phase = 'running';
    this.#deferred?.();
  }

  /** minecraft-protocol itself goes on calling these, for its keep-alives and when a server closes. */
  #redirect(client: Client, lane: Lane): void {
    const { end } = client;
    const guarded = (send: () => void) => {
      try {
        send();
      } catch (error) {
        this.close(asError(error));
      }
    };
    client.write = (name, params) => guarded(() => isOwnAnswer(client, name) || lane.send(name, params ?? {}));
    client.writeRaw = (packet) => guarded(() => lane.sendBytes(Buffer.from(packet)));
    client.end = (...reasons) => {
      if (!client.ended) end.apply(client, reasons);
      this.close();
    };
  }

  #closeSockets(): void {
    const lanes = [this.toPlayer, this.toServer];
    let unfinished = lanes.length;
    const closeBoth = () => {
      clearTimeout(timer);
      for (const lane of lanes) lane.stop();
      for (const { socket } of [this.#player, this.#server]) if (socket) endSocket(socket);
    };
    const timer = setTimeout(closeBoth, FINISH_MS).unref();
    for (const lane of lanes) lane.finish(() => --unfinished === 0 && closeBoth());
  }

  #closeClients(): void {
    const server = this.#server;
    this.toPlayer.stop();
    this.toServer.stop();
    if (!isGone(this.#player)) this.#player.end('The connection to the server was closed');
    if (server.socket) server.socket.destroy();
    else server.once('connect', () => server.socket?.destroy());
  }
}
