/** The output is usually as long as the input, but for a frame that was cut or changed. */
const SPARE_BYTES = 128;
/** Storage that is reused is given up if it grew past this. */
const MAX_KEPT_BYTES = 131072;

const NO_STORAGE = /* @__PURE__ */ new Uint8Array(0);

/** Gathers the output of each push, in a buffer that holds nothing else. */
export class Outbox {
  length = 0;
  /** About how long the output will be. */
  expected = 0;
  readonly #reuses: boolean;
  #bytes = NO_STORAGE;

  constructor(reuses: boolean) {
    this.#reuses = reuses;
  }

  append(bytes: Uint8Array): void {
    const length = this.length + bytes.length;
    // The length of the storage is also 0 after a user has transferred it.
    if (length > this.#bytes.length) {
      // Most often the first bytes are all, and a copy is cheaper than a zeroed buffer and a view of it.
      if (this.length === 0 && length >= this.expected && !this.#reuses) {
        this.#bytes = new Uint8Array(bytes);
        this.length = length;
        return;
      }
      const larger = new Uint8Array((length > this.expected ? length + this.length : this.expected) + SPARE_BYTES);
      if (this.length > 0) larger.set(this.#bytes.subarray(0, this.length));
      this.#bytes = larger;
    }
    this.#bytes.set(bytes, this.length);
    this.length = length;
  }

  take(): Uint8Array<ArrayBuffer> {
    if (this.length === 0) return new Uint8Array(0);
    const bytes = this.length === this.#bytes.length ? this.#bytes : this.#bytes.subarray(0, this.length);
    this.length = 0;
    if (!this.#reuses || this.#bytes.length > MAX_KEPT_BYTES) this.letGo();
    return bytes;
  }

  /** Leaves the storage to the result that has it. */
  letGo(): void {
    this.#bytes = NO_STORAGE;
  }
}
