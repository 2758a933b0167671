import fc from 'fast-check';
import {
  Arena,
  getProtocol,
  PacketReader,
  writeInteractPackets,
  writeSpawnPackets,
  writeVelocityPackets,
} from 'kinevox/packets';
import { expect, test } from 'vitest';
import { hex } from '../lpvec3/reference.js';
import { guarded } from '../support/arrays.js';
import { thrownBy } from '../support/errors.js';
import { interactions, protocols, spawns, thresholds, velocities } from './arbitraries.js';
import { interactPacket, PIG, spawnPacket, stream, velocityPacket } from './reference.js';

const arena = new Arena(1 << 22);
const TYPES = {
  ...{ entityId: Int32Array, type: Int32Array, data: Int32Array, position: Float64Array, uuid: Uint8Array },
  ...{ pitch: Int8Array, yaw: Int8Array, headYaw: Int8Array },
  ...{ action: Uint8Array, hand: Uint8Array, sneaking: Uint8Array },
};
const writeVelocities = ({ entityId, vector }, options) => writeVelocityPackets(entityId, vector, options);
const DELIMITER = { bytes: [0] };

function columnsOf(list, Floats = Float64Array, place = undefined) {
  const column = (name, Type) =>
    guarded(
      Type,
      list.flatMap((fields) => fields[name] ?? []),
      name === 'type' ? undefined : place,
    ).array;
  return Object.fromEntries(
    Object.entries({ ...TYPES, vector: Floats }).map(([name, Type]) => [name, column(name, Type)]),
  );
}

/** Level 0 is the stored block that the writers use. */
function expectedBytes(packets, threshold, bundle) {
  const all = [];
  for (let i = 0; i < packets.length; i += 4096) {
    all.push(...(bundle ? [DELIMITER, ...packets.slice(i, i + 4096), DELIMITER] : packets.slice(i, i + 4096)));
  }
  return stream(
    all.map(({ bytes }) => ({ bytes, framing: { level: 0 } })),
    threshold,
  ).bytes;
}

function checkWriter(write, build, list, options, Floats, inArena) {
  arena.reset();
  const place = inArena ? arena : undefined;
  const packets = list.map((fields) => build(options.protocol, { ...fields, vector: [...Floats.from(fields.vector)] }));
  const expected = expectedBytes(packets, options.compressionThreshold, options.bundle);
  const out = guarded(Uint8Array, expected.length + (list.length % 3), place);
  const columns = columnsOf(list, Floats, place);
  expect(hex(write(columns, { ...options, out: out.array }))).toBe(hex(expected));
  out.expectIntact(expected.length);
  expect(hex(write(columns, options))).toBe(hex(expected));
}

const WRITERS = [
  ['Set Entity Velocity', writeVelocities, velocityPacket, velocities],
  ['Spawn Entity', writeSpawnPackets, spawnPacket, spawns],
  ['Interact', writeInteractPackets, interactPacket, interactions],
];

test.each(WRITERS)('%s packets are those of the reference', (name, write, build, fields) => {
  const options = fc.record({
    protocol: protocols,
    compressionThreshold: thresholds,
    bundle: name === 'Interact' ? fc.constant(false) : fc.boolean(),
  });
  const check = (list, chosen, Floats, inArena) => {
    const usable = list.map((row) => (chosen.protocol >= 775 && 'action' in row ? { ...row, action: 2 } : row));
    checkWriter(write, build, usable, chosen, Floats, inArena);
  };
  const lists = fc.array(fields, { maxLength: 30, size: 'max' });
  fc.assert(fc.property(lists, options, fc.constantFrom(Float64Array, Float32Array), fc.boolean(), check));
});

test('long columns are written across pieces, and in bundles of 4,096', () => {
  const list = fc.sample(velocities, 4500);
  const options = { protocol: 774, compressionThreshold: 256, bundle: true };
  checkWriter(writeVelocities, velocityPacket, list, options, Float64Array, false);
  checkWriter(writeVelocities, velocityPacket, list.slice(0, 4096), options, Float32Array, true);
  const widest = Array(1030).fill({ ...PIG, entityId: -1, type: -1, data: -1, vector: [1e10, 0, 0] });
  checkWriter(writeSpawnPackets, spawnPacket, widest, { ...options, compressionThreshold: 0 }, Float64Array, false);
});

