import type { GpuView } from '../shell/device.js';
import { element, formatCount, prefersStillness, setText } from '../shell/dom.js';
import { letterOf, watchKeys } from '../shell/keys.js';
import { Screen } from '../shell/screen.js';
import { type Extras, Festival } from './festival.js';
import { Orbit } from './orbit.js';
import { gpuPoser, type Poser, wasmPoser } from './posers.js';
import { CrowdRenderer } from './renderer.js';
import { JOINT_NAMES } from './skeleton.js';

const COUNTS = [100, 1000, 3000, 10_000, 30_000];
/** A software adapter takes seconds to draw the usual crowd. */
const [USUAL_COUNT, SOFTWARE_COUNT] = [3000, 100];
const POSERS = { wasm: wasmPoser, gpu: gpuPoser };
type Place = keyof typeof POSERS;

const isChecked = (extra: keyof Extras) => element<HTMLInputElement>(`crowd-${extra}`).checked;

export class CrowdView implements GpuView {
  readonly #canvas = element<HTMLCanvasElement>('crowd-canvas');
  readonly #count = element<HTMLSelectElement>('crowd-count');
  readonly #place = element<HTMLSelectElement>('crowd-poser');
  readonly #orbit = new Orbit(this.#canvas);
  #gpu?: { screen: Screen; renderer: CrowdRenderer };
  #festival?: Festival;
  /** The settings that the festival was made with. */
  #cast = '';
  #lastPlace?: Place;
  /** Made on first use, for one festival on one device. */
  #posers: Partial<Record<Place, Poser>> = {};
  #isPlaying = false;
  #seconds = 0;
  /** The settings of the last picture. */
  #drawn = '';

  constructor() {
    this.#count.append(...COUNTS.map((count) => new Option(formatCount(count), String(count))));
    this.#count.value = String(USUAL_COUNT);
    element('crowd-play').onclick = () => this.#play(!this.#isPlaying);
    element('crowd-reset').onclick = () => this.#orbit.reset();
    watchKeys('crowd', (event) => {
      if (event.key === ' ') this.#play(!this.#isPlaying);
      else if (letterOf(event) === 'R') this.#orbit.reset();
      else return this.#orbit.press(event.key);
      return true;
    });
    this.#play(!prefersStillness());
  }

  attach(device: GPUDevice): void {
    if (!this.#gpu && device.adapterInfo?.isFallbackAdapter) this.#count.value = String(SOFTWARE_COUNT);
    this.#gpu = { screen: new Screen(this.#canvas, device), renderer: new CrowdRenderer(device) };
    if (this.#festival) this.#show(this.#festival);
  }

  async frame(seconds: number): Promise<void> {
    if (!this.#gpu) return;
    const { screen, renderer } = this.#gpu;
    const { device } = screen;
    const count = Number(this.#count.value);
    const extras = { cheer: isChecked('cheer'), sway: isChecked('sway'), look: isChecked('look') };
    const cast = JSON.stringify([count, extras]);
    const festival = this.#festival && cast === this.#cast ? this.#festival : this.#show(new Festival(count, extras));
    const place = this.#place.value as Place;
    // The average of other work would take many frames to fade, and while paused there is only one.
    if (cast !== this.#cast || place !== this.#lastPlace) screen.frameMs = 0;
    [this.#cast, this.#lastPlace] = [cast, place];
    this.#posers[place] ??= POSERS[place](device, festival);
    const poser = this.#posers[place];
    if (this.#isPlaying) this.#seconds += seconds;

    const settings = JSON.stringify([this.#seconds, place, this.#orbit.state]);
    const hasChanged = settings !== this.#drawn;
    this.#drawn = settings;
    await screen.frame(hasChanged, (texture) => {
      festival.seek(this.#seconds, this.#orbit.eye);
      const encoder = device.createCommandEncoder();
      const view = [...this.#orbit.view(texture.width / texture.height), this.#seconds];
      renderer.draw(encoder, texture, view, poser.pose(encoder), count);
      device.queue.submit([encoder.finish()]);
    });
    await poser.finish?.();

    setText('crowd-joints', formatCount(count * JOINT_NAMES.length));
    for (const each of ['wasm', 'gpu'] as const)
      setText(`crowd-${each}-time`, this.#posers[each]?.time || 'not run yet');
    setText('crowd-sent', `${formatCount(Math.ceil(poser.sentBytes / 1000))} kB`);
    setText('crowd-frame-time', `${screen.frameMs.toFixed(1)} ms`);
  }

  #show(festival: Festival): Festival {
    for (const poser of Object.values(this.#posers)) poser.destroy();
    this.#posers = {};
    this.#gpu?.renderer.setPlaces(festival.places);
    this.#festival = festival;
    this.#drawn = '';
    return festival;
  }

  #play(isPlaying: boolean): void {
    this.#isPlaying = isPlaying;
    setText('crowd-play', isPlaying ? 'Pause' : 'Play');
  }
}
