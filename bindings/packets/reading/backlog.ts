/** V8 keeps an array of this size inside its own heap, where it is cheap to make. */
const SMALL_BYTES = 64;
/** More than a head and its header. Room for more is given up after use. */
const MAX_IDLE_BYTES = 4096;

const NOTHING = /* @__PURE__ */ new Uint8Array(0);

function copyBytes(source: Uint8Array, start: number, length: number, target: Uint8Array, at: number): void {
  if (length > SMALL_BYTES) target.set(source.subarray(start, start + length), at);
  else for (let i = 0; i < length; i++) target[at + i] = source[start + i];
}

/** The start of a frame that could not be read yet. */
export class Backlog {
  length = 0;
  #bytes = NOTHING;

  append(source: Uint8Array, start: number, end: number): void {
    const length = this.length + end - start;
    if (length > this.#bytes.length) {
      const larger = new Uint8Array(Math.max(SMALL_BYTES, length, 2 * this.#bytes.length));
      larger.set(this.#bytes);
      this.#bytes = larger;
    }
    copyBytes(source, start, end - start, this.#bytes, this.length);
    this.length = length;
  }

  copyTo(memory: Uint8Array, address: number): void {
    copyBytes(this.#bytes, 0, this.length, memory, address);
  }

  clear(): void {
    this.length = 0;
    if (this.#bytes.length > MAX_IDLE_BYTES) this.#bytes = NOTHING;
  }
}
