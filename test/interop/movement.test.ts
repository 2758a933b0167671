import { unzipSync } from 'fflate';
import { getProtocol, MoveCause, PacketReader, readReplay } from 'kinevox/packets';
import { expect, test } from 'vitest';
import { peerTracker } from '../../bench/baselines/peer-tracker.js';
import { event, packetsOf, uuidText } from '../packets/movement.js';
import { tableRows } from '../packets/reference.js';
import { hasCorpus, readCorpus } from '../support/corpus.js';
import { requirePeer } from './peer.js';

const { createDeserializer, createSerializer } = requirePeer('minecraft-protocol');
const RELEASES = ['1.21.1', '1.21.3', '1.21.4', '1.21.5', '1.21.6', '1.21.8', '1.21.9', '1.21.11', '26.1'];

test.skipIf(!hasCorpus)(
  "a real recording's moves equal those of a tracker on the peer's parser, bit for bit",
  async () => {
    const zip = readCorpus('replays', 'proxy.mcpr');
    const expected = [];
    let place = {};
    const track = peerTracker((entityId, cause, { x, y, z, vx, vy, vz, yaw, pitch, headYaw, onGround }) => {
      const state = {
        position: [x, y, z],
        velocity: [vx, vy, vz],
        angles: [yaw, pitch, headYaw],
        onGround: Number(onGround),
      };
      expected.push({ entityId, cause, ...state, ...place });
    });
    const parser = createDeserializer({ state: 'play', isServer: false, version: '1.21.5' });
    const records = Buffer.from(unzipSync(zip)['recording.tmcpr']);
    const seen = {};
    for (let at = 0; at < records.length; at += 8 + records.readInt32BE(at + 4)) {
      // Play starts with the Login packet, whose id no earlier state has.
      if (seen.login === undefined && records[at + 8] !== 0x2b) continue;
      const { data } = parser.parsePacketBuffer(records.subarray(at + 8, at + 8 + records.readInt32BE(at + 4)));
      place = { frameStart: at, timeMs: records.readInt32BE(at) };
      seen[data.name] = data.params;
      track({ ...data, params: data.params ?? {} });
    }

    const moves = [];
    for await (const batch of readReplay(zip, { track: true })) moves.push(...tableRows(batch.moves));
    const { entityId } = seen.login;
    const others = moves.filter((row) => row.entityId !== entityId);
    expect(others.map(({ type: _, ticks: __, ...row }) => row)).toEqual(expected);
    expect(others.findLast(({ cause }) => cause === MoveCause.spawn).type).toBe(seen.spawn_entity.type);
    expect(
      expected.filter(({ cause }) => [MoveCause.spawn, MoveCause.move, MoveCause.sync].includes(cause)),
    ).toHaveLength(583);
    const { x, y, z } = seen.position;
    expect(moves.filter((row) => row.entityId === entityId)).toMatchObject([{ position: [x, y, z] }]);
  },
);

/** By our name in a table: the tests' name, and the peer's. */
const PACKETS = {
  toClient: {
    login: [undefined, 'login'],
    respawn: [undefined, 'respawn'],
    explosion: [undefined, 'explosion'],
    minecartSteps: [undefined, 'move_minecart'],
    spawnOrb: ['orb', 'spawn_entity_experience_orb'],
    move: ['move', 'rel_entity_move'],
    moveAndRotate: ['moveRotate', 'entity_move_look'],
    rotate: ['rotate', 'entity_look'],
    headYaw: ['head', 'entity_head_rotation'],
    positionSync: ['sync', 'sync_entity_position'],
    teleport: [undefined, 'entity_teleport'],
    ownPosition: ['own', 'position'],
    ownRotation: ['ownTurn', 'player_rotation'],
    passengers: [undefined, 'set_passengers'],
    ownVehicle: ['vehicle', 'vehicle_move'],
    remove: ['remove', 'entity_destroy'],
    damage: [undefined, 'damage_event'],
    playerInfo: [undefined, 'player_info'],
    playerInfoRemove: [undefined, 'player_remove'],
  },
  toServer: {
    playerPosition: ['position', 'position'],
    playerPositionAndLook: ['positionLook', 'position_look'],
    playerLook: ['look', 'look'],
    playerGround: ['ground', 'flying'],
    playerVehicle: ['steer', 'vehicle_move'],
    attack: [undefined, 'attack'],
  },
};

