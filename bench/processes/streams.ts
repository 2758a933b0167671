// Long streams of play packets, made from the packets of a real recording of protocol 770.
import { deflateSync } from 'node:zlib';
import { seededRandom } from '../harness/random.js';
import { varInt } from '../inputs/minecraft.js';
import { THRESHOLD, TRAFFIC_RELEASE } from '../inputs/traffic.js';
import { minecraft, minecraftData, type Packet, type Params, SELF_ID, type Vector } from './peers.js';

const ENTITIES = 200;
/** The chunks that stay loaded: a strip as wide as a view distance of 7. */
const STRIP_WIDTH = 15;
const LOADED_CHUNKS = STRIP_WIDTH ** 2;
const PACKETS_PER_CHAT = 1000;
/** The share of velocities that are knockback for the player. */
const KNOCKBACK_SHARE = 0.02;
const STEPS_PER_BLOCK = 8000;
/** What a server keeps sending once the player has joined. */
const RECURRING =
  /^(entity_(?!destroy)|rel_entity_move|sync_entity_position|spawn_entity|bundle_delimiter|sound_effect|update_time)/;

/** The later release has LpVec3, and other numbers for the types of entities. */
function convert({ name, params = {} }: Packet, release: string): Packet {
  if (release === TRAFFIC_RELEASE || !('velocity' in params)) return { name, params };
  const { x, y, z } = params.velocity as Vector;
  const velocity = { x: x / STEPS_PER_BLOCK, y: y / STEPS_PER_BLOCK, z: z / STEPS_PER_BLOCK };
  const kind = minecraftData(TRAFFIC_RELEASE).entities[Number(params.type)]?.name;
  return { name, params: { ...params, velocity, type: minecraftData(release).entitiesByName[kind]?.id } };
}

function frameOf(packet: Buffer): Buffer {
  const [size, body] = packet.length < THRESHOLD ? [[0], packet] : [varInt(packet.length), deflateSync(packet)];
  return Buffer.concat([Uint8Array.from([...varInt(size.length + body.length), ...size]), body]);
}

/**
 * `count` packets in frames. They spawn 200 entities, go round the recording with each run of packets about one entity
 * given to one of those at random, and end with a ping. `chunks` chunks are spread between them.
 */
export function playStream(recording: Uint8Array[], release: string, count: number, chunks: number): Buffer {
  const parser = minecraft.createDeserializer({ state: 'play', version: TRAFFIC_RELEASE });
  const serializer = minecraft.createSerializer({ state: 'play', isServer: true, version: release });
  const packets = recording.map((bytes) => convert(parser.parsePacketBuffer(Buffer.from(bytes)).data, release));
  const named = (wanted: string) => packets.filter(({ name }) => name === wanted);
  const [spawns, columns] = [named('spawn_entity'), named('map_chunk')];
  const recurring = packets.filter(({ name }) => RECURRING.test(name));

  const random = seededRandom(6);
  const ids = Array.from({ length: ENTITIES }, (_, i) => 12_000 + 41 * i);
  const frames: Buffer[] = [];
  const send = (name: string, params: Params) => frames.push(frameOf(serializer.createPacketBuffer({ name, params })));
  const placeOf = (chunk: number) => [Math.floor(chunk / STRIP_WIDTH), chunk % STRIP_WIDTH];
  const sendChunk = (chunk: number) => {
    const [x, z] = placeOf(chunk);
    send('map_chunk', { ...columns[chunk % columns.length].params, x, z });
    const [chunkX, chunkZ] = placeOf(chunk - LOADED_CHUNKS);
    if (chunk >= LOADED_CHUNKS) send('unload_chunk', { chunkX, chunkZ });
  };

  for (const [i, entityId] of ids.entries()) send('spawn_entity', { ...spawns[i % spawns.length].params, entityId });
  let [sentChunks, isInBundle, entityId] = [0, false, 0];
  for (let i = 0; frames.length < count - 1 || isInBundle; i++) {
    const { name, params } = recurring[i % recurring.length];
    const isSameEntity = i > 0 && params.entityId === recurring[(i - 1) % recurring.length].params.entityId;
    if (!isSameEntity) entityId = ids[Math.floor(random() * ENTITIES)];
    const isKnockback = name === 'entity_velocity' && random() < KNOCKBACK_SHARE;
    send(name, { ...params, entityId: isKnockback ? SELF_ID : entityId });
    if (name === 'bundle_delimiter') isInBundle = !isInBundle;
    if (i % PACKETS_PER_CHAT === 0) send('system_chat', { content: { type: 'string', value: `Tick ${i}` } });
    if (sentChunks < (chunks * frames.length) / count && sentChunks < chunks) sendChunk(sentChunks++);
  }
  send('ping', { id: 1 });
  return Buffer.concat(frames);
}
