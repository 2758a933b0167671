// The bases of a beatmap. Those that the map knows are filled in, until the caller sets them.
import type { BaseStore } from '../points/base-store.js';
import type { LiveCurves } from '../points/compile/live-curves.js';
import { basesOf } from '../points/definition.js';
import type { Jumps } from './flight/jumps.js';
import type { Settings } from './load/options.js';
import type { CurveSource } from './timing/channel.js';
import { fill, type KnownBases, SONG_TIME, songTimeAt } from './timing/past.js';

const HEAD_POSITION = 'baseHeadPosition';

export function knownBases(settings: Settings, { standard }: Jumps, songLength: number | undefined): KnownBases {
  const { colors, leftHanded } = settings;
  return {
    baseNote0Color: leftHanded ? colors.right : colors.left,
    baseNote1Color: leftHanded ? colors.left : colors.right,
    baseSaberAColor: colors.left,
    baseSaberBColor: colors.right,
    baseObstaclesColor: colors.wall,
    baseEnvironmentColor0: colors.environment0,
    baseEnvironmentColor1: colors.environment1,
    baseEnvironmentColorW: colors.environmentW,
    baseEnvironmentColor0Boost: colors.environment0Boost,
    baseEnvironmentColor1Boost: colors.environment1Boost,
    baseEnvironmentColorWBoost: colors.environmentWBoost,
    baseNoteJumpMovementSpeed: [settings.njs],
    baseNoteJumpStartBeatOffset: [settings.offset],
    baseJumpDistance: [2 * standard.speed * standard.halfJump],
    basePlayerHeight: [settings.playerHeight],
    baseSongLength: songLength === undefined ? undefined : [songLength],
  };
}

/** The bases that values and frames read, and the compiled curves that must hear when one changes. */
export class CurrentBases {
  /** Where the caller has put the player's head, in world space. A tracker that has lost it gives no place. */
  head: readonly number[] | undefined;
  readonly #store: BaseStore;
  readonly #secondsPerTick: number;
  readonly #listeners: LiveCurves[] = [];
  #followsSong: boolean;
  #clock = 0;

  constructor({ definitions, bases }: CurveSource, known: KnownBases, secondsPerTick: number) {
    this.#store = fill(bases, known);
    this.#secondsPerTick = secondsPerTick;
    this.#followsSong = definitions.some(
      ({ expressions }) =>
        expressions !== undefined && [...expressions.values()].flatMap(basesOf).some(({ name }) => name === SONG_TIME),
    );
  }

  listen(curves: LiveCurves): void {
    this.#listeners.push(curves);
  }

  set(name: string, values: ArrayLike<number>): void {
    this.#write(name, values);
    if (name === SONG_TIME) this.#followsSong = false;
    if (name === HEAD_POSITION) {
      const place = Array.from(values, Math.fround);
      this.head = place.every(Number.isFinite) ? place : undefined;
    }
  }

  advance(seconds: number): void {
    this.#store.advance(seconds);
    // They share the store, and need only learn that it has moved.
    for (const curves of this.#listeners) curves.advance(0);
  }

  /** Brings the song's time to `clock`. */
  moveTo(clock: number): void {
    if (!this.#followsSong || clock === this.#clock) return;
    this.#clock = clock;
    this.#write(SONG_TIME, [songTimeAt(clock, this.#secondsPerTick)]);
  }

  #write(name: string, values: ArrayLike<number>): void {
    this.#store.setBase(name, values);
    for (const curves of this.#listeners) curves.setBase(name, values);
  }
}
