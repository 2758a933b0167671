import type { Chunk, Triple } from '../types.js';
import type { ChunkSource } from './types.js';

const MAX_RETRY_DELAY = 256;

export function isPromise(value: unknown): value is PromiseLike<unknown> {
  return typeof (value as PromiseLike<unknown> | undefined)?.then === 'function';
}

/** One chunk on its way from a source. An answer only ever lands here, so a late one can do no harm. */
export class ChunkRequest {
  state: 'idle' | 'pending' | 'answered' | 'failed' = 'idle';
  /** Once answered. Undefined stands for air. */
  chunk: Chunk | undefined;
  /** Once failed. */
  error: unknown;
  #isCopied = false;
  #failures = 0;
  #retryAt = 0;
  #controller: AbortController | undefined;

  constructor(readonly index: Triple) {}

  /** Whether it counts against `maxPending`. */
  get isOutstanding(): boolean {
    return this.state === 'pending' || this.chunk !== undefined;
  }

  /** Whether the wait after the last failure is over. */
  isDue(update: number): boolean {
    return update >= this.#retryAt;
  }

  /** Returns whether the source answered with a promise. */
  start(source: ChunkSource): boolean {
    this.state = 'pending';
    this.#controller = new AbortController();
    try {
      const answer = source([...this.index], this.#controller.signal);
      if (isPromise(answer)) {
        Promise.resolve(answer).then(
          (chunk) => this.#answer(chunk),
          (error) => this.fail(error),
        );
        return true;
      }
      this.#answer(answer);
    } catch (error) {
      this.fail(error);
    }
    return false;
  }

  /** For an answer that must wait, since a source may reuse its arrays on the next call. */
  keepCopy(): void {
    if (this.chunk === undefined || this.#isCopied) return;
    const { solid, textured, colors } = this.chunk;
    this.chunk = { solid: solid.slice(), textured: textured?.slice(), colors: colors.slice() };
    this.#isCopied = true;
  }

  fail(error: unknown): void {
    this.state = 'failed';
    this.error = error;
    this.chunk = undefined;
  }

  /** After a failure. The wait, in updates, doubles each time. */
  scheduleRetry(update: number): void {
    this.state = 'idle';
    this.#retryAt = update + Math.min(2 ** this.#failures++, MAX_RETRY_DELAY);
  }

  abort(): void {
    if (this.state === 'pending') this.#controller?.abort();
  }

  #answer(chunk: Chunk | undefined): void {
    this.state = 'answered';
    this.chunk = chunk ?? undefined;
    this.#isCopied = false;
    this.#controller = undefined;
  }
}
