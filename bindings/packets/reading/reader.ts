import { JOB_READ, JOB_TRACK } from '../../../assembly/packets/layout.js';
import { expectArray, expectChoice, expectObject } from '../../core/arguments.js';
import type { Entities } from '../tracking/moves.js';
import type { EntityBatch, TrackedBatch } from './batch.js';
import { Collector } from './collector.js';
import { Connection, type ConnectionOptions, contextFor } from './connection.js';

export interface PacketReaderOptions<Track extends boolean = boolean> extends ConnectionOptions {
  /** Follows every entity, and gives each batch `moves`. */
  track?: Track;
}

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
export class PacketReader<Track extends boolean = boolean> extends Connection {
  readonly #collector: Collector;

  /** @throws RangeError if the protocol is unknown, with a list of the known ones. */
  constructor(options: PacketReaderOptions<Track>) {
    const context = contextFor(options, jobOf(options));
    super(context);
    this.#collector = new Collector(context, options.decrypt);
  }

  override get selfId(): number | undefined {
    return super.selfId;
  }

  override set selfId(id: number | undefined) {
    super.selfId = id;
    if (id !== undefined) this.#collector.world?.adoptSelf();
  }

  /**
   * Takes the next bytes of the stream, cut anywhere, and returns the rows of the frames that they complete.
   * The batch is valid until this reader's next push. `bytes` is free for other use at once.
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
   * @example
   * client.on('raw', (packet) => reader.pushPacket(packet));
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
    const { world } = this.#collector;
    if (world === undefined) throw new TypeError('entities() needs a reader with the option track');
    return world.entities();
  }

  /**
   * Says that the stream is over.
   * @throws PacketError `truncated` if a frame is unfinished; `encrypted`, `wrong-state` or `wrong-protocol` if the
   * stream gave no row and showed why.
   */
  end(): void {
    this.#collector.end();
  }
}
