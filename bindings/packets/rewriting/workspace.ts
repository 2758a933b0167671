// A rewriter's callback runs while its input is still staged. So rewriters share no heap with anything that a callback
// might call, and a rewriter inside a callback gets another.
import { HEAP_START } from '../../../assembly/core/layout.js';
import { WORK_END } from '../../../assembly/packets/layout.js';
import { EDIT_BYTES, EDIT_VECTOR } from '../../../assembly/packets/rewriting/layout.js';
import { Heap } from '../../core/heap.js';

export class Workspace {
  readonly heap = new Heap(WORK_END - HEAP_START);
  /** By count. */
  readonly #offered: (Uint8Array | undefined)[] = [];

  /** The columns that the kernel offers for editing. Every rewriter's pass through here, so no user may see them. */
  offered(count: number): Uint8Array {
    this.#offered[count] ??= new Uint8Array(this.heap.buffer, EDIT_VECTOR, count * EDIT_BYTES);
    return this.#offered[count];
  }
}

/** By how many callbacks are running. */
const workspaces: Workspace[] = [];
let depth = 0;

export function currentWorkspace(): Workspace {
  workspaces[depth] ??= new Workspace();
  return workspaces[depth];
}

/** Calls the user's code, which leaves the current workspace alone whatever it does. */
export function callOut<Result>(action: () => Result): Result {
  depth++;
  try {
    return action();
  } finally {
    depth--;
  }
}
