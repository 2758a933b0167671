import type { Image } from '../../core/image.js';
import type { BaseReference } from '../base-names.js';
import type { BaseStore } from '../base-store.js';
import { basesOf, type Definition } from '../definition.js';
import type { EasingRows } from './easing-rows.js';
import { addPieces } from './pieces.js';
import { Slots } from './slots.js';

interface LiveCurve {
  readonly definition: Definition;
  /** Of its first piece, from the start of the set. */
  readonly offset: number;
}

function isSmoothed({ rate, source }: BaseReference): boolean {
  return rate !== undefined || (source !== undefined && isSmoothed(source));
}

/** Stands among the names of bases for the passing of time. */
const SMOOTHING = '';

/** The curves of a set that read bases. Their pieces are written again, in place, after a base they read changes. */
export class LiveCurves {
  readonly #bases: BaseStore;
  readonly #easings: EasingRows;
  readonly #readers = new Map<string, Set<LiveCurve>>();
  readonly #stale = new Set<LiveCurve>();
  #slots: Slots | undefined;

  constructor(bases: BaseStore, easings: EasingRows) {
    this.#bases = bases;
    this.#easings = easings;
  }

  /** Does nothing for a definition that reads no base. */
  watch(definition: Definition, offset: number): void {
    if (definition.expressions === undefined) return;
    const curve = { definition, offset };
    const readAs = (name: string) => this.#readers.set(name, (this.#readers.get(name) ?? new Set()).add(curve));
    for (const expression of definition.expressions.values()) {
      for (const base of basesOf(expression)) {
        readAs(base.name);
        if (isSmoothed(base)) readAs(SMOOTHING);
      }
    }
  }

  setBase(name: string, values: ArrayLike<number>): void {
    this.#bases.setBase(name, values);
    this.#markStale(name);
  }

  advance(seconds: number): void {
    this.#bases.advance(seconds);
    this.#markStale(SMOOTHING);
  }

  /** Call before sampling. The set lies `setOffset` bytes into `image`. */
  refresh(image: Image, setOffset = 0): void {
    if (this.#stale.size === 0) return;
    this.#slots ??= new Slots();
    for (const { definition, offset } of this.#stale) {
      this.#slots.clear();
      addPieces(this.#slots, definition, this.#bases, this.#easings);
      image.write(setOffset + offset, this.#slots.words());
    }
    this.#stale.clear();
  }

  #markStale(name: string): void {
    for (const curve of this.#readers.get(name) ?? []) this.#stale.add(curve);
  }
}
