import type { Route, State } from './route.js';

/** Where a stream is, as far as it matters for a packet that is sent into it. */
export class Position {
  state: State = 'play';
  /** A player has no world between the end of a configuration and `login`, the first packet after it. */
  awaitsLogin = false;
  #isInBundle = false;
  #delimiterId: number | undefined;
  readonly #route: Route;

  constructor(route: Route) {
    this.#route = route;
    this.#delimiterId = route.idOf('play', 'bundle_delimiter');
  }

  get takesPlayPackets(): boolean {
    return this.state === 'play' && !this.#isInBundle && !this.awaitsLogin;
  }

  /** For a stream that may start inside a bundle, where an opening cannot be told from a closing. */
  ignoreBundles(): void {
    this.#delimiterId = undefined;
  }

  /** The ids that `pass` must see. */
  watchedIds(state: State): number[] {
    const inPlay = state === 'play' ? [this.#delimiterId, this.#route.idOf(state, 'login')] : [];
    return [this.#route.endIds[state], ...inPlay].filter((id) => id !== undefined);
  }

  /** Moves past a packet. Returns whether it is one that gives the stream its structure. */
  pass(id: number): boolean {
    const isEnd = id === this.#route.endIds[this.state];
    const isDelimiter = this.state === 'play' && id === this.#delimiterId;
    if (isEnd) this.state = this.state === 'play' ? 'configuration' : 'play';
    if (isDelimiter) this.#isInBundle = !this.#isInBundle;
    this.awaitsLogin = isEnd && this.#route.direction === 'toPlayer';
    return isEnd || isDelimiter;
  }
}
