import { writeInteractPackets, writeSpawnPackets, writeVelocityPackets } from 'kinevox/packets';
import { describe, expect, test } from 'vitest';
import { hex, referenceDecode, referenceEncode, unhex } from '../lpvec3/reference.js';
import { noise } from '../packets/arbitraries.js';
import { PIG } from '../packets/reference.js';
import { joinThroughTap, nextPackets } from './connection.js';

const NAMES = ['entity_velocity', 'spawn_entity'];
const COUNT = 200;
const ids = Array.from({ length: COUNT }, (_, i) => (i % 50 === 0 ? -i - 1 : i ** 3));
const vectors = ids.map((_, i) => (i % 5 === 0 ? [0, 0, 0] : [Math.sin(i), i / 100, -(1.08 ** i)]));
const xyz = ([x, y, z]) => ({ x, y, z });
const toSteps = (value) => Math.max(-32768, Math.min(32767, Math.round(value * 8000))) | 0;

describe.each([
  ['1.21.11', -1],
  ['1.21.11', 256],
  ['26.1', 256],
  ['26.1', 0],
  ['1.21.8', 256],
])('%s with a threshold of %i', (version, compressionThreshold) => {
  const isOld = version === '1.21.8';
  const options = { protocol: version, compressionThreshold };

  /** A packet as the peer reports it, in the shape of our rows. */
  function asRow({ name, params }) {
    const { entityId, velocity, objectUUID, type, x, y, z, pitch, yaw, headPitch, objectData } = params;
    const row = {
      entityId,
      vector: [velocity.x, velocity.y, velocity.z].map((value) => (isOld ? value / 8000 : value)),
    };
    if (name === 'entity_velocity') return { kind: 0, ...row };
    const uuid = [...unhex(objectUUID.replaceAll('-', ''))];
    return { kind: 1, ...row, uuid, type, position: [x, y, z], pitch, yaw, headYaw: headPitch, data: objectData };
  }

  test('our reader gives what the client reports, from the login on', async () => {
    const { client, player, rows, clientbound } = await joinThroughTap(version, compressionThreshold);
    const reported = nextPackets(client, NAMES, COUNT);
    for (const [i, entityId] of ids.entries()) {
      const velocity = xyz(isOld ? vectors[i].map(toSteps) : vectors[i]);
      if (i % 20 === 0)
        player.write('custom_payload', { channel: 'test:noise', data: Buffer.from(noise(90 * i, 50, i)) });
      if (i % 3 !== 0) {
        player.write('entity_velocity', { entityId, velocity });
        continue;
      }
      const objectUUID = hex(noise(16, 256, i)).replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
      const angles = { pitch: i - 100, yaw: 100 - i, headPitch: i % 9 };
      const position = xyz([i / 3, -60, 1e6 + i]);
      player.write('spawn_entity', {
        entityId,
        objectUUID,
        type: i,
        ...position,
        velocity,
        ...angles,
        objectData: i * i,
      });
    }
    const expected = (await reported).map(asRow);
    expect(rows.clientbound).toMatchObject(expected);
    expect([clientbound.state, clientbound.compressionThreshold]).toEqual(['play', compressionThreshold]);
  });

  test('the client parses what we write, and so does the server', async () => {
    const { client, player, rows, serverbound } = await joinThroughTap(version, compressionThreshold);
    const reported = nextPackets(client, NAMES, COUNT + 1);
    const columns = {
      entityId: Int32Array.of(PIG.entityId),
      uuid: Uint8Array.from(PIG.uuid),
      type: Int32Array.of(PIG.type),
      position: Float64Array.from(PIG.position),
      vector: Float64Array.from(PIG.vector),
      pitch: Int8Array.of(PIG.pitch),
      yaw: Int8Array.of(PIG.yaw),
      headYaw: Int8Array.of(PIG.headYaw),
    };
    // Frames of ours must not overtake what the peer still has in its own pipeline.
    const flushed = nextPackets(client, ['custom_payload'], 1);
    player.write('custom_payload', { channel: 'test:flush', data: Buffer.of(1) });
    await flushed;
    player.socket.write(writeSpawnPackets(columns, options));
    const flat = Float64Array.from(vectors.flat());
    player.socket.write(writeVelocityPackets(Int32Array.from(ids), flat, { ...options, bundle: true }));
    const sent = (vector) =>
      isOld ? vector.map((value) => toSteps(value) / 8000) : referenceDecode(referenceEncode(vector));
    const velocities = ids.map((entityId, i) => ({ kind: 0, entityId, vector: sent(vectors[i]) }));
    expect((await reported).map(asRow)).toEqual([{ kind: 1, ...PIG }, ...velocities]);

    const used = nextPackets(player, ['use_entity'], 2);
    client.socket.write(
      writeInteractPackets({ ...columns, hand: Uint8Array.of(1), sneaking: Uint8Array.of(1) }, options),
    );
    const point = xyz(PIG.vector);
    const fields = version === '26.1' ? { hand: 'off_hand', location: point } : { mouse: 2, hand: 1, ...point };
    const params = { target: PIG.entityId, ...fields, sneaking: true };
    client.write('use_entity', params);
    expect(await used).toMatchObject([{ params }, { params }]);
    const row = { kind: 2, entityId: PIG.entityId, vector: PIG.vector, action: 2, hand: 1, sneaking: 1 };
    expect(rows.serverbound).toMatchObject([row, row]);
    expect(serverbound.state).toBe('play');
  });
});
