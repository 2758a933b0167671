// The programs whose CPU time is measured. Each is what a user would write.
import { once } from 'node:events';
import { accelerate, relay } from 'kinevox/minecraft-protocol';
import { type Edits, MoveCause } from 'kinevox/packets';
import { type Bot, type Params, type PeerClient, SELF_ID, type Vector } from './peers.js';

/** Doubling is exact in both forms of a velocity, so the contenders must send the same bytes. */
const SCALE = 2;

function scaleKnockback({ count, entityId, cause, vector }: Edits): void {
  for (let row = 0; row < count; row++) {
    if (entityId[row] !== SELF_ID || cause[row] !== MoveCause.velocity) continue;
    for (let axis = 0; axis < 3; axis++) vector[3 * row + axis] *= SCALE;
  }
}

async function pipeCiphers(player: PeerClient, server: PeerClient): Promise<void> {
  await once(server, 'playerJoin');
  const forward = (bytes: Buffer) => player.socket.write(player.cipher.update(server.decipher.update(bytes)));
  server.socket.unpipe().on('data', forward).resume();
}

function forwardRaw(player: PeerClient, server: PeerClient, onChat: (params: Params) => void): void {
  server.on('packet', (params: Params, { name, state }: Record<string, string>, _: Buffer, packet: Buffer) => {
    if (state !== 'play') return;
    if (name === 'system_chat') onChat(params);
    if (name !== 'entity_velocity' || params.entityId !== SELF_ID) return player.writeRaw(packet);
    const { x, y, z } = params.velocity as Vector;
    const velocity = { x: SCALE * x, y: SCALE * y, z: SCALE * z };
    // Under back-pressure, a packet from `write` would fall behind the raw ones.
    player.writeRaw(player.serializer.createPacketBuffer({ name, params: { ...params, velocity } }));
  });
  player.on('packet', (_params, _meta, _buffer, packet: Buffer) => server.state === 'play' && server.writeRaw(packet));
}

/** minecraft-protocol encrypts and writes each packet by itself. This does both once for all that one read brought. */
function gatherFrames({ framer, cipher }: PeerClient): void {
  const frames: Buffer[] = [];
  const flush = () => cipher.write(Buffer.concat(frames.splice(0)));
  framer.unpipe(cipher);
  framer.on('data', (frame: Buffer) => frames.push(frame) === 1 && process.nextTick(flush)).resume();
}

/** Each gets a player who has joined, a client that has just been made, and a hook for the chat. */
export const PROXIES = {
  relay(player, server, onChat) {
    relay(player, server, { toPlayer: { system_chat: onChat }, velocities: scaleKnockback, onClose() {} });
  },
  raw: forwardRaw,
  gathered(player, server, onChat) {
    gatherFrames(player);
    forwardRaw(player, server, onChat);
  },
  ciphers: (player, server) => pipeCiphers(player, server),
  bulkCiphers(player, server) {
    accelerate(server);
    return pipeCiphers(player, server);
  },
} satisfies Record<string, (player: PeerClient, server: PeerClient, onChat: (params: Params) => void) => unknown>;

export const BOTS = {
  accelerated: (bot) => accelerate(bot._client),
  plain() {},
} satisfies Record<string, (bot: Bot) => void>;

export type ProxyName = keyof typeof PROXIES;
export type BotName = keyof typeof BOTS;

/** What a bot knows of the other entities and of its chunks. */
export function knowledgeOf(bot: Bot): number[] {
  const others = Object.values(bot.entities).filter((entity) => entity !== bot.entity);
  const heights = Array.from({ length: 48 }, (_, i) => ({ x: i % 16, y: 8 * i - 64, z: (5 * i) % 16 }));
  return [
    ...others.flatMap(({ position, velocity, yaw, headYaw = 0 }) => [position.x, position.z, velocity.y, yaw, headYaw]),
    ...bot.world
      .getColumns()
      .flatMap(({ column }) => heights.flatMap((at) => [column.getBlockStateId(at), column.getSkyLight(at)])),
  ];
}
