import * as layout from '../../../assembly/packets/layout.js';
import { expectInteger } from '../../core/arguments.js';
import type { Heap } from '../../core/heap.js';
import { emptyTable, type TableKind } from '../reading/schemas.js';
import { type Inflate, inflatePacket } from './compression.js';
import type { Selected } from './selected.js';
import { SELECTABLE_STATES, type SelectableState } from './selection.js';

/** A push may inflate to this much, and this many times its own bytes. That stops a bomb. */
const FREE_INFLATED_BYTES = 2 ** 28;
const MAX_INFLATION = 64;

interface Row {
  id: number;
  state: SelectableState;
  frameStart: number;
  timeMs: number;
  /** The packet. Until its frame is whole: room for what that holds. */
  bytes: Uint8Array<ArrayBuffer>;
}

/** `packet` is not enumerable, so that a batch can be posted to a worker. */
function withLookup(table: Omit<Selected, 'packet'>): Selected {
  const { packets } = table;
  function packet(row: number): Uint8Array<ArrayBuffer> {
    expectInteger('row', row, 0, packets.length - 1);
    return packets[row];
  }
  return Object.defineProperty(table, 'packet', { value: packet }) as Selected;
}

function tableOf(rows: Row[], hasTimes: boolean): Selected {
  return withLookup({
    count: rows.length,
    id: new Int32Array(rows.map(({ id }) => id)),
    state: rows.map(({ state }) => state),
    frameStart: new Float64Array(rows.map(({ frameStart }) => frameStart)),
    ...(hasTimes && { timeMs: new Int32Array(rows.map(({ timeMs }) => timeMs)) }),
    packets: rows.map(({ bytes }) => bytes),
  });
}

function withoutRows(hasTimes: boolean): TableKind<Selected> {
  return {
    views: (buffer) =>
      withLookup({
        count: 0,
        id: new Int32Array(buffer, 0, 0),
        state: Object.freeze([]),
        frameStart: new Float64Array(buffer, 0, 0),
        ...(hasTimes && { timeMs: new Int32Array(buffer, 0, 0) }),
        packets: Object.freeze([]),
      }),
  };
}

export const NOTHING_SELECTED = /* @__PURE__ */ withoutRows(false);
const NOTHING_SELECTED_IN_REPLAY = /* @__PURE__ */ withoutRows(true);

/** Gathers a reader's selected packets. The kernel reports each by its head, and the rest is copied as it goes by. */
export class Selector {
  readonly #hasTimes: boolean;
  readonly #inflate: Inflate | undefined;
  readonly #refuse: (code: string, problem: string) => never;
  readonly #rows: Row[] = [];
  #inflatedBytes = 0;
  /** A packet whose frame is not whole or not yet inflated. `start` is the stream offset of its `bytes`. */
  #pending: { row: Row; start: number; filled: number; size: number } | undefined;

  constructor(hasTimes: boolean, inflate: Inflate | undefined, refuse: (code: string, problem: string) => never) {
    this.#hasTimes = hasTimes;
    this.#inflate = inflate;
    this.#refuse = refuse;
  }

  /** Takes the frame at which the kernel stopped, as far as the address `end`. Returns whether that was all it needs. */
  begin({ i32, u32, u8 }: Heap, end: number, origin: number): boolean {
    const start = i32[layout.CELL_CONTENT_START / 4];
    const frameEnd = u32[layout.CELL_FRAME_END / 4];
    const size = i32[layout.CELL_DECLARED_BYTES / 4];
    const row = {
      id: i32[layout.CELL_SELECTED_ID / 4],
      state: SELECTABLE_STATES[i32[layout.CELL_SELECTED_STATE / 4] - layout.STATE_CONFIGURATION],
      frameStart: origin + i32[layout.CELL_FRAME_START / 4],
      timeMs: i32[layout.CELL_LAST_TIME / 4],
      bytes: new Uint8Array(frameEnd - start),
    };
    const stop = Math.min(frameEnd, end);
    row.bytes.set(u8.subarray(start, stop));
    if (size === 0 && frameEnd <= end) this.#rows.push(row);
    else this.#pending = { row, start: origin + start, filled: stop - start, size };
    return this.#pending === undefined;
  }

  /** Sees `bytes`, which start at the stream offset `first`, up to the stream offset `end`. */
  skim(bytes: Uint8Array, first: number, end: number): void {
    if (this.#pending === undefined) return;
    const { row, start, filled, size } = this.#pending;
    row.bytes.set(bytes.subarray(start + filled - first, end - first), filled);
    this.#pending.filled = end - start;
    if (end - start < row.bytes.length) return;
    this.#pending = undefined;
    this.#inflatedBytes += size;
    if (this.#inflatedBytes > FREE_INFLATED_BYTES + MAX_INFLATION * bytes.length) {
      const limit = `${FREE_INFLATED_BYTES} bytes and ${MAX_INFLATION} times its own`;
      this.#refuse('too-many-bytes', `makes a push inflate to more than ${limit}, which is the limit`);
    }
    if (size !== 0) row.bytes = inflatePacket(row.bytes, size, this.#inflate, this.#refuse);
    this.#rows.push(row);
  }

  take(): Selected {
    this.#inflatedBytes = 0;
    if (this.#rows.length === 0) return emptyTable(this.#hasTimes ? NOTHING_SELECTED_IN_REPLAY : NOTHING_SELECTED);
    return tableOf(this.#rows.splice(0), this.#hasTimes);
  }
}
