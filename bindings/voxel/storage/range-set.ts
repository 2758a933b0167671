const MAX_RANGES = 8192;

/** A union of word ranges in bounded memory. Beyond a few thousand separate ones, the smallest gaps are closed. */
export class RangeSet {
  readonly #starts = new Uint32Array(MAX_RANGES);
  readonly #ends = new Uint32Array(MAX_RANGES);
  #count = 0;

  add(start: number, end: number): void {
    const last = this.#count - 1;
    if (last >= 0 && start >= this.#starts[last] && start <= this.#ends[last]) {
      this.#ends[last] = Math.max(this.#ends[last], end);
      return;
    }
    if (this.#count === MAX_RANGES) this.#makeRoom();
    this.#starts[this.#count] = start;
    this.#ends[this.#count++] = end;
  }

  /** Visits the ranges below `limit`, ascending and disjoint. They are forgotten unless `visit` throws. */
  drain(limit: number, visit: (start: number, end: number) => void): void {
    if (this.#count > 1) this.#merge(0);
    for (let index = 0; index < this.#count && this.#starts[index] < limit; index++) {
      visit(this.#starts[index], Math.min(this.#ends[index], limit));
    }
    this.#count = 0;
  }

  #makeRoom(): void {
    this.#merge(0);
    if (this.#count <= MAX_RANGES / 2) return;
    const gaps = this.#starts.slice(1, this.#count).map((start, index) => start - this.#ends[index]);
    this.#merge(gaps.sort()[this.#count - 1 - MAX_RANGES / 2]);
  }

  /** A union does not depend on which end belongs to which start, so the two lists are sorted apart. */
  #merge(largestGap: number): void {
    const starts = this.#starts.subarray(0, this.#count).sort();
    const ends = this.#ends.subarray(0, this.#count).sort();
    let last = 0;
    for (let index = 1; index < this.#count; index++) {
      if (starts[index] > ends[last] + largestGap) starts[++last] = starts[index];
      ends[last] = ends[index];
    }
    this.#count = last + 1;
  }
}
