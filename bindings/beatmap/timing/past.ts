import { BaseStore } from '../../points/base-store.js';
import type { Definition } from '../../points/definition.js';
import type { CurveSource } from './channel.js';

export const SONG_TIME = 'baseSongTime';

/** By name. A base that the settings leave open is undefined. */
export type KnownBases = Record<string, readonly number[] | undefined>;

export function fill(store: BaseStore, known: KnownBases): BaseStore {
  for (const [name, values] of Object.entries(known)) if (values !== undefined) store.setBase(name, values);
  return store;
}

/** Samples the map at moments that have gone by, for which only the bases that the map knows have a value. */
export class Past {
  readonly #curves: CurveSource;

  constructor(
    readonly definitions: Definition[],
    known: KnownBases,
    readonly secondsPerTick: number,
  ) {
    this.#curves = { definitions, bases: fill(new BaseStore(), known) };
  }

  /** Valid until the next call. */
  at(clock: number): CurveSource {
    this.#curves.bases.setBase(SONG_TIME, [songTimeAt(clock, this.secondsPerTick)]);
    return this.#curves;
  }
}

export function songTimeAt(clock: number, secondsPerTick: number): number {
  return Number.isFinite(clock) ? clock * secondsPerTick : 0;
}
