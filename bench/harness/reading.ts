import type { Contender, Role } from './case.js';

/** For results that last only until the next push. The output comes from reading the batch once more, into `rows`. */
export function reading(role: Role, read: (batch: number, rows?: number[]) => void): Contender {
  let last = 0;
  return {
    role,
    run(batch) {
      last = batch;
      read(batch);
    },
    output() {
      const rows: number[] = [];
      read(last, rows);
      return rows;
    },
  };
}
