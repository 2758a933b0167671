import { describe } from '../../core/arguments.js';
import { fault } from './faults.js';

export type Dictionary = Map<string, string>;

const INT_BYTES = 4;
/** The keys and values that matter are short. Longer strings, such as names, are cut to this. */
const MAX_STRING_LENGTH = 256;

/** Reads the content of one chunk of a .vox file, and never past it. */
export class VoxCursor {
  #at: number;

  constructor(
    readonly file: Uint8Array,
    readonly id: string,
    /** Where the chunk's header starts. */
    readonly offset: number,
    start: number,
    readonly end: number,
  ) {
    this.#at = start;
  }

  get left(): number {
    return this.end - this.#at;
  }

  take(length: number): Uint8Array {
    const start = this.#skip(length);
    return this.file.subarray(start, this.#at);
  }

  int(): number {
    const at = this.#skip(INT_BYTES);
    const { file } = this;
    return file[at] | (file[at + 1] << 8) | (file[at + 2] << 16) | (file[at + 3] << 24);
  }

  float(): number {
    return new DataView(this.file.buffer, this.file.byteOffset).getFloat32(this.#skip(INT_BYTES), true);
  }

  /** The number of items that follow, each of at least `itemBytes`. */
  count(items: string, itemBytes: number): number {
    const count = this.int();
    if (count >= 0 && count * itemBytes <= this.left) return count;
    const cause = `the ${describe(this.id)} chunk declares ${count} ${items}, but has ${this.left} bytes left`;
    throw fault('invalid-size', cause, this.#at - INT_BYTES);
  }

  list<Item>(items: string, itemBytes: number, read: () => Item): Item[] {
    return Array.from({ length: this.count(items, itemBytes) }, read);
  }

  dictionary(): Dictionary {
    return new Map(this.list('attributes', 2 * INT_BYTES, () => [this.#string(), this.#string()] as const));
  }

  #string(): string {
    return String.fromCharCode(...this.take(this.count('bytes of text', 1)).subarray(0, MAX_STRING_LENGTH));
  }

  #skip(length: number): number {
    if (length > this.left) {
      throw fault('invalid-size', `the ${describe(this.id)} chunk is too short for its content`, this.#at);
    }
    this.#at += length;
    return this.#at - length;
  }
}
