// The map of every WASM memory. Plain constants, so that TypeScript and AssemblyScript both import this file.
//
//   0                DETOUR_START  WINDOW_START     HEAP_START                    end
//   | module statics | detour      | staging window | arena, scene or image cache | OVERREAD_BYTES |

export const PAGE_BYTES = 65536;

/** Modules share a memory, so each keeps its tables and scratch (`memory.data`) in a range of its own. */
export const MODULE_STATIC_BYTES = 262144;
export const MODULE_COUNT = 8;

/** Where a copy stops over if the direct way would be slow. bindings/core/copies.ts explains it. */
export const DETOUR_START = MODULE_COUNT * MODULE_STATIC_BYTES;
export const DETOUR_BYTES = 32768;

/**
 * Ordinary arrays pass through here. Nothing in it lasts beyond one call of a binding. It starts one cache line past
 * a page, so that copies between round places in it and in a large array need no detour.
 */
export const WINDOW_START = DETOUR_START + DETOUR_BYTES + 64;
export const WINDOW_BYTES = 262144;

export const HEAP_START = WINDOW_START + WINDOW_BYTES;

/** A kernel may load this far past the end of any array without leaving the memory. It may never store there. */
export const OVERREAD_BYTES = 256;

export const ALIGNMENT = 16;
