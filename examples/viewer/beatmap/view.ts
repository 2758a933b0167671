import { type Beatmap, INSTANCE_FLOATS, loadBeatmap } from 'kinevox/beatmap';
import type { GpuView } from '../shell/device.js';
import { element, formatCount, messageOf, prefersStillness, setText, showMessage } from '../shell/dom.js';
import { Screen } from '../shell/screen.js';
import { listDiagnostics } from './diagnostics.js';
import { BeatmapRenderer } from './renderer.js';
import { readSong, SAMPLE_SONG, type Song } from './sources.js';

/** For a difficulty without its Info.dat. */
const DEFAULT_BPM = 120;
const OUTRO_BEATS = 32;
/** What the game would supply to definitions that use bases. */
const BASES = {
  baseHeadPosition: [0, 1.6, 0],
  baseNote0Color: [0.78, 0.08, 0.08, 1],
  baseNote1Color: [0.16, 0.56, 0.82, 1],
  baseObstaclesColor: [1, 0.19, 0.19, 1],
};
const BEATS_BY_KEY: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1, PageDown: -16, PageUp: 16 };

/** Maps keep scenery alive for thousands of beats past the song, so `lastBeat` alone would spoil the scrubber. */
function endOf({ objects, diagnostics, lastBeat }: Beatmap): number {
  const lastStart = [...objects, ...diagnostics].reduce((last, { beat = 0 }) => Math.max(last, beat), 0);
  const outro = objects.some(({ type }) => type === 'note') ? OUTRO_BEATS : Infinity;
  return Math.max(lastStart, Math.min(lastBeat, lastStart + outro));
}

export class BeatmapView implements GpuView {
  readonly #canvas = element<HTMLCanvasElement>('beatmap-canvas');
  readonly #scrubber = element<HTMLInputElement>('scrubber');
  readonly #difficulty = element<HTMLSelectElement>('difficulty');
  readonly #bpm = element<HTMLInputElement>('bpm');
  #gpu?: { screen: Screen; renderer: BeatmapRenderer };
  #shown?: { song: Song; choice: number; bpm: number; beatmap: Beatmap; out: Float32Array<ArrayBuffer> };
  #beat = 0;
  #endBeat = 0;
  #isPlaying = false;
  #hasChanged = true;

  constructor() {
    element('play').onclick = () => this.#play(!this.#isPlaying);
    this.#scrubber.oninput = () => this.#seek(this.#scrubber.valueAsNumber);
    this.#difficulty.onchange = () => this.#reload();
    this.#bpm.onchange = () => this.#reload(this.#bpm.valueAsNumber);
    this.#canvas.onkeydown = this.#scrubber.onkeydown = (event) => {
      if (event.key === ' ') this.#play(!this.#isPlaying);
      else if (event.key in BEATS_BY_KEY) this.#seek(this.#beat + BEATS_BY_KEY[event.key]);
      else return;
      event.preventDefault();
    };
    this.#play(!prefersStillness());
  }

  async open(files: File[]): Promise<void> {
    const song = await readSong(files);
    if (song.sources.length === 0) throw new Error('there is no difficulty; drop one together with its Info.dat');
    // The hardest difficulty comes last, and is the one that mappers animate.
    const { objects } = await this.#load(song, song.sources.length - 1);
    this.#seek(objects.reduce((first, { beat }) => Math.min(first, beat - 1), objects[0]?.beat ?? 0));
  }

  attach(device: GPUDevice): void {
    this.#gpu = { screen: new Screen(this.#canvas, device), renderer: new BeatmapRenderer(device) };
  }

  async frame(seconds: number): Promise<void> {
    if (!this.#shown) return this.#load(SAMPLE_SONG, 0).then(() => this.#seek(4));
    const { beatmap, out } = this.#shown;
    if (this.#isPlaying) {
      const next = beatmap.beatAt(beatmap.secondsAt(this.#beat) + seconds);
      this.#seek(next < this.#endBeat ? next : 0);
      beatmap.advance(seconds);
    }
    const hasChanged = this.#hasChanged;
    this.#hasChanged = false;
    await this.#gpu?.screen.frame(hasChanged, (texture) => {
      const frame = beatmap.frame(this.#beat, out);
      this.#gpu?.renderer.draw(texture, frame, beatmap.playerMatrix(this.#beat));
      setText('live-objects', formatCount(frame.count));
    });
  }

  /** Changes nothing unless the difficulty loads. */
  async #load(song: Song, choice: number, chosenBpm?: number): Promise<Beatmap> {
    const { read, njs, offset, bpm: ownBpm } = song.sources[choice];
    const bpm = chosenBpm ?? ownBpm ?? DEFAULT_BPM;
    const beatmap = loadBeatmap(await read(), { bpm, njs, offset });
    for (const [name, values] of Object.entries(BASES)) beatmap.setBase(name, values);
    this.#shown = { song, choice, bpm, beatmap, out: new Float32Array(beatmap.maxLiveObjects * INSTANCE_FLOATS) };

    setText('beatmap-title', song.title);
    this.#difficulty.replaceChildren(...song.sources.map(({ label }) => new Option(label)));
    this.#endBeat = endOf(beatmap);
    this.#scrubber.max = String(this.#endBeat);
    listDiagnostics(beatmap.diagnostics, (beat) => {
      this.#play(false);
      this.#seek(beat);
    });
    this.#showChoices();
    this.#seek(this.#beat);
    return beatmap;
  }

  async #reload(bpm?: number): Promise<void> {
    try {
      if (this.#shown) await this.#load(this.#shown.song, this.#difficulty.selectedIndex, bpm);
    } catch (error) {
      showMessage(messageOf(error));
      this.#showChoices();
    }
  }

  #showChoices(): void {
    this.#difficulty.selectedIndex = this.#shown?.choice ?? 0;
    this.#bpm.valueAsNumber = this.#shown?.bpm ?? DEFAULT_BPM;
  }

  #play(isPlaying: boolean): void {
    this.#isPlaying = isPlaying;
    setText('play', isPlaying ? 'Pause' : 'Play');
  }

  #seek(beat: number): void {
    this.#beat = Math.min(this.#endBeat, Math.max(0, beat));
    this.#hasChanged = true;
    this.#scrubber.valueAsNumber = this.#beat;
    setText('beat', `Beat ${this.#beat.toFixed(2)} / ${Math.ceil(this.#endBeat)}`);
  }
}
