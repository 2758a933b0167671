// The server's keep-alives and the player's answers cross the relay, so the server sees the player's true ping. But
// by default both clients also run timers of their own, which cannot be stopped and would end the connections. So each
// client is shown the keep-alives that pass, and the answers to the proxy's own are kept from the server.
import type { Client } from '../client.js';
import type { Hooks, PacketParams } from '../types.js';

const NAME = 'keep_alive';
/** A server waits for one answer at a time, so this is ample. */
const MAX_UNANSWERED = 64;

/** protodef reads an i64 as its two halves, and also writes a bigint or a number. */
function keyOf({ keepAliveId: id }: PacketParams): string {
  return String(Array.isArray(id) ? (BigInt(id[0]) << 32n) + BigInt(id[1] >>> 0) : id);
}

export function withKeepAlives(player: Client, server: Client, toPlayer: Hooks, toServer: Hooks): [Hooks, Hooks] {
  let unanswered: string[] = [];
  const { [NAME]: onQuestion } = toPlayer;
  const { [NAME]: onAnswer } = toServer;
  const question: Hooks[string] = (params) => {
    server.emit(NAME, params, { name: NAME, state: server.state });
    const result = onQuestion?.(params);
    unanswered = [...unanswered.slice(1 - MAX_UNANSWERED), keyOf({ ...params, ...result })];
    return result;
  };
  const answer: Hooks[string] = (params) => {
    const hasOwnTimer = player.emit(NAME, params, { name: NAME, state: player.state });
    const index = unanswered.indexOf(keyOf(params));
    if (index >= 0) unanswered.splice(index, 1);
    return index < 0 && hasOwnTimer ? null : onAnswer?.(params);
  };
  return [
    { ...toPlayer, [NAME]: question },
    { ...toServer, [NAME]: answer },
  ];
}

/** Whether this is the client's own answer to a keep-alive that it was shown. The player gives the real one. */
export function isOwnAnswer(client: Client, name: string): boolean {
  return !client.isServer && name === NAME;
}
