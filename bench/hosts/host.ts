import type { CaseResult, RunOptions } from '../harness/run.js';

export interface Request extends Omit<RunOptions, 'heapUsed'> {
  name: string;
}

/** Runs each case in a fresh process or page, so that what the JIT learnt from one cannot slow the next. */
export interface Host {
  runtime: string;
  run(request: Request): Promise<CaseResult | undefined>;
  close?(): Promise<void>;
}
