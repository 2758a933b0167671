import { element, prefersStillness } from './dom.js';
import { watchKeys } from './keys.js';

/** What a transport plays. Positions are in any one unit, such as beats or milliseconds, and start at 0. */
export interface Timeline {
  length: number;
  /** Whether playing starts again at the end. Otherwise it pauses there. */
  loops: boolean;
  /** The position when `seconds` more have been played. */
  after(position: number, seconds: number): number;
  label(position: number): string;
}

export interface TransportOptions {
  /** How far the left and right arrows move, and Page Up and Page Down. */
  step: number;
  leap: number;
  /** The user has pressed Play or Pause. */
  onToggle?(): void;
  /** Playing has started or stopped, or the position has jumped. */
  onBreak?(): void;
}

export const formatClock = (seconds: number) =>
  `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, '0')}`;

/** Playing, pausing and scrubbing, by the keys of a tab and by its `.transport` bar. */
export class Transport {
  position = 0;
  isPlaying = false;
  readonly #options: TransportOptions;
  readonly #button: HTMLElement;
  readonly #scrubber: HTMLInputElement;
  readonly #label: HTMLElement;
  #timeline?: Timeline;

  constructor(tab: string, options: TransportOptions) {
    const part = <Part>(selector: string) => element(tab).querySelector(`.transport ${selector}`) as Part;
    this.#options = options;
    this.#button = part('.primary');
    this.#scrubber = part('[type=range]');
    this.#label = part('.position');
    this.#button.onclick = () => this.toggle();
    this.#scrubber.oninput = () => this.seek(this.#scrubber.valueAsNumber);
    const { step, leap } = options;
    const moves: Record<string, number | undefined> = {
      ArrowLeft: -step,
      ArrowRight: step,
      PageDown: -leap,
      PageUp: leap,
      Home: -Infinity,
      End: Infinity,
    };
    watchKeys(tab, ({ key }) => {
      const move = moves[key];
      if (key === ' ') this.toggle();
      else if (move !== undefined) this.seek(this.position + move);
      else return false;
      return true;
    });
    this.#play(!prefersStillness());
  }

  get #length(): number {
    return this.#timeline?.length ?? 0;
  }

  /** Stays where it is, as far as the new length allows. */
  setTimeline(timeline: Timeline): void {
    this.#timeline = timeline;
    this.#scrubber.max = String(timeline.length);
    this.seek(this.position);
  }

  toggle(): void {
    this.#options.onToggle?.();
    if (!this.isPlaying && this.position >= this.#length) this.seek(0);
    this.#play(!this.isPlaying);
  }

  pause(): void {
    this.#play(false);
  }

  seek(position: number): void {
    this.#options.onBreak?.();
    this.#moveTo(Math.min(this.#length, Math.max(0, position)));
  }

  /** Pauses at `position`, even if that lies past the end of the bar. */
  visit(position: number): void {
    this.pause();
    this.#moveTo(Math.max(0, position));
  }

  advance(seconds: number): void {
    const timeline = this.#timeline;
    if (!this.isPlaying || !timeline) return;
    const position = timeline.after(this.position, seconds);
    if (position < timeline.length) this.#moveTo(position);
    else if (timeline.loops) this.seek(0);
    else this.visit(timeline.length);
  }

  #play(isPlaying: boolean): void {
    this.isPlaying = isPlaying;
    this.#options.onBreak?.();
    this.#button.textContent = isPlaying ? 'Pause' : 'Play';
  }

  #moveTo(position: number): void {
    this.position = position;
    this.#scrubber.valueAsNumber = position;
    this.#label.textContent = this.#timeline?.label(position) ?? '';
  }
}
