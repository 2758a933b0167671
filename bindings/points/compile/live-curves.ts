import type { Image } from '../../core/image.js';
import type { BaseReference } from '../base-names.js';
import type { BaseStore } from '../base-store.js';
import { basesOf, type Definition } from '../definition.js';
import type { EasingRows } from './easing-rows.js';
import { writeDefinition } from './heck-pieces.js';
import { PieceWriter } from './piece-writer.js';
import { Slots } from './slots.js';

/** Where the pieces of a curve lie, in bytes from the start of the set. */
export interface ByteRange {
  readonly offset: number;
  bytes: number;
}

interface LiveCurve extends ByteRange {
  readonly definition: Definition;
  /** The version in which it was last written. */
  version: number;
}

function isSmoothed({ rate, source }: BaseReference): boolean {
  return rate !== undefined || (source !== undefined && isSmoothed(source));
}

/** Stands among the names of bases for the passing of time. */
const SMOOTHING = '';

/** The curves of a set that read bases. Their pieces are written again, in place, after a base they read changes. */
export class LiveCurves {
  /** Counts the refreshes that wrote something, so that a copy of the set can catch up. */
  version = 0;
  readonly #curves: LiveCurve[] = [];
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
    const curve = { definition, offset, bytes: 0, version: 0 };
    this.#curves.push(curve);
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
    const writer = new PieceWriter(this.#slots);
    this.version++;
    for (const curve of this.#stale) {
      this.#slots.clear();
      writeDefinition(writer, curve.definition, this.#bases, this.#easings);
      const words = this.#slots.words();
      image.write(setOffset + curve.offset, words);
      curve.bytes = words.byteLength;
      curve.version = this.version;
    }
    this.#stale.clear();
  }

  /** What has been written after `version`, in rising order. */
  changesSince(version: number): ByteRange[] {
    return version === this.version ? [] : this.#curves.filter((curve) => curve.version > version);
  }

  #markStale(name: string): void {
    for (const curve of this.#readers.get(name) ?? []) this.#stale.add(curve);
  }
}
