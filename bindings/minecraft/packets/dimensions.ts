// How high a dimension is. The server lists the types of dimension while it configures the client, and Login and
// Respawn name one by its place in that list.
import { describe, expectInteger, mustBe } from '../../core/arguments.js';
import type { Cursor } from './cursor.js';
import { skipNbt } from './nbt.js';

export interface Heights {
  /** The y of the lowest blocks. */
  readonly minY: number;
  readonly height: number;
}

/** The game's worlds lie from minus this y to one below it. */
const Y_LIMIT = 2032;
const MAX_TYPES = 65536;

export const OVERWORLD: Heights = { minY: -64, height: 384 };
/** A server leaves out the data of the types that the client has itself. */
const BUILT_IN = /* @__PURE__ */ new Map([
  ['minecraft:overworld', OVERWORLD],
  ['minecraft:overworld_caves', OVERWORLD],
  ['minecraft:the_nether', { minY: 0, height: 256 }],
  ['minecraft:the_end', { minY: 0, height: 256 }],
]);

export const builtInHeights = (name: string): Heights | undefined => BUILT_IN.get(name);

function expectSections(name: string, value: unknown, min: number, max: number): void {
  expectInteger(name, value, min, max);
  if (value % 16 !== 0) throw new RangeError(mustBe(name, 'a multiple of 16', value));
}

export function expectHeight(height: unknown): void {
  expectSections('height', height, 16, 2 * Y_LIMIT);
}

export function expectHeights({ minY, height }: Heights): void {
  expectSections('minY', minY, -Y_LIMIT, Y_LIMIT - 16);
  expectSections('height', height, 16, Y_LIMIT - minY);
}

function readHeights(cursor: Cursor, name: string): Heights {
  const heights = { minY: Number.NaN, height: Number.NaN };
  skipNbt(cursor, (key, value) => {
    if (key === 'min_y') heights.minY = value;
    if (key === 'height') heights.height = value;
  });
  try {
    expectHeights(heights);
  } catch (error) {
    throw cursor.fault('invalid-height', `in the dimension type ${describe(name)}, ${(error as Error).message}`);
  }
  return heights;
}

/** The types in a Registry Data packet, from after its id. Undefined for another registry. */
export function readDimensionTypes(cursor: Cursor, known: number): (Heights | undefined)[] | undefined {
  if (cursor.identifier() !== 'minecraft:dimension_type') return undefined;
  const count = cursor.varInt();
  if (known + count > MAX_TYPES) throw cursor.fault('too-large', `there may be ${MAX_TYPES} types of dimension`);
  const types = Array.from({ length: count }, () => {
    const name = cursor.identifier();
    return cursor.u8() === 0 ? builtInHeights(name) : readHeights(cursor, name);
  });
  cursor.expectEnd();
  return types;
}
