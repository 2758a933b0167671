import { once } from 'node:events';
import { getProtocol, protodefLpVec3 } from 'kinevox/packets';
import { expect, test } from 'vitest';
import { requirePeer } from './peer.js';

test('protodef waits for the rest of a cut vector', async () => {
  const { ProtoDef, Parser } = requirePeer('protodef');
  const proto = new ProtoDef();
  proto.addType('lpVec3', protodefLpVec3);
  const parser = new Parser(proto, 'lpVec3');
  const value = { x: 600, y: 0, z: -600 };
  for (const byte of proto.createPacketBuffer('lpVec3', value)) parser.write(Buffer.of(byte));
  expect(await once(parser, 'data')).toMatchObject([{ data: value, metadata: { size: 8 } }]);
});

test('minecraft-protocol uses the type when it is installed as the manual shows', () => {
  const types = requirePeer('minecraft-protocol/src/datatypes/compiler-minecraft');
  const [read, write, sizeOf] = protodefLpVec3;
  types.Read.lpVec3 = ['native', read];
  types.Write.lpVec3 = ['native', write];
  types.SizeOf.lpVec3 = ['native', sizeOf];

  const { createSerializer, createDeserializer } = requirePeer('minecraft-protocol');
  const options = { state: 'play', version: '1.21.11' };
  // The peer's own type gives this scale the wrong sign.
  const packet = { name: 'entity_velocity', params: { entityId: 1, velocity: { x: 2 ** 33, y: 0, z: 0 } } };
  const bytes = createSerializer({ ...options, isServer: true }).createPacketBuffer(packet);
  const parser = createDeserializer(options);
  expect(parser.parsePacketBuffer(bytes).data).toEqual(packet);
  expect(() => parser.parsePacketBuffer(bytes.subarray(0, 5))).toThrow(
    expect.objectContaining({ partialReadError: true }),
  );
});

test.each(['1.21.1', '1.21.3', '1.21.4', '1.21.5', '1.21.6', '1.21.8', '1.21.9', '1.21.11', '26.1'])(
  'the ids of %s are those of minecraft-data',
  (release) => {
    const { protocol, version } = requirePeer('minecraft-data')(release);
    const idOf = (direction, name) => {
      const { mappings } = protocol.play[direction].types.packet[1][0].type[1];
      return Number(Object.keys(mappings).find((id) => mappings[id] === name));
    };
    expect(getProtocol(release)).toEqual(getProtocol(version.version));
    expect(getProtocol(release)).toMatchObject({
      spawnEntity: idOf('toClient', 'spawn_entity'),
      setEntityVelocity: idOf('toClient', 'entity_velocity'),
      startConfiguration: idOf('toClient', 'start_configuration'),
      interact: idOf('toServer', 'use_entity'),
      configurationAcknowledged: idOf('toServer', 'configuration_acknowledged'),
    });
  },
);
