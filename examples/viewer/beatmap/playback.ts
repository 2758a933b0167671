import type { Beatmap } from 'kinevox/beatmap';
import { element, setText } from '../shell/dom.js';
import { formatClock, Transport } from '../shell/transport.js';
import { Song } from './song.js';

/** What comes this many seconds after all else is a slip, and would squeeze the map into a corner of the bar. */
const LONGEST_REST = 120;

/** The last beat before such a rest. */
function endOf(beatmap: Beatmap): number {
  const { objects, tracks, diagnostics, endBeat } = beatmap;
  const flying = objects.filter(({ type }) => type !== 'geometry');
  const beats = [
    ...flying.flatMap(({ beat, despawnBeat = beat }) => [beat, Math.min(despawnBeat, endBeat)]),
    ...tracks.flatMap((track) => beatmap.trackProperties(track)).flatMap((property) => property.beats),
    ...diagnostics.flatMap(({ beat }) => beat ?? []),
    endBeat,
  ];
  // A map may begin as late as it likes.
  const first = flying.reduce((least, { beat }) => Math.min(least, beat), Infinity);
  let end = first === Infinity ? 0 : Math.max(first, 0);
  for (const beat of Float64Array.from(beats).sort()) {
    if (beatmap.secondsAt(beat) - beatmap.secondsAt(end) > LONGEST_REST) break;
    end = Math.max(end, beat);
  }
  return end;
}

/** The present beat of a map, with its song in step. */
export class Playback {
  readonly #song = new Song();
  readonly transport = new Transport('beatmap', {
    step: 1,
    leap: 16,
    onToggle: () => this.#song.wake(),
    onBreak: () => this.#song.stop(),
  });
  #beatmap?: Beatmap;
  #isMuted = false;

  constructor() {
    element('sound').onclick = () => {
      this.#isMuted = !this.#isMuted;
      setText('sound', this.#isMuted ? 'Unmute' : 'Mute');
      this.#song.stop();
    };
  }

  /** The bar holds all of the map and all of the song. A song is played once, and a silent map over and over. */
  setBeatmap(beatmap: Beatmap): void {
    this.#beatmap = beatmap;
    const length = Math.max(endOf(beatmap), beatmap.beatAt(this.#song.seconds));
    this.transport.setTimeline({
      length,
      loops: !this.#song.isLoaded,
      after: (beat, seconds) => {
        const before = beatmap.secondsAt(beat);
        const heard = this.#isMuted ? undefined : this.#song.follow(before);
        return beatmap.beatAt(heard ?? before + seconds);
      },
      label: (beat) => `Beat ${beat.toFixed(2)} / ${Math.ceil(length)} · ${formatClock(beatmap.secondsAt(beat))}`,
    });
  }

  /** A song waits for Play: nobody expects sound from dropping a file, and browsers would not allow it. */
  async setSong(bytes: Uint8Array<ArrayBuffer> | undefined): Promise<void> {
    if (bytes) {
      await this.#song.load(bytes);
      this.transport.pause();
    } else this.#song.unload();
    element('sound').hidden = !this.#song.isLoaded;
    if (this.#beatmap) this.setBeatmap(this.#beatmap);
  }

  /** Silences the song until the transport next advances. */
  rest(): void {
    this.#song.stop();
  }
}
