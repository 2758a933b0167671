import { describe, expectChoice, expectInteger, expectObject, mustBe } from '../../core/arguments.js';
import {
  CLIENTBOUND_MOVEMENT,
  FIRST_PROTOCOL,
  LAST_PROTOCOL,
  type MovementTable,
  movementOf,
  SERVERBOUND_MOVEMENT,
} from './movement.js';

/** The packet ids and layouts of one protocol version. A packet whose id is absent is neither read nor written. */
export interface ProtocolTable {
  /** Clientbound Spawn Entity. */
  spawnEntity?: number;
  /** Clientbound Set Entity Velocity. */
  setEntityVelocity?: number;
  /** Clientbound Start Configuration, which leaves the play state. */
  startConfiguration?: number;
  /** Serverbound Interact. */
  interact?: number;
  /** Serverbound Configuration Acknowledged, which leaves the play state. */
  configurationAcknowledged?: number;
  /** `'i16'` up to protocol 772: three steps of 1/8000, last in Spawn Entity. */
  velocityFormat: 'lpvec3' | 'i16';
  /** `'action'` up to protocol 774: an action, and three f32 for one of them. By default it is as old as the velocity. */
  interactFormat?: 'lpvec3' | 'action';
  /** What tracking needs. Where one of its ids is also among those above, the one above counts. */
  movement?: MovementTable;
}

/** A protocol number such as 774, a release such as `'1.21.11'`, or a table of one's own. */
export type Protocol = number | string | ProtocolTable;

type Row = [number, releases: string[], velocity: number, startConfiguration: number, interact: number, ack: number];

const VERSIONS: Row[] = [
  [767, ['1.21', '1.21.1'], 0x5a, 0x69, 0x16, 0x0c],
  [768, ['1.21.2', '1.21.3'], 0x5f, 0x70, 0x18, 0x0e],
  [769, ['1.21.4'], 0x5f, 0x70, 0x18, 0x0e],
  [770, ['1.21.5'], 0x5e, 0x6f, 0x18, 0x0e],
  [771, ['1.21.6'], 0x5e, 0x6f, 0x19, 0x0f],
  [772, ['1.21.7', '1.21.8'], 0x5e, 0x6f, 0x19, 0x0f],
  [773, ['1.21.9', '1.21.10'], 0x63, 0x74, 0x19, 0x0f],
  [774, ['1.21.11'], 0x63, 0x74, 0x19, 0x0f],
  [775, ['26.1', '26.1.1', '26.1.2'], 0x65, 0x76, 0x1a, 0x10],
  [776, ['26.2'], 0x65, 0x76, 0x1a, 0x10],
  [777, ['26.3'], 0x67, 0x78, 0x1a, 0x10],
];
const SPAWN_ENTITY_ID = 0x01;
const FIRST_WITH_LPVEC3 = 773;
const FIRST_WITH_LPVEC3_INTERACT = 775;

/** Two bytes of VarInt. */
const MAX_PACKET_ID = 0x3fff;
const IDS_BY_DIRECTION = [
  ['spawnEntity', 'setEntityVelocity', 'startConfiguration'],
  ['interact', 'configurationAcknowledged'],
] as const;

/** A protocol as the library uses it. A built-in one has a number, and its table is shared. */
export interface Dialect {
  number: number | undefined;
  table: Readonly<ProtocolTable>;
}

function dialectOfRow([
  number,
  ,
  setEntityVelocity,
  startConfiguration,
  interact,
  configurationAcknowledged,
]: Row): Dialect {
  const table: ProtocolTable = {
    spawnEntity: SPAWN_ENTITY_ID,
    setEntityVelocity,
    startConfiguration,
    interact,
    configurationAcknowledged,
    velocityFormat: number >= FIRST_WITH_LPVEC3 ? 'lpvec3' : 'i16',
    interactFormat: number >= FIRST_WITH_LPVEC3_INTERACT ? 'lpvec3' : 'action',
    movement: movementOf(number),
  };
  return { number, table };
}

/** Writers look their protocol up at every call. */
let dialectsByName: Map<unknown, Dialect> | undefined;

