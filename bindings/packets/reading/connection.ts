// What readers and rewriters have in common: their options, and the properties that follow the stream.
import { STATE_HANDSHAKE } from '../../../assembly/packets/layout.js';
import { expectChoice, expectInteger, expectObject, mustBe } from '../../core/arguments.js';
import { dialectOf, expectThreshold, type Protocol } from '../protocols/protocol.js';
import { Context } from './context.js';

export type ConnectionState = 'handshake' | 'login' | 'configuration' | 'play';

/** In the order of the kernel's state numbers. */
export const STATES: readonly ConnectionState[] = ['handshake', 'login', 'configuration', 'play'];
const DIRECTIONS = ['clientbound', 'serverbound'] as const;

/** Returns as many bytes as it gets, as `update` of Node's `aes-128-cfb8` does. It is called once for each byte. */
export type Cipher = (bytes: Uint8Array) => Uint8Array;

export interface ConnectionOptions {
  /** `'auto'` takes it from the handshake of a serverbound stream. */
  protocol: Protocol;
  /** The state at the first byte: `'play'` by default, and `'handshake'` with `protocol: 'auto'`. */
  state?: ConnectionState;
  /** `'clientbound'` by default. */
  direction?: 'clientbound' | 'serverbound';
  /**
   * The threshold at the first byte. -1, the default, means no compression. Serverbound, it may also be the threshold
   * that the login will switch to.
   */
  compressionThreshold?: number;
  /** Gets every byte after the login's encryption packet. If `state` is past the login, it gets all. */
  decrypt?: Cipher;
}

export function stateNumber(state: ConnectionState): number {
  expectChoice('state', state, STATES);
  return STATES.indexOf(state);
}

export function expectCallback(name: string, value: unknown, isOptional = true): void {
  if (typeof value !== 'function' && !(isOptional && value === undefined)) {
    throw new TypeError(mustBe(name, 'a function', value));
  }
}

export function contextFor(options: ConnectionOptions, job: number): Context {
  expectObject('options', options);
  const { protocol, direction = 'clientbound', compressionThreshold = -1 } = options;
  const { state = protocol === 'auto' ? 'handshake' : 'play' } = options;
  expectChoice('direction', direction, DIRECTIONS);
  expectThreshold(compressionThreshold);
  expectCallback('decrypt', options.decrypt);
  const context = new Context(job, direction === 'serverbound', stateNumber(state), compressionThreshold);
  if (protocol !== 'auto') context.setDialect(dialectOf(protocol));
  else if (!context.serverbound || context.state !== STATE_HANDSHAKE) {
    throw new RangeError(
      `protocol "auto" needs a serverbound stream from its handshake on, got a ${direction} one in ${state}`,
    );
  }
  return context;
}

/** One direction of one connection. */
export class Connection {
  readonly #context: Context;

  /** @internal */
  constructor(context: Context) {
    this.#context = context;
  }

  /** The protocol number. Undefined for a table of one's own, and with `'auto'` until the handshake. */
  get protocol(): number | undefined {
    return this.#context.dialect?.number;
  }

  /** Follows the stream, and can be set between pushes. */
  get state(): ConnectionState {
    return STATES[this.#context.state];
  }

  set state(state: ConnectionState) {
    const number = stateNumber(state);
    if (this.#context.dialect === undefined && number !== this.#context.state) {
      throw new RangeError(mustBe('state', 'left alone until a handshake has given the protocol', state));
    }
    this.#context.state = number;
  }

  /** -1 without compression. Only the server announces it, so a proxy copies it to its serverbound side. */
  get compressionThreshold(): number {
    return this.#context.threshold;
  }

  set compressionThreshold(threshold: number) {
    expectThreshold(threshold);
    this.#context.threshold = threshold;
  }

  /** The player's entity id, from the server's Login packet. Set it where the stream lacks that packet. */
  get selfId(): number | undefined {
    return this.#context.selfId;
  }

  set selfId(id: number | undefined) {
    if (id !== undefined) expectInteger('selfId', id, -(2 ** 31), 2 ** 31 - 1);
    this.#context.selfId = id;
  }
}
