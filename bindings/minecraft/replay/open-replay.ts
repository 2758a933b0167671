// Reads a recording once, into histories that can show any time of it. A zip cannot be read from the middle, and the
// blocks and moves take less room than the packets, of which most bytes are light.
import { expectChoice, expectFunction, expectObject, expectPositive } from '../../core/arguments.js';
import { KinevoxError, sizeError } from '../../core/errors.js';
import { type ReplayInfo, type ReplayOptions, readReplay, type TrackedReplayBatch } from '../../packets/index.js';
import { Decoder, type OnError } from '../packets/decoder.js';
import type { Heights } from '../packets/dimensions.js';
import { dialectOf, selectionOf } from '../packets/protocols.js';
import { checkedColors } from '../tables/looks.js';
import { checkedHeights, MinecraftWorld, type WorldOptions } from '../world/world.js';
import { ChunkHistory } from './chunk-history.js';
import { EntityHistory } from './entity-history.js';
import { Pacer } from './pacer.js';
import { Replay } from './replay.js';
import type { Budget } from './series.js';

const DEFAULT_MAX_BYTES = 2 ** 30;

/** Those of a world and of `readReplay`, and these. `protocol` is needed only where the recording does not name it. */
export interface OpenReplayOptions
  extends Partial<WorldOptions>,
    Pick<ReplayOptions, 'state' | 'metadata' | 'onProgress'> {
  /** Puts the entities into the world's scene as boxes, on layer 4. Default: false. */
  boxes?: boolean;
  /** The most memory that the chunks and moves of the whole recording may take, by an estimate. Default: 1 GiB. */
  maxBytes?: number;
  /** Gets the error of each malformed chunk or block packet, which is then left out. Without it, opening fails. */
  onError?: OnError;
  /** Stops the opening, which then fails with the signal's reason. */
  signal?: {
    /** As an `AbortSignal`'s. */
    throwIfAborted(): void;
  };
}

class Index implements Budget {
  readonly chunks = new ChunkHistory(this);
  readonly entities: EntityHistory;
  startMs: number | undefined;
  readonly #decoder: Decoder;
  #bytes = 0;

  constructor(
    readonly protocol: number,
    heights: Heights,
    private readonly maxBytes: number,
  ) {
    this.entities = new EntityHistory(dialectOf(protocol), this);
    this.#decoder = new Decoder(dialectOf(protocol), heights);
  }

  spend(bytes: number): void {
    this.#bytes += bytes;
    if (this.#bytes <= this.maxBytes) return;
    throw sizeError('too-large', `The replay takes more than the limit of ${this.maxBytes} bytes of memory`);
  }

  add(batch: TrackedReplayBatch, onError: OnError | undefined): void {
    const { chunks } = this;
    const { selected } = batch;
    for (let row = 0; row < selected.count; row++) {
      // A recording's clock may step back.
      chunks.time = Math.max(chunks.time, selected.timeMs[row]);
      this.#decoder.read(selected, row, chunks, onError);
      if (chunks.count > 0) this.startMs ??= chunks.time;
    }
    this.entities.add(batch);
  }
}

const isCut = (error: unknown): error is KinevoxError =>
  error instanceof KinevoxError && (error.code === 'truncated' || error.code === 'invalid-zip');

/**
 * Opens a ReplayMod recording, zipped (`.mcpr`) or bare (`.tmcpr`), at time 0. One that is cut short opens as far as it
 * goes, and says so in `damage`.
 *
 * @throws KinevoxError as `readReplay` and `MinecraftWorld.apply` do, and RangeError `too-large` past `maxBytes`.
 * @example
 * const replay = await openReplay(await openAsBlob('match.mcpr'));
 * await replay.seek(90_000);
 * console.table(replay.players());
 */
export async function openReplay(
  source: Uint8Array | Blob | AsyncIterable<Uint8Array>,
  options: OpenReplayOptions = {},
): Promise<Replay> {
  expectObject('options', options);
  const {
    protocol,
    state,
    metadata,
    onProgress,
    onError,
    signal,
    boxes = false,
    maxBytes = DEFAULT_MAX_BYTES,
  } = options;
  if (protocol !== undefined) dialectOf(protocol);
  for (const [name, callback] of Object.entries({ onProgress, onError }))
    if (callback !== undefined) expectFunction(name, callback);
  expectChoice('boxes', boxes, [false, true]);
  expectPositive('maxBytes', maxBytes);
  const [heights, colors] = [checkedHeights(options), checkedColors(options.colors)];

  let index: Index | undefined;
  let [durationMs, hasPackets] = [0, false];
  let damage: KinevoxError | undefined;
  const select = (number: number | undefined) => {
    index = new Index(number as number, heights, maxBytes);
    return selectionOf(dialectOf(index.protocol));
  };
  const watch = (info: ReplayInfo) => {
    signal?.throwIfAborted();
    durationMs = Math.max(durationMs, info.timeMs);
    onProgress?.(info);
  };
  const pacer = new Pacer();
  try {
    for await (const batch of readReplay(source, {
      protocol,
      state,
      metadata,
      select,
      track: true,
      onProgress: watch,
    })) {
      index?.add(batch, onError);
      hasPackets = true;
      if (pacer.isDue) await pacer.pause();
    }
  } catch (error) {
    if (!hasPackets || !isCut(error)) throw error;
    damage = error;
  }
  if (index === undefined || !hasPackets)
    throw new KinevoxError('invalid-replay', 'The recording has no world and no entities');

  const { chunks, entities, startMs = 0 } = index;
  durationMs = Math.max(durationMs, chunks.time, entities.time);
  const world = new MinecraftWorld({ protocol: index.protocol, colors, ...heights });
  const replay = new Replay({ durationMs, startMs, damage, chunks, entities }, world, boxes);
  await replay.seek(0);
  return replay;
}
