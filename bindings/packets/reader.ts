import { expectArray, expectChoice, expectObject } from '../core/arguments.js';
import type { EntityBatch } from './batch.js';
import { expectThreshold, getProtocol, type Protocol } from './protocol.js';
import { Scanner } from './scanner.js';

/** In the order of the kernel's state numbers. */
const STATES = ['handshake', 'login', 'configuration', 'play'] as const;
const DIRECTIONS = ['clientbound', 'serverbound'] as const;

export type ConnectionState = 'handshake' | 'login' | 'configuration' | 'play';

export interface PacketReaderOptions {
  protocol: Protocol;
  /** The state at the first byte, `'play'` by default. */
  state?: ConnectionState;
  /** `'clientbound'` by default. */
  direction?: 'clientbound' | 'serverbound';
  /**
   * The threshold at the first byte. -1, the default, means no compression. A serverbound reader also takes the
   * threshold that its login will switch to.
   */
  compressionThreshold?: number;
}

export function stateNumber(state: ConnectionState): number {
  expectChoice('state', state, STATES);
  return STATES.indexOf(state);
}

/**
 * Reads one direction of one decrypted connection into columns.
 *
 * @example
 * const reader = new PacketReader({ protocol: '1.21.11', state: 'login' });
 * socket.on('data', (bytes) => {
 *   const { count, entityId, vector } = reader.push(bytes);
 * });
 */
export class PacketReader {
  readonly #scanner: Scanner;

  /** @throws RangeError if the protocol is unknown, with a list of the known ones. */
  constructor(options: PacketReaderOptions) {
    expectObject('options', options);
    const { protocol, state = 'play', direction = 'clientbound', compressionThreshold = -1 } = options;
    expectChoice('direction', direction, DIRECTIONS);
    expectThreshold(compressionThreshold);
    this.#scanner = new Scanner(getProtocol(protocol), direction, stateNumber(state), compressionThreshold);
  }

  /** Follows the stream, and can be set between pushes. */
  get state(): ConnectionState {
    return STATES[this.#scanner.state];
  }

  set state(state: ConnectionState) {
    this.#scanner.state = stateNumber(state);
  }

  /** -1 without compression. Only the server announces it, so a proxy copies it to its serverbound reader. */
  get compressionThreshold(): number {
    return this.#scanner.threshold;
  }

  set compressionThreshold(threshold: number) {
    expectThreshold(threshold);
    this.#scanner.threshold = threshold;
  }

  /**
   * Takes the next bytes of the stream, cut anywhere, and returns the rows of the frames that they complete.
   * The batch is valid until this reader's next push. `bytes` is free for other use at once.
   *
   * @throws PacketError at a malformed frame, with the rows before it as `batch`. Later calls throw it again.
   */
  push(bytes: Uint8Array): EntityBatch {
    expectArray('bytes', bytes, 'Uint8Array');
    return this.#scanner.push(bytes);
  }

  /**
   * Says that the stream is over.
   * @throws PacketError `truncated` if a frame is unfinished.
   */
  end(): void {
    this.#scanner.end();
  }
}
