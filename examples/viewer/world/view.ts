import { GpuScene } from 'kinevox/gpu';
import { type DebugView, type PictureOptions, pixelRay } from 'kinevox/voxel';
import type { GpuView } from '../shell/device.js';
import {
  element,
  formatCount,
  messageOf,
  prefersStillness,
  setText,
  showingErrors,
  showMessage,
} from '../shell/dom.js';
import type { GivenFile } from '../shell/given-files.js';
import { Screen } from '../shell/screen.js';
import { CAMERA_MODES } from './cameras.js';
import { Controls } from './controls.js';
import { Debris, SOLID_LAYERS } from './debris.js';
import { readStage } from './file-stages.js';
import { Lamps, NIGHT } from './lamps.js';
import { offerSaving } from './saving.js';
import { type SceneEntry, SceneList } from './scene-list.js';
import type { Stage } from './stage.js';
import { terrainStage } from './terrain/stage.js';
import { Toolbar } from './toolbar.js';
import { BUILD, type Tool } from './tools.js';
import { Viewpoint } from './viewpoint.js';
import { WALKING_BRUSH } from './walker.js';
import { walkerOf } from './walking.js';

/** The share of a frame's time that may go to loading chunks. A slow adapter gives them as long as it draws. */
const STREAMING_SHARE = 0.4;
const [LEFT_BUTTON, RIGHT_BUTTON] = [0, 2];

const choice = (id: string) => element<HTMLSelectElement>(id).value;
const isWalking = () => choice('camera-mode') === 'Walk';

function homeOf(stage: Stage): Viewpoint {
  // The canvas has no size while another tab is shown.
  const { clientWidth, clientHeight } = document.querySelector('main') as HTMLElement;
  return new Viewpoint(stage.home(Math.max(1, clientWidth) / Math.max(1, clientHeight)));
}

function fileEntry(file: GivenFile): SceneEntry {
  const title = file.name.slice(file.name.lastIndexOf('/') + 1);
  async function build(): Promise<Stage> {
    const { stage, warnings } = readStage(await file.read());
    showMessage(warnings.join('\n'), 'warning');
    return stage;
  }
  return { title, build };
}