test('old velocities round halves up and saturate', () => {
  const xyz = Float64Array.of(0.39998779222364644 + 1e-5, 0.5 / 8000, -1.5 / 8000, 5, -Infinity, Number.NaN);
  const bytes = writeVelocityPackets(Int32Array.of(1, 2), xyz, { protocol: 772 });
  expect(hex(bytes)).toBe('085e010c800001ffff085e027fff80000000');
});

test('every old velocity survives reading and writing, and LpVec3 too within two blocks per tick', () => {
  const ids = new Int32Array(21846);
  const xyz = Float64Array.from({ length: 3 * ids.length }, (_, i) => ((i % 65536) - 32768) / 8000);
  const through = (protocol, vectors) =>
    new PacketReader({ protocol }).push(writeVelocityPackets(ids, vectors, { protocol })).vector;
  expect(hex(through(772, xyz).slice().buffer)).toBe(hex(xyz.buffer));
  const slow = xyz.map((value) => (Math.abs(value) <= 2 ? value : 0));
  expect(hex(through(772, through(773, slow)).slice().buffer)).toBe(hex(slow.buffer));
});

test("a batch's tables can be written as they are, and columns that are left out are zero", () => {
  const { spawns: table } = new PacketReader({ protocol: 777 }).push(stream([spawnPacket(777, PIG)]).bytes);
  expect(writeSpawnPackets(table, { protocol: 767 })).toEqual(stream([spawnPacket(767, PIG)]).bytes);
  const { entityId, uuid, type, position } = table;
  const atRest = spawnPacket(777, { ...PIG, vector: [0, 0, 0], pitch: 0, yaw: 0, headYaw: 0 });
  expect(writeSpawnPackets({ entityId, uuid, type, position }, { protocol: 777 })).toEqual(stream([atRest]).bytes);
  expect(hex(writeInteractPackets({ entityId }, { protocol: 777 }))).toBe('061aac02000000');
});

test('a packet id of two bytes is written', () => {
  const protocol = { ...getProtocol(777), setEntityVelocity: 0x85 };
  const bytes = writeVelocityPackets(Int32Array.of(7), new Float32Array(3), { protocol, compressionThreshold: 256 });
  expect(hex(bytes)).toBe('050085010700');
});

test('an out that is too small names the first packet that does not fit', () => {
  const out = guarded(Uint8Array, 4 * 1500 + 3);
  const write = () =>
    writeVelocityPackets(new Int32Array(3000), new Float32Array(9000), { protocol: 774, out: out.array });
  expect(thrownBy(write)).toBeInstanceOf(RangeError);
  expect(thrownBy(write)).toMatchObject({ index: 1500, message: expect.stringContaining('at least 12000 ') });
  out.expectIntact(4 * 1500);
});

const entityId = Int32Array.of(1, 2);
const xyz = new Float64Array(6);
const protocol = 775;
test.each([
  [TypeError, 'entityIds must be an Int32Array', () => writeVelocityPackets([1, 2], xyz, { protocol })],
  [RangeError, 'xyz.length must be 6', () => writeVelocityPackets(entityId, xyz.subarray(3), { protocol })],
  [TypeError, 'options must be an object', () => writeVelocityPackets(entityId, xyz)],
  [
    RangeError,
    'must not overlap xyz',
    () => writeVelocityPackets(entityId, xyz, { protocol, out: new Uint8Array(xyz.buffer) }),
  ],
  [
    RangeError,
    'protocol.setEntityVelocity',
    () => writeVelocityPackets(entityId, xyz, { protocol: { velocityFormat: 'i16' } }),
  ],
  [TypeError, 'spawns.uuid must be', () => writeSpawnPackets({ entityId }, { protocol })],
  [RangeError, 'bundle must be', () => writeInteractPackets({ entityId }, { protocol, bundle: true })],
  [
    RangeError,
    'hand[1] must be 0 or 1',
    () => writeInteractPackets({ entityId, hand: Uint8Array.of(1, 2) }, { protocol }),
  ],
  [
    RangeError,
    'action[1] must be 2',
    () => writeInteractPackets({ entityId, action: Uint8Array.of(2, 1) }, { protocol }),
  ],
  [
    RangeError,
    'must be 0, 1 or 2',
    () => writeInteractPackets({ entityId, action: Uint8Array.of(1, 3) }, { protocol: 774 }),
  ],
])('wrong arguments: %o %s', (Type, message, action) => {
  expect(action).toThrow(Type);
  expect(action).toThrow(message);
});