test.each(RELEASES)('the movement packets of %s have the ids and lengths of minecraft-data', (release) => {
  const { protocol, version } = requirePeer('minecraft-data')(release);
  for (const [direction, packets] of Object.entries(PACKETS)) {
    const { mappings } = protocol.play[direction].types.packet[1][0].type[1];
    const isServer = direction === 'toServer';
    const parser = createDeserializer({ state: 'play', isServer, version: release });
    const reader = new PacketReader({
      protocol: release,
      direction: isServer ? 'serverbound' : 'clientbound',
      track: true,
    });
    for (const [key, [ours, theirs]] of Object.entries(packets)) {
      const id = Object.keys(mappings).find((each) => mappings[each] === theirs);
      expect(getProtocol(release).movement[key], key).toBe(id && Number(id));
      for (const { bytes } of ours ? packetsOf(version.version, event(ours, { ids: [7] })) : []) {
        const { data, metadata } = parser.parsePacketBuffer(Buffer.from(bytes));
        expect([data.name, metadata.size, reader.pushPacket(Buffer.from(bytes)).moves.count]).toEqual([
          theirs,
          bytes.length,
          1,
        ]);
      }
    }
  }
});

test.each(RELEASES)('the names and hits that the peer writes for %s are read as it meant them', (release) => {
  const writer = createSerializer({ state: 'play', isServer: true, version: release });
  const reader = new PacketReader({ protocol: release, track: true });
  const send = (name, params) => reader.pushPacket(writer.createPacketBuffer({ name, params }));
  const names = ['Alex', 'Zoë'];
  const uuids = [uuidText(1), uuidText(2)];
  const text = (value) => ({ type: 'string', value });
  const extra = {
    type: 'list',
    value: { type: 'compound', value: [{ text: text('!'), bold: { type: 'byte', value: 1 } }] },
  };
  const actions =
    'add_player initialize_chat update_game_mode update_listed update_latency update_display_name update_hat update_list_order';
  send('player_info', {
    action: Object.fromEntries(actions.split(' ').map((name) => [name, true])),
    data: names.map((name, i) => ({
      uuid: uuids[i],
      player: { name, properties: [{ name: 'textures', value: 'skin', signature: i ? undefined : 'signed' }] },
      chatSession: i
        ? undefined
        : { uuid: uuids[1], publicKey: { expireTime: 5n, keyBytes: Buffer.alloc(300), keySignature: Buffer.alloc(9) } },
      ...{ gamemode: 1, listed: 1, latency: 300, listPriority: 1, showHat: true },
      displayName: { type: 'compound', name: '', value: { text: text(name), extra } },
    })),
  });
  const spawn = (id) =>
    reader.pushPacket(Buffer.from(packetsOf(reader.protocol, event('spawn', { id, uuid: id }))[0].bytes));
  spawn(2);
  send('player_remove', { players: [uuids[0]] });
  spawn(1);
  expect(reader.players()).toEqual([{ entityId: 2, uuid: uuids[1], name: names[1] }]);
  const damage = {
    entityId: 2,
    sourceTypeId: 34,
    sourceCauseId: 78,
    sourceDirectId: 99,
    sourcePosition: { x: 1, y: 2, z: 3 },
  };
  expect(tableRows(send('damage_event', damage).hits)).toMatchObject([{ entityId: 2, attackerId: 77, damageType: 34 }]);
});
