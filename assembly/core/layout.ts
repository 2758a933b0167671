// The map of every WASM memory. Plain constants, so that TypeScript and AssemblyScript both import this file.
//
//   0               WINDOW_START     HEAP_START                    end
//   | module statics | staging window | arena, scene or image cache | OVERREAD_BYTES |

export const PAGE_BYTES = 65536;

/** Modules share a memory, so each keeps its tables and scratch (`memory.data`) in a range of its own. */
export const MODULE_STATIC_BYTES = 262144;
export const MODULE_COUNT = 8;

/** Ordinary arrays pass through here. Nothing in it lasts beyond one call of a binding. */
export const WINDOW_START = MODULE_COUNT * MODULE_STATIC_BYTES;
export const WINDOW_BYTES = 262144;

export const HEAP_START = WINDOW_START + WINDOW_BYTES;

/** A kernel may load this far past the end of any array without leaving the memory. It may never store there. */
export const OVERREAD_BYTES = 256;

export const ALIGNMENT = 16;
