import { expectFinite, expectInteger, expectObject } from '../../core/arguments.js';
import type { KinevoxError } from '../../core/errors.js';
import type { Entities } from '../../packets/index.js';
import type { Camera } from '../../voxel/index.js';
import type { MinecraftWorld } from '../world/world.js';
import { frameReplay, type ReplayCameraOptions } from './camera.js';
import type { ChunkHistory } from './chunk-history.js';
import type { EntityHistory } from './entity-history.js';
import { Figures } from './figures.js';
import type { Life } from './life.js';
import { Pacer } from './pacer.js';

/** A row for each live entity, the recording player first. What is not known is NaN. */
export interface ReplayEntities extends Entities {
  /** 3 each: where to draw it, on its way from `position` to where the next packet puts it. */
  shownPosition: Float64Array<ArrayBuffer>;
  /** 2 each: the width and the height of an adult of its type, or 0 for one without a body. */
  size: Float32Array<ArrayBuffer>;
  /** With the option `boxes`, the id that a hit on its box has as `grid`. Otherwise -1. */
  instance: Int32Array<ArrayBuffer>;
}

/** @internal */
export interface Recording {
  durationMs: number;
  startMs: number;
  damage: KinevoxError | undefined;
  chunks: ChunkHistory;
  entities: EntityHistory;
}

/** A recording that can be shown at any time. `openReplay` makes one. */
export class Replay {
  /** The time of the last whole packet. */
  readonly durationMs: number;
  /** When there is first something to see: the time of the first chunk, or 0 if there is none. */
  readonly startMs: number;
  /** If the recording is cut short, the error that says so. It plays up to there. */
  readonly damage: KinevoxError | undefined;
  /** The world at `timeMs`. It is the same object after every seek, and so is its scene. */
  readonly world: MinecraftWorld;
  readonly #recording: Recording;
  readonly #figures: Figures | undefined;
  #time = 0;
  #lives: Life[] = [];
  #seeks = 0;
  #lastSeek = Promise.resolve();

  /** @internal */
  constructor(recording: Recording, world: MinecraftWorld, hasBoxes: boolean) {
    this.durationMs = recording.durationMs;
    this.startMs = recording.startMs;
    this.damage = recording.damage;
    this.world = world;
    this.#recording = recording;
    this.#figures = hasBoxes ? new Figures(world.scene) : undefined;
  }

  /** The time of the last seek that has finished, or 0. */
  get timeMs(): number {
    return this.#time;
  }

  /**
   * Shows the recording after all packets up to and at a time, which is held between 0 and `durationMs`. A seek that
   * changes many chunks pauses now and then. A later seek takes over from it, and both finish together.
   */
  async seek(timeMs: number): Promise<void> {
    expectFinite('timeMs', timeMs);
    this.#lastSeek = this.#show(Math.min(Math.max(timeMs, 0), this.durationMs), ++this.#seeks);
    return this.#lastSeek;
  }

  /** The entities at `timeMs`. The columns belong to the caller. */
  entities(): ReplayEntities {
    const [lives, time] = [this.#lives, this.#time];
    const count = lives.length;
    const entities = {
      count,
      entityId: Int32Array.from(lives, ({ entityId }) => entityId),
      type: Int32Array.from(lives, ({ type }) => type),
      position: new Float64Array(3 * count),
      velocity: new Float64Array(3 * count),
      angles: new Float32Array(3 * count),
      onGround: new Uint8Array(count),
      shownPosition: new Float64Array(3 * count),
      size: Float32Array.from(lives.flatMap(({ body }) => [body.width, body.height])),
      instance: Int32Array.from(lives, (life) => this.#figures?.idOf(life) ?? -1),
    };
    for (const [row, life] of lives.entries()) {
      for (const name of ['position', 'velocity', 'angles'] as const) {
        life[name].copy(life[name].countAt(time) - 1, entities[name], 3 * row);
      }
      const landings = life.onGround.countAt(time);
      entities.onGround[row] = landings === 0 ? 0 : life.onGround.valueAt(landings - 1, 0);
      life.glide(time, entities.shownPosition, 3 * row);
    }
    return entities;
  }

  /** The players among the entities at `timeMs`. Their names are users' text. */
  players(): { entityId: number; uuid: string; name: string }[] {
    return this.#lives.flatMap(({ entityId, player }) => (player === undefined ? [] : [{ entityId, ...player }]));
  }

  /**
   * The way that an entity has come in the last `durationMs`, or since it teleported: points of 3 numbers that end at its
   * `shownPosition`. It is empty for an entity that is not there at `timeMs`.
   */
  trail(entityId: number, durationMs: number): Float64Array<ArrayBuffer> {
    expectInteger('entityId', entityId, -(2 ** 31), 2 ** 31 - 1);
    expectFinite('durationMs', durationMs, 0);
    const life = this.#lives.find((each) => each.entityId === entityId);
    return life?.trail(this.#time - durationMs, this.#time) ?? new Float64Array(0);
  }

  /**
   * A camera that shows an entity and what is around it at `timeMs`: by default the recording player, or else another.
   * It comes closer where blocks are in the way, and without an `azimuth` it takes the side with the most room. Undefined
   * if the entity's place is not known, or there is neither an entity nor a chunk.
   */
  camera(options: ReplayCameraOptions = {}): Required<Camera> | undefined {
    expectObject('options', options);
    return frameReplay(this.world, this.entities(), options);
  }

  /** Every step leaves the world with whole chunks, so a later seek can take over after any of them. */
  async #show(time: number, ticket: number): Promise<void> {
    const { world } = this;
    const stays = this.#recording.chunks.at(time);
    const keys = new Set(stays.map(({ key }) => key));
    world.expectRoom(
      stays.map(({ first }) => first),
      true,
    );
    const leaving = [...world.columns.keys()].filter((key) => !keys.has(key));
    const pacer = new Pacer();
    for (const step of [...leaving, ...stays]) {
      const changed = typeof step === 'number' ? world.put(step, undefined) : world.put(step.key, step.columnAt(time));
      if (!changed || !pacer.isDue) continue;
      await pacer.pause();
      if (ticket !== this.#seeks) return this.#lastSeek;
    }
    this.#time = time;
    this.#lives = this.#recording.entities.at(time);
    this.#figures?.show(this.#lives, time);
  }
}
