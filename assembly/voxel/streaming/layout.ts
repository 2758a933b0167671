// The table that says which chunks of a streamed grid have arrived. Plain constants, so that TypeScript and
// AssemblyScript both import this file. Each entry is a chunk index as four i32: x, y, z and 0.
//
//   | the least chunk of the world | the greatest | for each slot, the chunk that has arrived for it, even if it is air |

export const ARRIVAL_WORDS = 4;
export const WORLD_MIN = 0;
export const WORLD_MAX = 4;
/** A slot for which nothing has arrived has I32_MIN as its x. */
export const FIRST_ARRIVAL = 8;
