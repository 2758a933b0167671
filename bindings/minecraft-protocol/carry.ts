const NOTHING = /* @__PURE__ */ Buffer.alloc(0);

/** Keeps the start of a frame until the rest has come. A frame in many pieces costs time and memory by its length. */
export class Carry {
  /** The stream offset of the first byte that is kept, or of the next to come. */
  offset = 0;
  #room: Buffer = NOTHING;
  #length = 0;
  #wanted = 0;

  get bytes(): Buffer {
    return this.#room.subarray(0, this.#length);
  }

  /** What was kept followed by `piece`, once that is as long as was wanted. `keep` must follow a result. */
  join(piece: Buffer): Buffer | undefined {
    if (this.#length === 0) return piece;
    const length = this.#length + piece.length;
    if (length > this.#room.length) {
      // The room follows what has come, not what a frame announces.
      const larger = Buffer.allocUnsafe(Math.max(length, Math.min(this.#wanted, 2 * length)));
      this.#room.copy(larger, 0, 0, this.#length);
      this.#room = larger;
    }
    this.#room.set(piece, this.#length);
    this.#length = length;
    return length < this.#wanted ? undefined : this.bytes;
  }

  /** Keeps `bytes` from `start` on, until there are `wanted` of them. */
  keep(bytes: Buffer, start: number, wanted = 0): void {
    this.offset += start;
    this.#room = start < bytes.length ? bytes.subarray(start) : NOTHING;
    this.#length = this.#room.length;
    this.#wanted = wanted;
  }
}
