// A rewriter's callback runs while its input is still staged. So rewriters share no heap with anything that a callback
// might call, and a rewriter inside a callback gets another.
import { HEAP_START } from '../../../assembly/core/layout.js';
import { ROW_ENTITY_ID, WORK_END } from '../../../assembly/packets/layout.js';
import { EDIT_CAUSE, EDIT_DROP, EDIT_VECTOR } from '../../../assembly/packets/rewriting/layout.js';
import { Heap } from '../../core/heap.js';

/** Rows for the callback of a rewriter. They are valid until it returns. */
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

export class Workspace {
  readonly heap = new Heap(WORK_END - HEAP_START);
  /** By count. They are views of the heap itself, so rows cost no copy. */
  readonly #edits = new Map<number, Edits>();

  edits(count: number): Edits {
    return this.#edits.get(count) ?? this.#makeEdits(count);
  }

  #makeEdits(count: number): Edits {
    const { buffer } = this.heap;
    const edits = Object.freeze({
      count,
      entityId: new Int32Array(buffer, ROW_ENTITY_ID, count),
      cause: new Uint8Array(buffer, EDIT_CAUSE, count),
      vector: new Float64Array(buffer, EDIT_VECTOR, 3 * count),
      drop: new Uint8Array(buffer, EDIT_DROP, count),
    });
    this.#edits.set(count, edits);
    return edits;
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
export function callOut<Argument, Result>(callback: (argument: Argument) => Result, argument: Argument): Result {
  depth++;
  try {
    return callback(argument);
  } finally {
    depth--;
  }
}
