import { countUpTo } from './series.js';

/** From `start` to just before `end`, which is Infinity until it is known. */
export interface Lifetime {
  readonly start: number;
  end: number;
}

interface Checkpoint<Life> {
  readonly time: number;
  /** Those who were alive then, and those who began from then to the next checkpoint. */
  readonly lives: Life[];
  /** The length of `lives` at which the next checkpoint is made. */
  readonly limit: number;
}

const LEAST_BETWEEN_CHECKPOINTS = 64;

/**
 * Finds who is alive at a time, in steps that follow how many were alive shortly before, and not how late it is. A
 * checkpoint is made once as many lives have begun as the last one held, so all of them take room in step with the lives.
 */
export class Lifetimes<Life extends Lifetime> {
  readonly #checkpoints: Checkpoint<Life>[] = [{ time: -Infinity, lives: [], limit: LEAST_BETWEEN_CHECKPOINTS }];

  /** Lives begin in the order of their starts, and none ends before the latest start. */
  begin(life: Life): void {
    let last = this.#checkpoints[this.#checkpoints.length - 1];
    if (last.lives.length >= last.limit) {
      const lives = last.lives.filter(({ end }) => end > life.start);
      last = { time: life.start, lives, limit: 2 * lives.length + LEAST_BETWEEN_CHECKPOINTS };
      this.#checkpoints.push(last);
    }
    last.lives.push(life);
  }

  /** In the order in which they began. */
  aliveAt(time: number): Life[] {
    const checkpoints = this.#checkpoints;
    const { lives } = checkpoints[countUpTo(time, checkpoints.length, (at) => checkpoints[at].time) - 1];
    return lives.filter(({ start, end }) => start <= time && time < end);
  }
}
