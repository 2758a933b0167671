// Turns the packets that a reader selected into changes of a world.
import { mustBe } from '../../core/arguments.js';
import { KinevoxError } from '../../core/errors.js';
import type { Selected } from '../../packets/index.js';
import { type Column, cellOf, isWithinLimit, keyOf } from '../blocks/column.js';
import { type Section, unpackIndices } from '../blocks/section.js';
import { checkedState, readChunk } from './chunk.js';
import { Cursor } from './cursor.js';
import { builtInHeights, type Heights, readDimensionTypes } from './dimensions.js';
import { type Dialect, REGISTRY_DATA } from './protocols.js';

/** Takes what packets do. It hears of a packet only when all of it has been checked. */
export interface WorldEvents {
  load(column: Column): void;
  unload(key: number): void;
  /** `changes` are pairs of a cell and a state. The chunk may not be loaded. */
  change(key: number, changes: number[]): void;
  /** All chunks go. */
  clear(): void;
}

/** What earlier packets have said about dimensions. */
export interface Setting {
  readonly types: readonly (Heights | undefined)[];
  /** Whether `types` are from before this configuration, so that new ones replace them. */
  readonly areTypesOld: boolean;
  /** Undefined before a Login or a Respawn. */
  readonly dimension: string | undefined;
  readonly heights: Heights;
}

export type OnError = (error: KinevoxError) => void;

export class Decoder {
  setting: Setting;

  /** `fallback` are the heights of a dimension about which nothing is known. */
  constructor(
    private readonly dialect: Dialect,
    private readonly fallback: Heights,
  ) {
    this.setting = { types: [], areTypesOld: false, dimension: undefined, heights: fallback };
  }

  /** Reads one row. Without `onError`, a bad packet throws, with the row as its `index`. */
  read(selected: Selected, row: number, events: WorldEvents, onError: OnError | undefined): void {
    try {
      const id = selected.id[row];
      const cursor = new Cursor(selected.packet(row), () => `Packet 0x${id.toString(16)}`);
      cursor.varInt();
      if (selected.state[row] === 'play') this.#readPlay(id, cursor, events);
      else if (id === REGISTRY_DATA) this.#readRegistry(cursor);
    } catch (error) {
      if (!(error instanceof KinevoxError)) throw error;
      Object.assign(error, { index: row });
      if (onError === undefined) throw error;
      onError(error);
    }
  }

  #readPlay(id: number, cursor: Cursor, events: WorldEvents): void {
    const { dialect } = this;
    if (id === dialect.chunk) events.load(this.#readColumn(cursor));
    else if (id === dialect.unload) readUnload(cursor, events);
    else if (id === dialect.blockChange) readBlockChange(cursor, events);
    else if (id === dialect.sectionChange) readSectionChange(cursor, events);
    else if (id === dialect.login) this.#readLogin(cursor, events);
    else if (id === dialect.respawn) this.#readRespawn(cursor, events);
    else if (id === dialect.startConfiguration) {
      this.setting = { ...this.setting, areTypesOld: true, dimension: undefined };
      events.clear();
    }
  }

  #readRegistry(cursor: Cursor): void {
    cursor.name = () => 'Registry Data';
    const kept = this.setting.areTypesOld ? [] : this.setting.types;
    const types = readDimensionTypes(cursor, kept.length);
    if (types !== undefined) this.setting = { ...this.setting, types: kept.concat(types), areTypesOld: false };
  }

  #readColumn(cursor: Cursor): Column {
    const { minY, height } = this.setting.heights;
    const sections: Section[] = [];
    const { x, z } = readChunk(cursor, this.dialect, height, unpackIndices, (section) => {
      sections.push(typeof section === 'number' ? section : { ...section, longs: section.longs.slice() });
    });
    return { x, z, bottom: minY / 16, sections };
  }

  #readLogin(cursor: Cursor, events: WorldEvents): void {
    cursor.name = () => 'Login';
    // The player's id, hardcore, the names of all dimensions, the most players, two distances and three flags.
    cursor.take(5);
    for (let left = cursor.varInt(); left > 0; left--) cursor.take(cursor.varInt());
    for (let left = 3; left > 0; left--) cursor.varInt();
    cursor.take(3);
    this.setting = this.#readDimension(cursor);
    events.clear();
  }

  #readRespawn(cursor: Cursor, events: WorldEvents): void {
    cursor.name = () => 'Respawn';
    const setting = this.#readDimension(cursor);
    if (setting.dimension === this.setting.dimension) return;
    this.setting = setting;
    events.clear();
  }

  #readDimension(cursor: Cursor): Setting {
    const [type, dimension] = [cursor.varInt(), cursor.identifier()];
    const heights = this.setting.types[type] ?? builtInHeights(dimension) ?? this.fallback;
    return { ...this.setting, areTypesOld: true, dimension, heights };
  }
}

function readUnload(cursor: Cursor, events: WorldEvents): void {
  cursor.name = () => 'Unload Chunk';
  const [z, x] = [cursor.i32(), cursor.i32()];
  cursor.expectEnd();
  if (isWithinLimit(x, z)) events.unload(keyOf(x, z));
}

function readBlockChange(cursor: Cursor, events: WorldEvents): void {
  cursor.name = () => 'Block Update';
  // 26 bits of x, 26 of z and 12 of y.
  const [high, low] = [cursor.i32(), cursor.i32()];
  const [x, z, y] = [high >> 6, ((high << 26) >> 6) | (low >>> 12), (low << 20) >> 20];
  cursor.name = () => `Chunk (${x >> 4}, ${z >> 4}), the change of block (${x}, ${y}, ${z})`;
  const state = checkedState(cursor, cursor.varInt());
  cursor.expectEnd();
  events.change(keyOf(x >> 4, z >> 4), [cellOf(x, y, z), state]);
}

function readSectionChange(cursor: Cursor, events: WorldEvents): void {
  cursor.name = () => 'Update Section Blocks';
  // 22 bits of x, 22 of z and 20 of y, in sections.
  const [high, low] = [cursor.i32(), cursor.i32()];
  const [x, z, y] = [high >> 10, ((high << 22) >> 10) | (low >>> 20), (low << 12) >> 12];
  cursor.name = () => `Chunk (${x}, ${z}), the changes at y = ${16 * y}`;
  const changes = [];
  for (let left = cursor.varInt(); left > 0; left--) {
    // The state, and 4 bits each of x, z and y.
    const record = cursor.varInt();
    changes.push(cellOf(record >> 8, 16 * y + (record & 15), record >> 4), checkedState(cursor, record >>> 12));
  }
  cursor.expectEnd();
  events.change(keyOf(x, z), changes);
}

export function selectedOf(batch: { selected: Selected }): Selected {
  if (typeof batch?.selected?.packet === 'function') return batch.selected;
  throw new TypeError(mustBe('batch', 'a batch from a reader', batch));
}
