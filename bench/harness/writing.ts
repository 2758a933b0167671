import type { Contender, Role } from './case.js';

/** A contender whose `work` fills the start of `out`, and returns how many elements that is. */
export function writing(
  role: Role,
  out: Uint8Array | Float32Array | Float64Array,
  work: (batch: number) => number,
): Contender {
  let length = 0;
  return {
    role,
    run(batch) {
      length = work(batch);
    },
    output() {
      const result = out.slice(0, length);
      // Contenders share `out`, and the next must not pass with this one's result.
      out.fill(0);
      return result;
    },
  };
}
