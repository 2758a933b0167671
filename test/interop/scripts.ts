// What a server says in the tests of kinevox/minecraft-protocol, in any version of the game.
import { seededRandom } from '../../bench/harness/random.js';
import { noise } from '../packets/arbitraries.js';
import { frame } from '../packets/reference.js';
import { requirePeer } from './peer.js';

/** The oldest and the newest supported release. */
export const LIBRARIES = ['minecraft-protocol-oldest', 'minecraft-protocol'].map((name) => ({
  minecraft: requirePeer(name),
  release: requirePeer(`${name}/package.json`).version,
  isNewest: name === 'minecraft-protocol',
}));

export const dataOf = requirePeer('minecraft-data');
export const textOf = (text) => ({ type: 'string', value: text });

const FIRST_WITH = {
  compression: 47,
  longDeltas: 110,
  lightLists: 755,
  lightInChunks: 757,
  bundles: 762,
  configuration: 764,
  textAsNbt: 765,
  lpVec3: 773,
};

export function lightOf(count, length = 2048) {
  return Array.from({ length: count }, (_, i) => Buffer.from(noise(length, 256, count + i)));
}

/** A chunk of stone with light, as `map_chunk` and `update_light` take it. */
export function chunkOf(version, x, skyLight = lightOf(1), blockLight = lightOf(2)) {
  const maskOf = (sections) => [[0, 2 ** sections.length - 1]];
  const hasLengths = dataOf(version).version.version < 770;
  const section = [16, 0, 0, 1, ...(hasLengths ? [0, 0, 0, 0] : [0, 0])];
  const heightmaps = hasLengths ? { type: 'compound', name: '', value: {} } : [{ type: 1, data: [[1, 2]] }];
  return {
    ...{ x, z: -2, chunkX: x, chunkZ: -2, heightmaps, blockEntities: [], trustEdges: true },
    chunkData: Buffer.from(Array(24).fill(section).flat()),
    ...{
      skyLightMask: maskOf(skyLight),
      blockLightMask: maskOf(blockLight),
      emptySkyLightMask: [],
      emptyBlockLightMask: [],
    },
    ...{ skyLight, blockLight },
  };
}

function entityPackets(protocol, random) {
  const between = (reach) => Math.floor(2 * reach * random()) - reach;
  const delta = () => between(protocol >= FIRST_WITH.longDeltas ? 2 ** 15 : 2 ** 7);
  const reach = [0, 1, 3, 500][between(2) + 2];
  const speed = (isX) => (protocol >= FIRST_WITH.lpVec3 ? reach * (isX ? 0.9 : 2 * random() - 1) : between(2 ** 15));
  const params = {
    entityId: between(2 ** Math.ceil(31 * random())),
    ...{ dX: delta(), dY: delta(), dZ: delta(), yaw: between(128), pitch: between(128), headYaw: between(128) },
    ...{ x: random(), y: -1e7 * random(), z: 64, dx: -0, dy: Number.NaN, dz: random(), onGround: random() < 0.5 },
    ...{ velocity: { x: speed(true), y: speed(), z: speed() }, entityStatus: 2 },
  };
  const names = [
    'rel_entity_move',
    'entity_move_look',
    'entity_look',
    'entity_head_rotation',
    'entity_velocity',
    'entity_status',
  ];
  return [...names, ...(protocol >= 768 ? ['sync_entity_position'] : [])].map((name) => [name, params]);
}

function lightPackets(version, protocol, isOdd) {
  if (protocol < FIRST_WITH.lightLists) return [];
  const chunks = [
    chunkOf(version, 0),
    chunkOf(version, 1, lightOf(isOdd ? 3 : 26), []),
    chunkOf(version, 2, [], lightOf(1)),
  ];
  // A section that ends as an empty list does, and lists that the game would refuse.
  chunks.push(chunkOf(version, 3, [Buffer.alloc(2048)], [Buffer.alloc(2048, 1)]));
  if (isOdd)
    chunks.push(
      chunkOf(version, 4, [], []),
      chunkOf(version, 5, lightOf(2, 9), lightOf(1)),
      chunkOf(version, 6, lightOf(1), [Buffer.alloc(7)]),
    );
  const names = protocol >= FIRST_WITH.lightInChunks ? ['map_chunk', 'update_light'] : ['update_light'];
  return chunks.flatMap((chunk) => names.map((name) => [name, chunk]));
}

/**
 * A server's stream from its login to its kick, and how many packets a client emits for it. An odd one has deflated
 * hot packets, and light that the game would refuse. A short one ends at the start of the play state.
 */
export function playScript(minecraft, version, { isOdd = true, isForBot = false, isShort = false } = {}) {
  const protocol = dataOf(version).version.version;
  const random = seededRandom(protocol);
  const frames = [];
  let [state, threshold, count] = ['login', -1, 0];
  const encode = (name, params) =>
    minecraft.createSerializer({ state, version, isServer: true }).createPacketBuffer({ name, params });
  const send = (name, params = {}, tail = []) => {
    frames.push(frame(Buffer.concat([encode(name, params), Buffer.from(tail)]), threshold));
    count++;
  };
  const configure = () => {
    state = 'configuration';
    if (isForBot)
      for (const registry of Object.values(dataOf(version).loginPacket?.dimensionCodec ?? {}))
        send('registry_data', registry);
    send('ping', { id: 7 });
    send('finish_configuration');
  };
  const play = (rounds) => {
    state = 'play';
    if (protocol >= 767) send('login', { ...dataOf(version).loginPacket, entityId: 77 });
    for (let round = 0; round < rounds; round++) {
      const isBundle = protocol >= FIRST_WITH.bundles && round % 4 === 1;
      if (isBundle) send('bundle_delimiter');
      for (const [name, params] of entityPackets(protocol, random)) send(name, params, round === 2 ? [9] : []);
      if (isBundle) send('bundle_delimiter');
    }
  };

  if (protocol >= FIRST_WITH.compression) {
    // Low enough for a position sync to be deflated now and then.
    threshold = protocol % 2 === 0 && isOdd && !isShort ? 61 : 256;
    frames.push(frame(encode('compress', { threshold })));
    count++;
  }
  send('success', { uuid: '00000000-0000-0000-0000-000000000001', username: 'tester', properties: [] });
  if (protocol >= FIRST_WITH.configuration) configure();
  play(isShort ? 0 : 12);
  if (isShort) return { bytes: Buffer.concat(frames) };
  for (const [name, params] of lightPackets(version, protocol, isOdd)) send(name, params);
  // A client skips a packet that is cut short.
  frames.push(frame(encode(...entityPackets(protocol, random)[0]).slice(0, -1), threshold));
  if (protocol >= FIRST_WITH.configuration && !isForBot) {
    send('start_configuration');
    configure();
    play(4);
  }
  send('kick_disconnect', { reason: protocol >= FIRST_WITH.textAsNbt ? textOf('Bye') : '"Bye"' });
  return { bytes: Buffer.concat(frames), count };
}
