// What a relay asks of its two clients, beyond their members.
import { describe } from '../../core/arguments.js';
import { getProtocol } from '../../packets/index.js';
import type { Client } from '../client.js';

export function isGone(client: Client): boolean {
  return (client.socket !== undefined && client.ended) || client.serializer.writableEnded;
}

/**
 * The number of the client's protocol.
 * @throws RangeError if kinevox does not know it, with a list of the known ones.
 */
export function protocolOf(client: Client): number {
  return getProtocol(client.version).movement?.layout ?? Number.NaN;
}

function expectNativeCipher(name: string, { cipher }: Client): void {
  if (cipher !== null && typeof cipher.update !== 'function') {
    throw new TypeError(`${name} must encrypt with the aes-128-cfb8 of node:crypto, which this runtime lacks`);
  }
}

/** Checks two clients in the play state, and returns their protocol. */
export function expectPair(player: Client, server: Client): number {
  expectNativeCipher('player', player);
  expectNativeCipher('server', server);
  if (protocolOf(player) === protocolOf(server)) return protocolOf(player);
  throw new RangeError(
    `server must speak the player's version, ${describe(player.version)}, got ${describe(server.version)}`,
  );
}