function builtInDialects(): Map<unknown, Dialect> {
  const dialects = new Map<unknown, Dialect>();
  for (const row of VERSIONS) {
    const dialect = dialectOfRow(row);
    for (const name of [row[0], String(row[0]), ...row[1]]) dialects.set(name, dialect);
  }
  return dialects;
}

let lastFound: { name: unknown; dialect: Dialect } | undefined;

export function findDialect(name: unknown): Dialect | undefined {
  if (lastFound !== undefined && lastFound.name === name) return lastFound.dialect;
  dialectsByName ??= builtInDialects();
  const dialect = dialectsByName.get(name);
  if (dialect !== undefined) lastFound = { name, dialect };
  return dialect;
}

/** The ids that Set Entity Velocity has had, oldest first. */
export const VELOCITY_IDS: readonly number[] = /* @__PURE__ */ (() => [...new Set(VERSIONS.map((row) => row[2]))])();

export function protocolsWithVelocityId(id: number): number[] {
  return VERSIONS.filter((row) => row[2] === id).map(([number]) => number);
}

export function knownProtocols(): string {
  return VERSIONS.map(([number, releases]) => `${number} (${releases.join(', ')})`).join(', ');
}

function checkIds<Key extends string>(
  path: string,
  table: Partial<Record<Key, number>>,
  directions: readonly (readonly Key[])[],
  otherKeys: string[],
): void {
  const keys = [...directions.flat(), ...otherKeys];
  for (const key of Object.keys(table)) expectChoice(`a key of ${path}`, key, keys);
  for (const names of directions) {
    for (const name of names) {
      if (table[name] === undefined) continue;
      expectInteger(`${path}.${name}`, table[name], 0, MAX_PACKET_ID);
      const twin = names.find((other) => other !== name && table[other] === table[name]);
      if (twin !== undefined) throw new RangeError(mustBe(`${path}.${name}`, `unlike ${path}.${twin}`, table[name]));
    }
  }
}

function checkedCopy(protocol: ProtocolTable): ProtocolTable {
  const table = { ...protocol };
  checkIds('protocol', table, IDS_BY_DIRECTION, ['velocityFormat', 'interactFormat', 'movement']);
  expectChoice('protocol.velocityFormat', table.velocityFormat, ['lpvec3', 'i16']);
  table.interactFormat ??= table.velocityFormat === 'i16' ? 'action' : 'lpvec3';
  expectChoice('protocol.interactFormat', table.interactFormat, ['lpvec3', 'action']);
  if (table.movement === undefined) return table;
  expectObject('protocol.movement', table.movement);
  const movement = { ...table.movement };
  const names = [CLIENTBOUND_MOVEMENT, SERVERBOUND_MOVEMENT].map((packets) => packets.map(([name]) => name));
  checkIds('protocol.movement', movement, names, ['layout']);
  expectInteger('protocol.movement.layout', movement.layout, FIRST_PROTOCOL, LAST_PROTOCOL);
  return { ...table, movement };
}

function customDialect(protocol: Protocol): Dialect {
  if (typeof protocol === 'number' || typeof protocol === 'string') {
    throw new RangeError(`protocol must be one of ${knownProtocols()}, or a table of ids, got ${describe(protocol)}`);
  }
  if (typeof protocol !== 'object') throw new TypeError(mustBe('protocol', 'a number, a release or a table', protocol));
  expectObject('protocol', protocol);
  return { number: undefined, table: checkedCopy(protocol) };
}

export function dialectOf(protocol: Protocol): Dialect {
  return findDialect(protocol) ?? customDialect(protocol);
}

/**
 * A new table for `protocol`, to look at or to extend for a release that is not built in.
 *
 * @throws RangeError if the protocol is unknown, with a list of the known ones.
 * @example
 * const next = { ...getProtocol('26.3'), setEntityVelocity: 0x68 };
 */
export function getProtocol(protocol: Protocol): ProtocolTable {
  return checkedCopy(dialectOf(protocol).table);
}

export function expectThreshold(value: unknown): asserts value is number {
  expectInteger('compressionThreshold', value, -1, 2 ** 31 - 1);
}
