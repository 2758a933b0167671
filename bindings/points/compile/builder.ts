import {
  HEADER_BYTES,
  HEADER_HAS_INNER_NODES,
  HEADER_ROOTS,
  HEADER_ROWS,
  INNER_NODE_TAG,
  NODE_BOUNDS,
  NODE_CHILDREN,
  SLOT_BYTES,
} from '../../../assembly/points/layout.js';
import type { BaseStore } from '../base-store.js';
import type { Definition } from '../definition.js';
import { EasingRows } from './easing-rows.js';
import { writeDefinition } from './heck-pieces.js';
import { LiveCurves } from './live-curves.js';
import { PieceWriter } from './piece-writer.js';
import { SLOT_WORDS, Slots } from './slots.js';

/** Appends a node over the children from number `first` on, of which number 0 lies at `children`. */
function addNode(slots: Slots, children: number, bounds: readonly number[], first: number): void {
  const word = slots.add();
  slots.u32[word] = children + first * SLOT_BYTES;
  for (let i = 0; i < NODE_CHILDREN - 1; i++) {
    slots.f32[word + NODE_BOUNDS / 4 + i] = first + i < bounds.length ? bounds[first + i] : Infinity;
  }
}

/** Compiles curves into one set for the kernel's `sampleCurves`. */
export class CurveSetBuilder {
  /** Keeps the finished set current. Change the bases through this, not through the store. */
  readonly live: LiveCurves;
  readonly #bases: BaseStore;
  readonly #easings = new EasingRows();
  readonly #slots = new Slots();
  readonly #writer = new PieceWriter(this.#slots);
  readonly #roots = new Slots();
  #hasInnerNodes = false;

  constructor(bases: BaseStore) {
    this.#bases = bases;
    this.live = new LiveCurves(bases, this.#easings);
  }

  get count(): number {
    return this.#roots.count;
  }

  /** Returns the curve's id. Ids count up from 0. */
  add(definition: Definition): number {
    this.live.watch(definition, this.#nextOffset());
    return this.addPieces((writer) => writeDefinition(writer, definition, this.#bases, this.#easings));
  }

  /** As `add`, for any front end. `write` returns the upper bounds of all its pieces but the last, in rising order. */
  addPieces(write: (writer: PieceWriter) => number[]): number {
    let children = this.#nextOffset();
    let bounds = write(this.#writer);
    while (bounds.length >= NODE_CHILDREN) {
      const nodes = this.#nextOffset() + INNER_NODE_TAG;
      for (let first = 0; first <= bounds.length; first += NODE_CHILDREN) addNode(this.#slots, children, bounds, first);
      bounds = bounds.filter((_, i) => (i + 1) % NODE_CHILDREN === 0);
      children = nodes;
      this.#hasInnerNodes = true;
    }
    addNode(this.#roots, children, bounds, 0);
    return this.#roots.count - 1;
  }

  /** Gives the curve `id` a further id, without compiling it again. */
  addAlias(id: number): number {
    const word = this.#roots.add();
    this.#roots.u32.copyWithin(word, id * SLOT_WORDS, (id + 1) * SLOT_WORDS);
    return this.#roots.count - 1;
  }

  /** The set, which works at any address that is a multiple of 16. Its length is such a multiple too. */
  finish(): Uint8Array<ArrayBuffer> {
    const roots = this.#nextOffset();
    const rows = roots + this.#roots.count * SLOT_BYTES;
    const words = new Uint32Array(rows / 4 + this.#easings.words.length);
    words[HEADER_ROOTS / 4] = roots;
    words[HEADER_ROWS / 4] = rows;
    words[HEADER_HAS_INNER_NODES / 4] = Number(this.#hasInnerNodes);
    words.set(this.#slots.words(), HEADER_BYTES / 4);
    words.set(this.#roots.words(), roots / 4);
    new Float32Array(words.buffer).set(this.#easings.words, rows / 4);
    return new Uint8Array(words.buffer);
  }

  #nextOffset(): number {
    return HEADER_BYTES + this.#slots.count * SLOT_BYTES;
  }
}
