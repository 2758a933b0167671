import { MAX_VSID } from '../../../assembly/voxel/layout.js';
import { RUN_CLEAR, RUN_WORDS } from '../../../assembly/voxel/storage/layout.js';
import type { Triple } from '../types.js';

/** V8 allocates typed arrays of up to 64 bytes far faster than larger ones. */
const FIRST_CAPACITY = 5;

let bucketStarts: Uint32Array | undefined;

/** One stable pass of a radix sort, on the digit of the column that starts at bit `shift`. */
function sortByDigit(from: Uint32Array, to: Uint32Array, count: number, shift: number, vsid: number): void {
  bucketStarts ??= new Uint32Array(MAX_VSID + 1);
  const starts = bucketStarts.fill(0, 0, vsid + 1);
  const end = count * RUN_WORDS;
  for (let run = 0; run < end; run += RUN_WORDS) starts[((from[run] >> shift) & (vsid - 1)) + 1] += RUN_WORDS;
  for (let digit = 1; digit < vsid; digit++) starts[digit] += starts[digit - 1];
  for (let run = 0; run < end; run += RUN_WORDS) {
    const digit = (from[run] >> shift) & (vsid - 1);
    for (let word = 0; word < RUN_WORDS; word++) to[starts[digit] + word] = from[run + word];
    starts[digit] += RUN_WORDS;
  }
}

/** The runs that an edit applies to one chunk, in the form that the kernel reads. */
export class ChunkEdit {
  runs = new Uint32Array(FIRST_CAPACITY * RUN_WORDS);
  count = 0;
  /** No more voxels than this gain a colour. */
  mostColored = 0;
  #isSorted = true;

  constructor(
    readonly index: Triple,
    readonly slot: number,
  ) {}

  add(column: number, firstZ: number, lastZ: number, kind: number, color: number): void {
    const at = this.count++ * RUN_WORDS;
    if (at === this.runs.length) {
      const runs = new Uint32Array(3 * at);
      runs.set(this.runs);
      this.runs = runs;
    }
    if (at > 0 && column < this.runs[at - RUN_WORDS]) this.#isSorted = false;
    this.runs[at] = column;
    this.runs[at + 1] = (kind << 16) | (lastZ << 8) | firstZ;
    this.runs[at + 2] = color;
    if (kind !== RUN_CLEAR) this.mostColored += lastZ - firstZ + 1;
  }

  /** Runs of one column keep their order. */
  sortByColumn(vsidShift: number): void {
    if (this.#isSorted) return;
    const spare = new Uint32Array(this.count * RUN_WORDS);
    sortByDigit(this.runs, spare, this.count, 0, 1 << vsidShift);
    sortByDigit(spare, this.runs, this.count, vsidShift, 1 << vsidShift);
  }
}
