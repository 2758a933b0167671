import { ACTION_USE_AT, OFF_HAND } from '../../../assembly/packets/layout.js';
import { expectArray, expectObject, mustBe } from '../../core/arguments.js';
import { expectFloats } from '../../lpvec3/vectors.js';
import { writeFewVelocities } from './few-velocities.js';
import { type InputColumn, type PacketWriteOptions, writeFrames } from './write-frames.js';

/** The fields of Spawn Entity packets, as in `Spawns`. A column that is left out is zero. */
export interface SpawnColumns {
  entityId: Int32Array;
  uuid: Uint8Array;
  /** The numbers that the protocol which is written gives to the entity types. */
  type: Int32Array;
  position: Float64Array;
  vector?: Float64Array | Float32Array;
  pitch?: Int8Array | Uint8Array;
  yaw?: Int8Array | Uint8Array;
  headYaw?: Int8Array | Uint8Array;
  data?: Int32Array;
}

/** The fields of Interact packets, as in `Interactions`. Left out, `action` is 2 and the others are zero. */
export interface InteractColumns {
  entityId: Int32Array;
  vector?: Float64Array | Float32Array;
  action?: Uint8Array;
  hand?: Uint8Array;
  sneaking?: Uint8Array;
}

type ArrayName = Parameters<typeof expectArray>[2];

function column(name: string, array: unknown, width: number, type: ArrayName, otherType?: ArrayName): InputColumn {
  expectArray(name, array, type, otherType);
  return { name, array, width };
}

function vectorColumn(name: string, array: unknown): InputColumn {
  return column(name, array, 3, 'Float64Array', 'Float32Array');
}

/**
 * Framed Set Entity Velocity packets, one for each id. `xyz` is in blocks per tick, and follows the `'game'` rules.
 * Returns the filled part of `out`, or a new array.
 *
 * @throws RangeError if `out` is too small, with the `index` of the first packet that does not fit. `out` may then
 * hold some of the frames before it.
 * @example
 * socket.write(writeVelocityPackets(Int32Array.of(42), Float64Array.of(0, 0.42, 0), { protocol: '1.21.11' }));
 */
export function writeVelocityPackets<Out extends Uint8Array = Uint8Array<ArrayBuffer>>(
  entityIds: Int32Array,
  xyz: Float64Array | Float32Array,
  options: PacketWriteOptions<Out>,
): NoInfer<Out> {
  expectArray('entityIds', entityIds, 'Int32Array');
  expectFloats('xyz', xyz);
  const few = writeFewVelocities(entityIds, xyz, options);
  if (few !== undefined) return few as Out;
  const columns = [column('entityIds', entityIds, 1, 'Int32Array'), vectorColumn('xyz', xyz)];
  return writeFrames('setEntityVelocity', columns, options) as Out;
}

/**
 * Framed Spawn Entity packets, as `writeVelocityPackets` writes its own.
 * @throws RangeError if `out` is too small. It may then hold some of the frames.
 * @example
 * socket.write(writeSpawnPackets({ entityId, uuid, type, position }, { protocol: '1.21.8' }));
 */
export function writeSpawnPackets<Out extends Uint8Array = Uint8Array<ArrayBuffer>>(
  spawns: SpawnColumns,
  options: PacketWriteOptions<Out>,
): NoInfer<Out> {
  expectObject('spawns', spawns);
  const ids = column('spawns.entityId', spawns.entityId, 1, 'Int32Array');
  const count = ids.array.length;
  const angles = (['pitch', 'yaw', 'headYaw'] as const).map((name) =>
    column(`spawns.${name}`, spawns[name] ?? new Uint8Array(count), 1, 'Int8Array', 'Uint8Array'),
  );
  const columns = [
    ids,
    vectorColumn('spawns.vector', spawns.vector ?? new Float32Array(3 * count)),
    column('spawns.uuid', spawns.uuid, 16, 'Uint8Array'),
    column('spawns.type', spawns.type, 1, 'Int32Array'),
    column('spawns.position', spawns.position, 3, 'Float64Array'),
    ...angles,
    column('spawns.data', spawns.data ?? new Int32Array(count), 1, 'Int32Array'),
  ];
  return writeFrames('spawnEntity', columns, options) as Out;
}

/**
 * Framed serverbound Interact packets, as `writeVelocityPackets` writes its own.
 * @throws RangeError if `out` is too small, or at a hand or an action that the protocol lacks: from protocol 775 on,
 * the only action is 2. Both have an `index`, and `out` may hold some of the frames before it.
 */
export function writeInteractPackets<Out extends Uint8Array = Uint8Array<ArrayBuffer>>(
  interactions: InteractColumns,
  options: Omit<PacketWriteOptions<Out>, 'bundle'>,
): NoInfer<Out> {
  expectObject('interactions', interactions);
  const ids = column('interactions.entityId', interactions.entityId, 1, 'Int32Array');
  const count = ids.array.length;
  const {
    vector = new Float32Array(3 * count),
    action = new Uint8Array(count).fill(ACTION_USE_AT),
    hand = new Uint8Array(count),
    sneaking = new Uint8Array(count),
  } = interactions;
  const columns = [
    ids,
    vectorColumn('interactions.vector', vector),
    column('interactions.action', action, 1, 'Uint8Array'),
    column('interactions.hand', hand, 1, 'Uint8Array'),
    column('interactions.sneaking', sneaking, 1, 'Uint8Array'),
  ];
  return writeFrames('interact', columns, options, (index, isOldLayout) => {
    const message =
      hand[index] > OFF_HAND
        ? mustBe(`interactions.hand[${index}]`, '0 or 1', hand[index])
        : mustBe(`interactions.action[${index}]`, isOldLayout ? '0, 1 or 2' : '2 in this protocol', action[index]);
    return Object.assign(new RangeError(message), { index });
  }) as Out;
}