export class WorldView implements GpuView {
  readonly #canvas = element<HTMLCanvasElement>('world-canvas');
  readonly #animate = element<HTMLInputElement>('animate');
  readonly #frameSlider = element<HTMLInputElement>('model-frame');
  readonly #scenes = new SceneList({ title: 'Endless terrain', build: terrainStage }, (entry) => this.#pick(entry));
  readonly #toolbar = new Toolbar({
    useAtCenter: (tool) => this.#use(tool, this.#canvas.clientWidth / 2, this.#canvas.clientHeight / 2),
    resetCamera: () => {
      const { visit } = this.#scenes.current;
      if (visit) visit.view = homeOf(visit.stage);
      this.#controls.forget();
    },
  });
  readonly #controls = new Controls(this.#canvas, ({ button, offsetX, offsetY }) => {
    if (button === LEFT_BUTTON) this.#use(this.#toolbar.tool, offsetX, offsetY);
    if (button === RIGHT_BUTTON) this.#use(BUILD, offsetX, offsetY);
  });
  #screen?: Screen;
  #gpu?: GpuScene;
  #uploadedBytes = 0;
  /** The settings of the last picture. */
  #drawn = '';

  constructor() {
    offerSaving(this.#scenes);
    this.#animate.checked = !prefersStillness();
    element('camera-mode').append(...Object.keys(CAMERA_MODES).map((name) => new Option(name)));
    element('camera-mode').onchange = () => element('world').classList.toggle('walking', isWalking());
    this.#frameSlider.oninput = () =>
      showingErrors(() => this.#scenes.current.visit?.stage.frames?.show(this.#frameSlider.valueAsNumber));
  }

  /** Shows the first file that can be read, and lists the later ones. */
  async open(files: GivenFile[]): Promise<void> {
    const entries = files.map(fileEntry).sort((a, b) => a.title.localeCompare(b.title, 'en', { numeric: true }));
    const failures: string[] = [];
    for (const [at, entry] of entries.entries()) {
      try {
        await this.#show(entry);
        this.#scenes.add(entries.slice(at));
        if (at > 0) showMessage(failures.join('\n'), 'warning');
        return;
      } catch (error) {
        failures.push(`${entry.title}: ${messageOf(error)}`);
      }
    }
    throw new Error(failures.join('\n'));
  }

  /** The scene lives in WASM memory, so a new device only needs a new GpuScene. */
  attach(device: GPUDevice): void {
    const { visit } = this.#scenes.current;
    this.#screen = new Screen(this.#canvas, device);
    this.#gpu?.destroy();
    this.#gpu = visit && new GpuScene(device, visit.stage.scene);
  }

  async frame(seconds: number): Promise<void> {
    const { current } = this.#scenes;
    if (!current.visit) return this.#show(current);
    const { stage, debris, lamps, view } = current.visit;
    const [screen, gpu] = [this.#screen, this.#gpu];
    if (!screen || !gpu) return;

    CAMERA_MODES[choice('camera-mode')](view, this.#controls.take(seconds), stage);
    const { camera } = view;
    const isLoading = stage.stream?.(camera, Math.max(seconds * 1000 * STREAMING_SHARE, screen.frameMs));
    if (this.#animate.checked) stage.animate?.(seconds);
    debris.advance(seconds);
    const debug = (choice('debug-view') || undefined) as DebugView | undefined;
    // Poses count too, so nothing has moved if nothing is uploaded.
    const bytes = gpu.sync();
    const night = element<HTMLInputElement>('night').checked ? NIGHT : {};
    const picture = { ...stage.picture(camera), ...night, camera, debug, lights: lamps.lightsNear(camera.position) };
    const settings = JSON.stringify(picture);
    const hasChanged = isLoading || bytes > 0 || settings !== this.#drawn;
    this.#drawn = settings;
    this.#uploadedBytes += bytes;
    if (hasChanged) await this.#prepare(gpu, picture);
    if (gpu !== this.#gpu) return;
    await screen.frame(hasChanged, (texture) => gpu.render(picture, texture));

    setText('frame-time', `${screen.frameMs.toFixed(1)} ms`);
    setText('resolution', `${this.#canvas.width} × ${this.#canvas.height}`);
    setText('resident-chunks', formatCount(stage.scene.grids.reduce((sum, grid) => sum + grid.chunkCount, 0)));
    setText('uploaded', `${formatCount(Math.ceil(this.#uploadedBytes / 1000))} kB`);
    setText('packets', formatCount(debris.packetCount));
  }

  /** The page stays in use while a shader compiles, so by then the scene may need another, or have been left. */
  async #prepare(gpu: GpuScene, picture: PictureOptions): Promise<void> {
    this.#canvas.ariaBusy = 'true';
    for (let bytes = 1; bytes > 0; this.#uploadedBytes += bytes) {
      await gpu.prepare(picture, this.#canvas.getContext('webgpu') as GPUCanvasContext);
      bytes = gpu === this.#gpu ? gpu.sync() : 0;
    }
  }

  async #pick(entry: SceneEntry): Promise<void> {
    try {
      showMessage('');
      await this.#show(entry);
    } catch (error) {
      showMessage(`${entry.title}: ${messageOf(error)}`);
      this.#scenes.refresh();
    }
  }

  /** The old scene stays if the new one cannot be read, or does not fit the device. */
  async #show(entry: SceneEntry): Promise<void> {
    const stage = entry.visit?.stage ?? (await entry.build());
    const view = homeOf(stage);
    const visit = entry.visit ?? {
      stage,
      view,
      debris: new Debris(stage.scene, view.up),
      lamps: new Lamps(stage.scene),
    };
    const gpu = this.#screen && new GpuScene(this.#screen.device, stage.scene);
    this.#gpu?.destroy();
    this.#gpu = gpu;
    this.#uploadedBytes = 0;
    this.#drawn = '';
    this.#controls.forget();
    this.#scenes.enter(entry, visit);

    const { count = 1, current = 0 } = stage.frames ?? {};
    Object.assign(this.#frameSlider, { max: count - 1, value: current });
    element('frame-field').hidden = count === 1;
    element('animate-field').hidden = stage.animate === undefined;
  }

  /** Uses a tool at a point of the canvas. Picking runs in WASM, so it needs nothing back from the GPU. */
  #use(tool: Tool, x: number, y: number): void {
    const { visit } = this.#scenes.current;
    const size = { width: this.#canvas.clientWidth, height: this.#canvas.clientHeight };
    if (!visit || size.height === 0) return;
    const { stage, view } = visit;
    const ray = pixelRay(view.camera, size, x, y);
    const { grid: ids, cell, normal, color } = stage.scene.raycast(ray, undefined, SOLID_LAYERS);
    const instance = stage.scene.getInstance(ids[0]);
    const grid = instance?.grid ?? stage.scene.getGrid(ids[0]);
    if (!grid) return;
    const body = isWalking() ? walkerOf(view)?.corners : undefined;
    const brush = isWalking() ? Math.min(stage.brush, WALKING_BRUSH) : stage.brush;
    try {
      tool.use({ ...visit, eye: view.eye, body, brush, grid, placed: instance ?? grid, cell, normal, color: color[0] });
      this.#scenes.markEdited();
      showMessage('');
    } catch (error) {
      showMessage(messageOf(error), 'warning');
    }
  }
}
