import type { SelectableState } from './selection.js';

/** A row for each packet that the option `select` names, in stream order. It belongs to the caller, even with `reuse`. */
export interface Selected {
  count: number;
  id: Int32Array<ArrayBuffer>;
  /** The state in which each packet was sent, since the two states give their ids different meanings. */
  state: readonly SelectableState[];
  /** The stream offset of each packet's frame. */
  frameStart: Float64Array<ArrayBuffer>;
  /** Each packet's id and body, inflated, in a buffer of its own. */
  packets: readonly Uint8Array<ArrayBuffer>[];
  /**
   * One of `packets`.
   * @throws RangeError if there is no such row.
   */
  packet(row: number): Uint8Array<ArrayBuffer>;
}

/** The selected packets of a replay. */
export interface ReplaySelected extends Selected {
  /** Milliseconds since the recording began. */
  timeMs: Int32Array<ArrayBuffer>;
}
