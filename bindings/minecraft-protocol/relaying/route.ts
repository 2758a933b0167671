import { describe, expectObject, expectString, mustBe } from '../../core/arguments.js';
import { KinevoxError } from '../../core/errors.js';
import type { Parsed, Schema } from '../client.js';
import { idOf } from '../schemas.js';
import type { Hook, Hooks } from '../types.js';

export type State = 'play' | 'configuration';
export type Direction = 'toPlayer' | 'toServer';

const STATES: State[] = ['play', 'configuration'];
const END_OF_PLAY = { toPlayer: 'start_configuration', toServer: 'configuration_acknowledged' };
const END_OF_CONFIGURATION = 'finish_configuration';

/** Refuses the result of an async callback. Its rejection would otherwise end the process. */
export function expectNoPromise(name: string, result: unknown): void {
  if (!(result instanceof Promise)) return;
  result.catch(() => undefined);
  throw new TypeError(`${name} must not be async, got a Promise`);
}

/** The packets of one direction: their names, their fields and their hooks. */
export class Route {
  /** By state, the id of the packet that ends it. */
  readonly endIds: Record<State, number | undefined>;
  readonly #schemas: Record<State, Schema>;
  readonly #hooks = { play: new Map<number, [string, Hook]>(), configuration: new Map<number, [string, Hook]>() };

  constructor(
    readonly direction: Direction,
    schemas: Record<State, Schema>,
    hooks: Hooks,
  ) {
    this.#schemas = schemas;
    this.endIds = {
      play: this.idOf('play', END_OF_PLAY[direction]),
      configuration: this.idOf('configuration', END_OF_CONFIGURATION),
    };
    for (const [name, hook] of Object.entries(hooks)) {
      const ids = STATES.map((state) => this.idOf(state, name));
      if (ids.every((id) => id === undefined)) throw this.#unknownName(`a key of ${direction}`, name);
      for (const [i, id] of ids.entries()) if (id !== undefined) this.#hooks[STATES[i]].set(id, [name, hook]);
    }
  }

  idOf(state: State, name: string): number | undefined {
    return idOf(this.#schemas[state], name);
  }

  hookedIds(state: State): number[] {
    return [...this.#hooks[state].keys()];
  }

  /** A packet for `current` if that state has one of this name, or else for the play state. */
  encode(current: State, name: string, params: unknown): { state: State; packet: Buffer } {
    expectString('name', name);
    expectObject('params', params);
    const state = this.idOf(current, name) === undefined ? 'play' : current;
    if (this.idOf(state, name) === undefined) throw this.#unknownName('name', name);
    return { state, packet: this.#serialize(state, name, params) };
  }

  /** Gives the packet to its hook, if it has one: returns another in its place, null to drop it, or undefined. */
  applyHook(state: State, id: number, bytes: Uint8Array): Uint8Array | null | undefined {
    const hooked = this.#hooks[state].get(id);
    if (hooked === undefined) return undefined;
    const [name, hook] = hooked;
    const { data, metadata, fullBuffer } = this.#parse(state, name, bytes);
    const result: unknown = hook(data.params ?? {});
    if (result === undefined) return undefined;
    const path = `${this.direction}.${name}`;
    expectNoPromise(path, result);
    if (typeof result !== 'object')
      throw new TypeError(mustBe(`the result of ${path}`, 'an object, null or undefined', result));
    if (result === null && id === this.endIds[state]) {
      throw new TypeError(`${path} must not drop its packet, or the two sides would be in different states`);
    }
    // Bytes that the schema does not know of still belong to the packet.
    return result && Buffer.concat([this.#serialize(state, name, result), fullBuffer.subarray(metadata.size)]);
  }

  #parse(state: State, name: string, bytes: Uint8Array): Parsed {
    try {
      return this.#schemas[state].parsePacketBuffer(
        'packet',
        Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length),
      );
    } catch (cause) {
      const message = `minecraft-protocol cannot parse a packet of ${bytes.length} bytes for ${this.direction}.${name}`;
      throw new KinevoxError('invalid-packet', message, { cause });
    }
  }

  #serialize(state: State, name: string, params: object): Buffer {
    try {
      return this.#schemas[state].createPacketBuffer('packet', { name, params });
    } catch (cause) {
      const problem = cause instanceof Error ? cause.message : describe(cause);
      throw new TypeError(`The fields do not fit the packet ${name}: ${problem}`, { cause });
    }
  }

  #unknownName(what: string, name: string): RangeError {
    const receiver = this.direction === 'toPlayer' ? 'a player' : 'a server';
    return new RangeError(mustBe(what, `minecraft-protocol's name for a packet that ${receiver} receives`, name));
  }
}
