/** Milliseconds. Slower frames than the first lower the resolution, and faster ones than the second raise it. */
const [SLOW_FRAME, FAST_FRAME] = [45, 22];
/** A still picture is drawn again more sharply, unless its last drawing took this many milliseconds. */
const SLOW_STILL = 1200;
const MIN_SCALE = 0.2;

/** A canvas whose resolution follows its size and the speed of the adapter. */
export class Screen {
  /** A running average, from the start of a frame until the GPU has finished it. */
  frameMs = 0;
  readonly #context: GPUCanvasContext;
  /** `?scale=1` in the address turns the adapting off; 2 gives smooth edges. */
  readonly #fixedScale = Math.min(2, Math.max(0, Number(new URLSearchParams(location.search).get('scale'))));
  /** Starts low, so that the first frames are quick on any adapter. */
  #movingScale = MIN_SCALE;
  #last = { size: '', scale: 0, milliseconds: 0 };

  constructor(
    readonly canvas: HTMLCanvasElement,
    readonly device: GPUDevice,
  ) {
    this.#context = canvas.getContext('webgpu') as GPUCanvasContext;
    this.#context.configure({ device, format: navigator.gpu.getPreferredCanvasFormat() });
  }

  /** Calls `draw` if the picture has changed or can be sharper, and waits for the GPU. */
  async frame(hasChanged: boolean, draw: (texture: GPUTexture) => void): Promise<void> {
    const { canvas } = this;
    const size = [canvas.clientWidth * devicePixelRatio, canvas.clientHeight * devicePixelRatio];
    const isStill = !hasChanged && this.#last.size === `${size}`;
    const scale = this.#fixedScale || (isStill ? Math.min(1, this.#last.scale * 2) : this.#movingScale);
    const isFinished = isStill && (scale === this.#last.scale || this.#last.milliseconds > SLOW_STILL);
    canvas.ariaBusy = String(!isFinished);
    if (isFinished) return;

    const shrink = Math.min(scale, this.device.limits.maxTextureDimension2D / Math.max(...size));
    const [width, height] = size.map((side) => Math.max(1, Math.floor(side * shrink)));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const start = performance.now();
    draw(this.#context.getCurrentTexture());
    await this.device.queue.onSubmittedWorkDone();
    this.#last = { size: `${size}`, scale, milliseconds: performance.now() - start };
    if (!isStill) this.#adapt(this.#last.milliseconds);
  }

  #adapt(milliseconds: number): void {
    this.frameMs += (milliseconds - this.frameMs) * (this.frameMs === 0 ? 1 : 0.25);
    // The average ignores a single hitch, and the last frame shows whether a new scale has already helped.
    const isSlow = Math.min(this.frameMs, milliseconds) > SLOW_FRAME;
    const isFast = Math.max(this.frameMs, milliseconds) < FAST_FRAME;
    this.#movingScale = Math.min(1, Math.max(MIN_SCALE, this.#movingScale * (isSlow ? 0.8 : isFast ? 1.15 : 1)));
  }
}
