import { JOB_READ, JOB_TRACK } from '../../../assembly/packets/layout.js';
import { expectArray, expectChoice, expectObject } from '../../core/arguments.js';
import type { Entities } from '../tracking/moves.js';
import type { Player } from '../tracking/players.js';
import type { EntityBatch, TrackedBatch } from './batch.js';
import { Collector } from './collector.js';
import {
  type ConnectionState,
  contextFor,
  type PacketReaderOptions,
  STATES,
  setSelfId,
  setState,
  setThreshold,
} from './connection.js';

export type BatchOf<Track extends boolean> = [Track] extends [true] ? TrackedBatch : EntityBatch;

export function jobOf(options: { track?: boolean }): number {
  expectObject('options', options);
  const { track = false } = options;
  expectChoice('track', track, [true, false]);
  return track ? JOB_TRACK : JOB_READ;
}

/**
 * Reads one direction of one connection into columns.
 *
 * @example
 * const reader = new PacketReader({ protocol: '1.21.11', state: 'login', track: true });
 * socket.on('data', (bytes) => {
 *   const { count, entityId, position } = reader.push(bytes).moves;
 * });
 */
export class PacketReader<Track extends boolean = boolean> {
  readonly #collector: Collector;

  /** @throws RangeError if the protocol is unknown, with a list of the known ones. */
  constructor(options: PacketReaderOptions<Track>) {
    this.#collector = new Collector(contextFor(options, jobOf(options)), options);
  }

  /** The protocol number. Undefined for a table of one's own, and with `'auto'` until the handshake. */
  get protocol(): number | undefined {
    return this.#collector.context.dialect?.number;
  }

  /** Follows the stream, and can be set between pushes. */
  get state(): ConnectionState {
    return STATES[this.#collector.context.state];
  }

  /** Holds from the next frame on. */
  set state(state: ConnectionState) {
    setState(this.#collector.context, state);
  }

  /** -1 without compression. Only the server announces it, so a proxy copies it to its serverbound reader. */
  get compressionThreshold(): number {
    return this.#collector.context.threshold;
  }

  /** Holds from the next frame on. -1 is no compression. */
  set compressionThreshold(threshold: number) {
    setThreshold(this.#collector.context, threshold);
  }

  /** The player's entity id, from the server's Login packet. Set it where the stream lacks that packet. */
  get selfId(): number | undefined {
    return this.#collector.context.selfId;
  }

  /** Tells the player's entity id where the stream does not. */
  set selfId(id: number | undefined) {
    setSelfId(this.#collector.context, id);
    if (id !== undefined) this.#collector.adoptSelf();
  }

  /**
   * Takes the next bytes of the stream, cut anywhere, and returns the rows of the frames that they complete.
   * The batch belongs to the caller, and `bytes` is free for other use at once.
   *
   * @throws PacketError at a malformed frame, with the rows before it as `batch`. Later calls throw it again.
   */
  push(bytes: Uint8Array): BatchOf<Track> {
    expectArray('bytes', bytes, 'Uint8Array');
    return this.#collector.push(bytes) as BatchOf<Track>;
  }

  /**
   * As `push`, for one packet that has no frame, compression or encryption: its id and body. Offsets count such bytes.
   *
   * @throws PacketError at a malformed packet. The next one can be pushed all the same.
   * @example
   * client.on('packet', (_data, _meta, _parsed, packet) => reader.pushPacket(packet));
   */
  pushPacket(packet: Uint8Array): BatchOf<Track> {
    expectArray('packet', packet, 'Uint8Array');
    return this.#collector.pushPacket(packet) as BatchOf<Track>;
  }

  /**
   * The live entities as they are now: the player first, if it is known. The columns belong to the caller.
   * @throws TypeError without the option `track`.
   */
  entities(): Entities {
    return this.#collector.entities();
  }

  /**
   * The live entities that are players: the own player first, if the stream has named it.
   * @throws TypeError without the option `track`.
   */
  players(): Player[] {
    return this.#collector.players();
  }

  /**
   * Says that the stream is over, and gives the tracker's memory back. `entities` and `players` still answer.
   * @throws PacketError `truncated` if a frame is unfinished; `encrypted`, `wrong-state` or `wrong-protocol` if the
   * stream showed that it is not what the options say.
   */
  end(): void {
    this.#collector.end();
  }
}
