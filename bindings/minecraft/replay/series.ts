/** What a replay's index may take. Each part spends what it adds. */
export interface Budget {
  spend(bytes: number): void;
}

/** How many of the first `count` items are at or before `time`. Their times never fall. */
export function countUpTo(time: number, count: number, timeOf: (item: number) => number): number {
  let [low, high] = [0, count];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (timeOf(middle) <= time) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Rows of `width` numbers, each with a time that is no earlier than the one before. */
export class Series {
  count = 0;
  #rows = new Float64Array(0);

  constructor(
    private readonly width: number,
    private readonly budget: Budget,
  ) {}

  timeOf(row: number): number {
    return this.#rows[row * (this.width + 1)];
  }

  valueAt(row: number, column: number): number {
    return this.#rows[row * (this.width + 1) + 1 + column];
  }

  /** The number of rows at or before `time`. */
  countAt(time: number): number {
    return countUpTo(time, this.count, (row) => this.timeOf(row));
  }

  /** Adds a row with the values from `first` on. */
  add(time: number, values: ArrayLike<number>, first: number): void {
    const at = this.count++ * (this.width + 1);
    if (at === this.#rows.length) {
      const rows = new Float64Array(Math.ceil(1.5 * this.count) * (this.width + 1));
      this.budget.spend(rows.byteLength - this.#rows.byteLength);
      rows.set(this.#rows);
      this.#rows = rows;
    }
    this.#rows[at] = time;
    for (let column = 0; column < this.width; column++) this.#rows[at + 1 + column] = values[first + column];
  }

  /** For a state: adds a row only if the values differ from the last, and keeps one row for each time. */
  set(time: number, values: ArrayLike<number>, first: number): void {
    const last = this.count - 1;
    let isSame = last >= 0;
    for (let column = 0; isSame && column < this.width; column++) {
      isSame = Object.is(this.valueAt(last, column), values[first + column]);
    }
    if (isSame) return;
    if (last >= 0 && this.timeOf(last) === time) this.count--;
    this.add(time, values, first);
  }

  /** Writes the values of a row from `first` on. Before the first row they are NaN. */
  copy(row: number, to: Float64Array | Float32Array, first: number): void {
    for (let column = 0; column < this.width; column++)
      to[first + column] = row < 0 ? Number.NaN : this.valueAt(row, column);
  }
}
