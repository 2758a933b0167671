// The packets that make a world, in each protocol.
import { mustBe } from '../../core/arguments.js';
import { getProtocol } from '../../packets/index.js';

export interface Dialect {
  readonly number: number;
  readonly chunk: number;
  readonly unload: number;
  readonly blockChange: number;
  readonly sectionChange: number;
  readonly login: number;
  readonly respawn: number;
  readonly startConfiguration: number;
}

/** In the configuration state. */
export const REGISTRY_DATA = 0x07;

/** From here on, heightmaps are a list and not NBT, and the longs of a palette have no count before them. */
export const FIRST_WITHOUT_COUNTS = 770;
/** From here on, a section counts its fluids as well as its blocks. */
export const FIRST_WITH_FLUID_COUNT = 775;

type Era = [first: number, chunk: number, unload: number, blockChange: number, sectionChange: number];

const ERAS: Era[] = [
  [777, 0x2e, 0x26, 0x08, 0x56],
  [775, 0x2d, 0x25, 0x08, 0x54],
  [773, 0x2c, 0x25, 0x08, 0x52],
  [770, 0x27, 0x21, 0x08, 0x4d],
  [768, 0x28, 0x22, 0x09, 0x4e],
  [767, 0x27, 0x21, 0x09, 0x49],
];

const dialects = /* @__PURE__ */ new Map<unknown, Dialect>();

function createDialect(protocol: number | string): Dialect {
  if (typeof protocol !== 'number' && typeof protocol !== 'string') {
    throw new TypeError(mustBe('protocol', 'a number or a release', protocol));
  }
  // A built-in table has all of these.
  const { startConfiguration, movement } = getProtocol(protocol) as Required<ReturnType<typeof getProtocol>>;
  const { layout: number, login, respawn } = movement as Required<typeof movement>;
  const [, chunk, unload, blockChange, sectionChange] = ERAS.find(([first]) => first <= number) as Era;
  return { number, chunk, unload, blockChange, sectionChange, login, respawn, startConfiguration };
}

/** @throws RangeError if the protocol is unknown, with a list of the known ones. */
export function dialectOf(protocol: number | string): Dialect {
  const dialect = dialects.get(protocol) ?? createDialect(protocol);
  dialects.set(protocol, dialect);
  return dialect;
}

/** The ids that a reader must hand over. */
export function selectionOf({ number: _, ...ids }: Dialect): { play: number[]; configuration: number[] } {
  return { play: Object.values(ids), configuration: [REGISTRY_DATA] };
}
