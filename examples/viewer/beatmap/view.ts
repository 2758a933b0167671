import { type Beatmap, INSTANCE_FLOATS } from 'kinevox/beatmap';
import { mat4, vec3 } from 'wgpu-matrix';
import type { GpuView } from '../shell/device.js';
import { element, formatCount, messageOf, setText, showMessage } from '../shell/dom.js';
import type { GivenFile } from '../shell/given-files.js';
import { focusPicture } from '../shell/keys.js';
import { Screen } from '../shell/screen.js';
import { batchFrame } from './batches.js';
import { listDiagnostics } from './diagnostics.js';
import { bpmNotice, type Difficulty, emptyNotice, loadBestDifficulty, loadDifficulty } from './difficulty.js';
import { EYES, Look } from './look.js';
import { Playback } from './playback.js';
import { BeatmapRenderer } from './renderer.js';
import { type OpenedMap, openMap, SAMPLE_MAP, songAmong } from './sources.js';

const [MIN_BPM, MAX_BPM] = [1, 10_000];
const SAMPLE_BEAT = 4;

/** One beat ahead of the first note, or else of the first object, so that the first picture is not an empty stage. */
function openingBeat({ objects }: Beatmap): number {
  const notes = objects.filter(({ type, fake }) => type === 'note' && !fake);
  const first = (notes.length > 0 ? notes : objects).reduce((least, { beat }) => Math.min(least, beat), Infinity);
  return first === Infinity ? 0 : first - 1;
}

export class BeatmapView implements GpuView {
  readonly #canvas = element<HTMLCanvasElement>('beatmap-canvas');
  readonly #choice = element<HTMLSelectElement>('difficulty');
  readonly #bpm = element<HTMLInputElement>('bpm');
  readonly #playback = new Playback();
  readonly #transport = this.#playback.transport;
  readonly #look = new Look(this.#canvas, () => this.#transport.toggle());
  #gpu?: { screen: Screen; renderer: BeatmapRenderer };
  #shown?: Difficulty & { out: Float32Array<ArrayBuffer> };
  /** Counts the loads, so that a slow one does not replace a later one. */
  #loads = 0;
  /** The settings of the last picture. */
  #drawn = '';

  constructor() {
    this.#choice.onchange = () => this.#reload();
    this.#bpm.addEventListener('input', () => this.#isBpmValid() && this.#noteBpm());
    this.#bpm.addEventListener('keydown', ({ key }) => key === 'Enter' && this.#isBpmValid() && focusPicture());
    this.#bpm.onchange = () => {
      if (this.#shown && this.#isBpmValid()) {
        const { map, choice } = this.#shown;
        map.typedBpm = this.#bpm.valueAsNumber === map.sources[choice].bpm ? undefined : this.#bpm.valueAsNumber;
        void this.#reload();
      }
      this.#noteBpm();
    };
  }

  /** A sound file by itself becomes the song of the map that is shown. */
  async open(files: GivenFile[]): Promise<void> {
    if (!files.some(({ kind }) => kind === 'map' || kind === 'zip')) {
      if (!this.#shown || this.#shown.map === SAMPLE_MAP) throw new Error('A song needs a map. Open the map first.');
      return showMessage((await this.#loadSong(songAmong(files))).join(), 'warning');
    }
    const map = await openMap(files);
    const { difficulty, notices } = await loadBestDifficulty(map);
    await this.#playback.setSong(undefined);
    notices.push(...(map.notices ?? []), ...(await this.#loadSong(map.song)));
    this.#loads++;
    this.#show(difficulty);
    this.#look.reset();
    this.#transport.seek(openingBeat(difficulty.beatmap));
    showMessage(notices.join('\n'), 'warning');
  }

  attach(device: GPUDevice): void {
    this.#gpu = { screen: new Screen(this.#canvas, device), renderer: new BeatmapRenderer(device) };
  }

  rest(): void {
    this.#playback.rest();
  }

  async frame(seconds: number): Promise<void> {
    if (!this.#shown) {
      this.#show(await loadDifficulty(SAMPLE_MAP, 0));
      return this.#transport.seek(SAMPLE_BEAT);
    }
    const { beatmap, out } = this.#shown;
    this.#transport.advance(seconds);
    if (this.#transport.isPlaying) beatmap.advance(seconds);
    const [{ position: beat }, { matrix }] = [this.#transport, this.#look];
    const settings = `${beat} ${matrix}`;
    const hasChanged = settings !== this.#drawn;
    this.#drawn = settings;
    await this.#gpu?.screen.frame(hasChanged, (texture) => {
      const head = beatmap.playerMatrix(beat, 'Head') ?? beatmap.playerMatrix(beat) ?? mat4.identity();
      beatmap.setBase('baseHeadPosition', vec3.transformMat4(EYES, head));
      const frame = beatmap.frame(beat, out);
      this.#gpu?.renderer.draw(texture, batchFrame(beatmap, beat, frame), mat4.multiply(head, matrix));
      setText('live-objects', formatCount(frame.count));
    });
  }

  /** Returns what there is to tell. A map is worth seeing without its song. */
  async #loadSong(song: OpenedMap['song']): Promise<string[]> {
    try {
      await this.#playback.setSong(await song?.read());
      return [];
    } catch {
      return [`${song?.file} is damaged, or is a kind of sound that this browser cannot play.`];
    }
  }

  /** The difficulty that is shown stays if the picked one does not load. */
  async #reload(): Promise<void> {
    if (!this.#shown) return;
    const load = ++this.#loads;
    try {
      const difficulty = await loadDifficulty(this.#shown.map, this.#choice.selectedIndex);
      if (load !== this.#loads) return;
      this.#show(difficulty);
      showMessage(difficulty.map.sources[difficulty.choice].flaw ? emptyNotice(difficulty) : '', 'warning');
    } catch (error) {
      if (load !== this.#loads) return;
      showMessage(messageOf(error));
      this.#listChoices(this.#shown);
    }
  }

  #show(difficulty: Difficulty): void {
    const { map, bpm, beatmap } = difficulty;
    this.#shown = { ...difficulty, out: new Float32Array(beatmap.maxLiveObjects * INSTANCE_FLOATS) };
    this.#drawn = '';
    setText('beatmap-title', map.title);
    this.#listChoices(difficulty);
    this.#bpm.valueAsNumber = bpm;
    this.#noteBpm();
    this.#playback.setBeatmap(beatmap);
    listDiagnostics([...(map.diagnostics ?? []), ...beatmap.diagnostics], (beat) => this.#transport.visit(beat));
  }

  #listChoices({ map, choice }: Difficulty): void {
    const options = map.sources.map(({ label, flaw }) => new Option(flaw ? `${label}: ${flaw}` : label));
    this.#choice.replaceChildren(...options);
    this.#choice.selectedIndex = choice;
  }

  #isBpmValid(): boolean {
    return this.#bpm.valueAsNumber >= MIN_BPM && this.#bpm.valueAsNumber <= MAX_BPM;
  }

  #noteBpm(): void {
    const isValid = this.#isBpmValid() || this.#bpm.valueAsNumber === this.#shown?.bpm;
    const notice = this.#shown ? bpmNotice(this.#shown) : '';
    this.#bpm.ariaInvalid = String(!isValid);
    element('bpm-note').className = isValid ? '' : 'error';
    setText('bpm-note', isValid ? notice : `The BPM must be a number from ${MIN_BPM} to ${formatCount(MAX_BPM)}.`);
  }
}
