import { lastAtOrBefore } from './search.js';

/** Keeps the clock finite. */
export const MIN_BPM = 1e-6;

export interface TempoChange {
  beat: number;
  bpm: number;
}

/**
 * Turns beats into the clock that all timing runs on. The clock is proportional to seconds, and its unit is one beat
 * at the song's BPM. So in a map without tempo changes it equals the beat, and no boundary is blurred by rounding.
 */
export class Tempo {
  readonly #stretches: { beat: number; clock: number; ticksPerBeat: number }[];

  /** Without the song's BPM, the first change stands in for it. */
  constructor(
    readonly bpm: number | undefined,
    changes: readonly TempoChange[],
  ) {
    this.#stretches = [{ beat: 0, clock: 0, ticksPerBeat: 1 }];
    const sorted = changes.toSorted((a, b) => a.beat - b.beat);
    for (const change of sorted) {
      const beat = Math.max(change.beat, 0);
      const stretch = { beat, clock: this.clockAt(beat), ticksPerBeat: (bpm ?? sorted[0].bpm) / change.bpm };
      if (beat === this.#stretchAt(beat).beat) this.#stretches.pop();
      this.#stretches.push(stretch);
    }
  }

  clockAt(beat: number): number {
    const stretch = this.#stretchAt(beat);
    return stretch.clock + (beat - stretch.beat) * stretch.ticksPerBeat;
  }

  beatAt(clock: number): number {
    const stretch = this.#stretches[Math.max(0, lastAtOrBefore(this.#stretches, clockOf, clock))];
    return stretch.beat + (clock - stretch.clock) / stretch.ticksPerBeat;
  }

  /** How long `beats` last at the tempo in force at `beat`. */
  lengthAt(beat: number, beats: number): number {
    return beats * this.#stretchAt(beat).ticksPerBeat;
  }

  #stretchAt(beat: number) {
    return this.#stretches[Math.max(0, lastAtOrBefore(this.#stretches, beatOf, beat))];
  }
}

const beatOf = (stretch: { beat: number }) => stretch.beat;
const clockOf = (stretch: { clock: number }) => stretch.clock;
