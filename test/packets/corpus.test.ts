import { PacketReader, writeSpawnPackets, writeVelocityPackets } from 'kinevox/packets';
import { describe, expect, test } from 'vitest';
import { hex, unhex } from '../lpvec3/reference.js';
import { hasCorpus, readCorpus } from '../support/corpus.js';
import { frame, rowsOf } from './reference.js';

function expectReadAndWritten({ name, hex: text, frameHex }, protocol, fields) {
  const bytes = frameHex === undefined ? frame(unhex(text)) : unhex(frameHex);
  const batch = new PacketReader({ protocol }).push(bytes);
  const isSpawn = name === 'spawn_entity';
  expect(rowsOf(batch)).toMatchObject([{ kind: isSpawn ? 1 : 0, frameEnd: bytes.length, ...fields }]);
  const written = isSpawn
    ? writeSpawnPackets(batch.spawns, { protocol })
    : writeVelocityPackets(batch.entityId, batch.vector, { protocol });
  expect(hex(written)).toBe(hex(bytes));
}

describe.skipIf(!hasCorpus)('packets from the real game', () => {
  test('give their listed fields, and are written back byte for byte', () => {
    const { packets } = JSON.parse(readCorpus('packets.json'));
    expect(packets.length).toBeGreaterThan(0);
    for (const packet of packets) {
      const { velocity, uuid, ...fields } = packet.fields;
      if (uuid !== undefined) fields.uuid = [...unhex(uuid.replaceAll('-', ''))];
      expectReadAndWritten(packet, packet.protocol, { ...fields, vector: velocity.map(Number) });
    }
  });

  test('of protocol 763 do so through a table', () => {
    const { legacy } = JSON.parse(readCorpus('packets.json'));
    const protocol = { spawnEntity: 0x01, setEntityVelocity: 0x54, velocityFormat: 'i16' };
    expect(legacy.length).toBeGreaterThan(0);
    for (const packet of legacy) {
      expectReadAndWritten(packet, protocol, { entityId: packet.entityId, vector: packet.velocity.map(Number) });
    }
  });
});
