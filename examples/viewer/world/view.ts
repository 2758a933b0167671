import { GpuScene } from 'kinevox/gpu';
import { type DebugView, pixelRay, readVoxelModel } from 'kinevox/voxel';
import type { GpuView } from '../shell/device.js';
import { element, formatCount, prefersStillness, setText, showingErrors, showMessage } from '../shell/dom.js';
import { Screen } from '../shell/screen.js';
import { Controls } from './controls.js';
import { Debris } from './debris.js';
import { modelStage, type Stage, terrainStage } from './stage.js';

interface Shown {
  stage: Stage;
  debris: Debris;
  gpu: GpuScene | undefined;
  uploadedBytes: number;
}

const BRICK = 0xd9683c;
/** The share of a frame's time that may go to making chunks. */
const STREAMING_SHARE = 0.4;
const TOOLS_BY_KEY: Record<string, string> = { x: 'dig', b: 'build' };

const choice = (id: string) => element<HTMLSelectElement>(id).value;

export class WorldView implements GpuView {
  readonly #canvas = element<HTMLCanvasElement>('world-canvas');
  readonly #animate = element<HTMLInputElement>('animate');
  readonly #frameSlider = element<HTMLInputElement>('model-frame');
  readonly #controls = new Controls(this.#canvas, ({ button, offsetX, offsetY }) =>
    this.#edit(button === 2 ? 'build' : choice('tool'), offsetX, offsetY),
  );
  #screen?: Screen;
  #shown?: Shown;
  /** The settings of the last picture. */
  #drawn = '';

  constructor() {
    this.#animate.checked = !prefersStillness();
    this.#canvas.onkeydown = ({ key, ctrlKey, metaKey }) => {
      const tool = ctrlKey || metaKey ? undefined : TOOLS_BY_KEY[key.toLowerCase()];
      if (tool) this.#edit(tool, this.#canvas.clientWidth / 2, this.#canvas.clientHeight / 2);
    };
    element('show-terrain').onclick = () => showingErrors(() => this.#show(terrainStage()));
    this.#frameSlider.oninput = () =>
      showingErrors(() => this.#shown?.stage.frames?.show(this.#frameSlider.valueAsNumber));
  }

  async open(file: File): Promise<void> {
    const model = readVoxelModel(new Uint8Array(await file.arrayBuffer()));
    if (!model.bounds && model.frameCount === 1) throw new Error('the file has no visible voxels');
    this.#show(modelStage(file.name, model, innerWidth / innerHeight));
    showMessage(model.warnings.join('\n'));
  }

  /** The scene lives in WASM memory, so a new device only needs a new GpuScene. */
  attach(device: GPUDevice): void {
    this.#screen = new Screen(this.#canvas, device);
    this.#shown?.gpu?.destroy();
    if (this.#shown) this.#shown.gpu = new GpuScene(device, this.#shown.stage.scene);
  }

  async frame(seconds: number): Promise<void> {
    const shown = this.#shown ?? this.#show(terrainStage());
    const { stage, debris, gpu } = shown;
    const screen = this.#screen;
    if (!screen || !gpu) return;

    this.#controls.mode = choice('camera-mode') === 'fly' ? 'fly' : 'orbit';
    this.#controls.update(seconds);
    const { camera } = this.#controls;
    const debug = (choice('debug-view') || undefined) as DebugView | undefined;
    stage.stream?.(camera.target, seconds * 1000 * STREAMING_SHARE);
    if (this.#animate.checked) stage.fleet?.advance(seconds);
    if (debris.isFlying) debris.advance(seconds);
    // Poses count too, so nothing has moved if nothing is uploaded.
    const bytes = gpu.sync();
    const settings = JSON.stringify([camera, debug]);
    const hasChanged = bytes > 0 || settings !== this.#drawn;
    this.#drawn = settings;
    shown.uploadedBytes += bytes;
    await screen.frame(hasChanged, (texture) => gpu.render({ ...stage.picture, camera, debug }, texture));

    setText('frame-time', `${screen.frameMs.toFixed(1)} ms`);
    setText('resolution', `${this.#canvas.width} × ${this.#canvas.height}`);
    setText('resident-chunks', formatCount(stage.scene.grids.reduce((sum, grid) => sum + grid.chunkCount, 0)));
    setText('uploaded', `${formatCount(Math.ceil(shown.uploadedBytes / 1000))} kB`);
    setText('packets', formatCount(debris.packetCount));
  }

  /** The old stage stays if the new one does not fit the device. */
  #show(stage: Stage): Shown {
    const debris = new Debris(stage.scene, stage.picture.camera.up[2]);
    const gpu = this.#screen && new GpuScene(this.#screen.device, stage.scene);
    this.#shown?.gpu?.destroy();
    this.#shown = { stage, debris, gpu, uploadedBytes: 0 };
    this.#controls.camera = stage.picture.camera;

    const frameCount = stage.frames?.count ?? 1;
    Object.assign(this.#frameSlider, { max: frameCount - 1, value: 0 });
    element('frame-field').hidden = frameCount === 1;
    element('animate-field').hidden = stage.fleet === undefined;
    element('show-terrain').hidden = stage.fleet !== undefined;
    setText('world-title', stage.title);
    return this.#shown;
  }

  /** Digs or builds at a point of the canvas. Picking runs in WASM, so it needs nothing back from the GPU. */
  #edit(tool: string, x: number, y: number): void {
    if (!this.#shown) return;
    const { stage, debris } = this.#shown;
    const size = { width: this.#canvas.clientWidth, height: this.#canvas.clientHeight };
    const hits = stage.scene.raycast(pixelRay(this.#controls.camera, size, x, y));
    const grid = stage.scene.getGrid(hits.grid[0]);
    if (!grid || debris.includes(grid)) return;
    showingErrors(() => {
      if (tool === 'dig') {
        grid.clearSphere(hits.cell, stage.brush + 0.4);
        debris.burst(grid.gridToWorld(hits.cell), hits.color[0], Math.max(0.4, stage.brush / 2));
      } else {
        const reach = stage.brush >> 1;
        const corner = (side: number) => hits.cell.map((cell, axis) => cell + hits.normal[axis] * (reach + 1) + side);
        grid.fillBox(corner(-reach), corner(reach), BRICK);
      }
    });
  }
}
