import type { Beatmap } from 'kinevox/beatmap';
import { element, prefersStillness, setText } from '../shell/dom.js';
import { watchKeys } from '../shell/keys.js';
import { Song } from './song.js';

const BEATS_BY_KEY: Record<string, number | undefined> = {
  ArrowLeft: -1,
  ArrowRight: 1,
  PageDown: -16,
  PageUp: 16,
  Home: -Infinity,
  End: Infinity,
};

const formatClock = (seconds: number) =>
  `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, '0')}`;

/** The present beat: playing, pausing and scrubbing, with the song in step. */
export class Transport {
  beat = 0;
  isPlaying = false;
  readonly #song = new Song();
  readonly #scrubber = element<HTMLInputElement>('scrubber');
  #tempo?: Pick<Beatmap, 'beatAt' | 'secondsAt'>;
  #endBeat = 0;
  #isMuted = false;

  constructor() {
    element('play').onclick = () => this.toggle();
    element('sound').onclick = () => {
      this.#isMuted = !this.#isMuted;
      setText('sound', this.#isMuted ? 'Unmute' : 'Mute');
      this.#song.stop();
    };
    this.#scrubber.oninput = () => this.seek(this.#scrubber.valueAsNumber);
    watchKeys('beatmap', ({ key }) => {
      const step = BEATS_BY_KEY[key];
      if (key === ' ') this.toggle();
      else if (step !== undefined) this.seek(this.beat + step);
      else return false;
      return true;
    });
    this.#play(!prefersStillness());
  }

  /** Stays at its beat, as far as the new length allows. */
  setTiming(beatmap: Beatmap, endBeat: number): void {
    this.#tempo = beatmap;
    this.#endBeat = endBeat;
    this.#scrubber.max = String(endBeat);
    this.seek(this.beat);
  }

  /** A song waits for Play: nobody expects sound from dropping a file, and browsers would not allow it. */
  async setSong(bytes: Uint8Array<ArrayBuffer> | undefined): Promise<void> {
    if (bytes) {
      await this.#song.load(bytes);
      this.pause();
    } else this.#song.unload();
    element('sound').hidden = !this.#song.isLoaded;
  }

  toggle(): void {
    this.#song.wake();
    this.#play(!this.isPlaying);
  }

  pause(): void {
    this.#play(false);
  }

  /** Silences the song until the next `advance`. */
  rest(): void {
    this.#song.stop();
  }

  seek(beat: number): void {
    this.#song.stop();
    this.#moveTo(beat);
  }

  advance(seconds: number): void {
    if (!this.isPlaying || !this.#tempo) return;
    const before = this.#tempo.secondsAt(this.beat);
    const heard = this.#isMuted ? undefined : this.#song.follow(before);
    const beat = this.#tempo.beatAt(heard ?? before + seconds);
    if (beat < this.#endBeat) this.#moveTo(beat);
    else this.seek(0);
  }

  #play(isPlaying: boolean): void {
    this.isPlaying = isPlaying;
    this.#song.stop();
    setText('play', isPlaying ? 'Pause' : 'Play');
  }

  #moveTo(beat: number): void {
    this.beat = Math.min(this.#endBeat, Math.max(0, beat));
    this.#scrubber.valueAsNumber = this.beat;
    const clock = formatClock(this.#tempo?.secondsAt(this.beat) ?? 0);
    setText('beat', `Beat ${this.beat.toFixed(2)} / ${Math.ceil(this.#endBeat)} · ${clock}`);
  }
}
