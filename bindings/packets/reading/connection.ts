// What readers and rewriters have in common: their options, and the checks of what can be set later.
import { STATE_HANDSHAKE } from '../../../assembly/packets/layout.js';
import { expectChoice, expectFunction, expectInteger, expectObject, mustBe } from '../../core/arguments.js';
import { dialectOf, expectThreshold, type Protocol } from '../protocols/protocol.js';
import type { Inflate } from '../selecting/compression.js';
import type { PacketSelection } from '../selecting/selection.js';
import { Context } from './context.js';

/** The phases of a connection, each of which gives the packet ids its own meanings. */
export type ConnectionState = 'handshake' | 'login' | 'configuration' | 'play';

/** In the order of the kernel's state numbers. */
export const STATES: readonly ConnectionState[] = ['handshake', 'login', 'configuration', 'play'];
const DIRECTIONS = ['clientbound', 'serverbound'] as const;

/** Returns as many bytes as it gets, as `update` of Node's `aes-128-cfb8` does. It is called once for each byte. */
export type Cipher = (bytes: Uint8Array) => Uint8Array;

/** What a stream is, and what a reader takes from it. */
export interface PacketReaderOptions<Track extends boolean = boolean> {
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
  /** Follows every entity, and gives each batch `moves`, `hits` and `newPlayers`. */
  track?: Track;
  /** The packets to hand over whole, in each batch's `selected`. */
  select?: PacketSelection;
  /** Inflates the selected packets in place of fflate. It is never called for another packet. */
  inflate?: Inflate;
  /** Gives each batch the memory of the one before, so that it is valid only until the next push. */
  reuse?: boolean;
}

export function stateNumber(state: ConnectionState): number {
  expectChoice('state', state, STATES);
  return STATES.indexOf(state);
}

export function expectCallback(name: string, value: unknown, isOptional = true): void {
  if (value !== undefined || !isOptional) expectFunction(name, value);
}

/** Checks the options that say how results are handed over. */
export function expectResultOptions({ inflate, reuse = false }: Pick<PacketReaderOptions, 'inflate' | 'reuse'>): void {
  expectCallback('inflate', inflate);
  expectChoice('reuse', reuse, [true, false]);
}

export function contextFor(options: PacketReaderOptions, job: number, readsVectors = true): Context {
  expectObject('options', options);
  const { protocol, direction = 'clientbound', compressionThreshold = -1 } = options;
  const { state = protocol === 'auto' ? 'handshake' : 'play' } = options;
  expectChoice('direction', direction, DIRECTIONS);
  expectThreshold(compressionThreshold);
  expectCallback('decrypt', options.decrypt);
  expectResultOptions(options);
  const context = new Context(job, direction === 'serverbound', stateNumber(state), compressionThreshold, readsVectors);
  if (options.select !== undefined) context.select(options.select);
  if (protocol !== 'auto') context.setDialect(dialectOf(protocol));
  else if (!context.serverbound || context.state !== STATE_HANDSHAKE) {
    throw new RangeError(
      `protocol "auto" needs a serverbound stream from its handshake on, got a ${direction} one in ${state}`,
    );
  }
  return context;
}

export function setState(context: Context, state: ConnectionState): void {
  const number = stateNumber(state);
  if (context.dialect === undefined && number !== context.state) {
    throw new RangeError(mustBe('state', 'left alone until a handshake has given the protocol', state));
  }
  context.state = number;
}

export function setThreshold(context: Context, threshold: number): void {
  expectThreshold(threshold);
  context.threshold = threshold;
}

export function setSelfId(context: Context, id: number | undefined): void {
  if (id !== undefined) expectInteger('selfId', id, -(2 ** 31), 2 ** 31 - 1);
  context.selfId = id;
}
