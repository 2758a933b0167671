import * as layout from '../../../assembly/packets/rewriting/layout.js';
import { callOut } from './workspace.js';

/** Rows for the callback of a rewriter. They belong to the caller, but a change counts only until the callback returns. */
export interface Edits {
  readonly count: number;
  /** For an explosion and for the player's own position it is `selfId`, or -1 until that is known. */
  readonly entityId: Int32Array;
  /** `MoveCause.velocity`, `.spawn`, `.explosion` or `.teleport`. */
  readonly cause: Uint8Array;
  /** 3 each, in blocks per tick. Change them in place. */
  readonly vector: Float64Array;
  /** All 0. Set one to leave that row's packet out. */
  readonly drop: Uint8Array;
}

/** With `reuse`, a copy of each count up to this is kept. A larger one is cheap for its rows. */
const MAX_KEPT_ROWS = 64;

interface Copy {
  bytes: Uint8Array;
  rows: Edits;
}

function copyOf(offered: Uint8Array, count: number): Copy {
  const bytes = new Uint8Array(offered);
  const { buffer } = bytes;
  const rows = Object.freeze({
    count,
    entityId: new Int32Array(buffer, count * layout.EDIT_ENTITY_ID_OFFSET, count),
    cause: new Uint8Array(buffer, count * layout.EDIT_CAUSE_OFFSET, count),
    vector: new Float64Array(buffer, 0, 3 * count),
    drop: new Uint8Array(buffer, count * layout.EDIT_DROP_OFFSET, count),
  });
  return { bytes, rows };
}

/** Returns a function that lets `edit` change a copy of the kernel's columns, and then takes the changes over. */
export function editingBy(edit: (rows: Edits) => void, reuses: boolean): (offered: Uint8Array, count: number) => void {
  const kept: (Copy | undefined)[] = [];
  return (offered, count) => {
    let copy = kept[count];
    if (copy?.bytes.length) copy.bytes.set(offered);
    else copy = copyOf(offered, count);
    if (reuses && count <= MAX_KEPT_ROWS) kept[count] = copy;
    const { bytes, rows } = copy;
    const result: unknown = callOut(() => edit(rows));
    if (result instanceof Promise) throw new TypeError('edit must change its rows before it returns, got a Promise');
    if (bytes.length === 0) throw new TypeError('edit must not transfer its rows before it returns');
    offered.set(bytes);
  };
}
