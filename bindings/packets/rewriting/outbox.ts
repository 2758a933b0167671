/** Allocating a buffer costs more than rewriting a TCP segment, so small results are cut from one of this size. */
const SLAB_BYTES = 16384;

const NO_SLAB = /* @__PURE__ */ new Uint8Array(0);

/** Gathers the output of each push. No byte is written again once it has been taken. */
export class Outbox {
  #slab = NO_SLAB;
  /** Kept apart, since reading `slab.buffer` is a call into the engine. */
  #buffer = NO_SLAB.buffer;
  #start = 0;
  #end = 0;

  append(bytes: Uint8Array): void {
    this.reserve(bytes.length);
    this.#slab.set(bytes, this.#end);
    this.#end += bytes.length;
  }

  /** The bytes that were appended last. */
  tail(length: number): Uint8Array {
    return new Uint8Array(this.#buffer, this.#end - length, length);
  }

  /** The length of `slab` is also 0 after a user has transferred its buffer. */
  reserve(length: number): void {
    if (this.#end + length <= this.#slab.length) return;
    const gathered = this.#end - this.#start;
    const slab = new Uint8Array(Math.max(SLAB_BYTES, 2 * gathered + length));
    if (gathered > 0) slab.set(this.tail(gathered));
    [this.#slab, this.#buffer, this.#start, this.#end] = [slab, slab.buffer, 0, gathered];
  }

  take(): Uint8Array<ArrayBuffer> {
    if (this.#start === this.#end) return new Uint8Array(0);
    const bytes = new Uint8Array(this.#buffer, this.#start, this.#end - this.#start);
    this.#start = this.#end;
    if (this.#slab.length > SLAB_BYTES) [this.#slab, this.#buffer] = [NO_SLAB, NO_SLAB.buffer];
    return bytes;
  }
}
