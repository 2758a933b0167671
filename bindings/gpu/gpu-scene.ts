import { mustBe } from '../core/arguments.js';
import { KinevoxError } from '../core/errors.js';
import type { PictureSize } from '../voxel/march/camera.js';
import { countRays, createHits, expectHits, type Hits, type OwnedHits } from '../voxel/march/hits.js';
import type { AnyPictureOptions, Picture } from '../voxel/march/picture.js';
import { createPicture } from '../voxel/march/render.js';
import { describeView } from '../voxel/march/view.js';
import { type LayerOptions, readLayers } from '../voxel/placement/layers.js';
import type { VoxelScene } from '../voxel/scene.js';
import { type SceneState, stateOf } from '../voxel/storage/scene-state.js';
import type { BufferName } from '../voxel/types.js';
import { Mirror } from './mirror.js';
import { Painter } from './painter.js';
import { RayCaster } from './ray-caster.js';
import { expectPassTarget, type PassTarget, type RenderTarget, readAnyTarget, readTarget } from './target.js';

/** Each of `scene.buffers` on the device, with the usages STORAGE and COPY_SRC. Do not write to them. */
export type SceneBindings = Record<Exclude<BufferName, 'occupancy'>, GPUBufferBinding> & {
  /** Always four pages; those past the end are one word. Word i is at `i % pageWords` of page `i / pageWords`. */
  occupancy: GPUBufferBinding[];
};

/** No pipeline depends on the size. */
const ANY_SIZE: PictureSize = { width: 1, height: 1 };

function viewFor(options: AnyPictureOptions, target: PassTarget): Float32Array<ArrayBuffer> {
  const view = describeView(options, target);
  if (target.depthFormat !== undefined && options.projection === undefined) {
    throw new TypeError(mustBe('projection', 'given for a target with depth', undefined));
  }
  return view;
}

/**
 * A `VoxelScene` on a WebGPU device. The scene stays the master copy, so after a lost device make a new `GpuScene`
 * from it. The caller owns the device.
 *
 * @example
 * const gpuScene = new GpuScene(device, scene);
 * const context = canvas.getContext('webgpu');
 * context.configure({ device, format: navigator.gpu.getPreferredCanvasFormat() });
 * await gpuScene.prepare({ camera }, context);
 * gpuScene.render({ camera }, context);
 */
export class GpuScene {
  readonly #device: GPUDevice;
  readonly #state: SceneState;
  #mirror: Mirror | undefined;
  #rayCaster: RayCaster | undefined;
  #painter: Painter | undefined;

  /**
   * Allocates the buffers; the first `sync` fills them.
   * @throws RangeError with code `scene-too-large`, before any allocation, with the bytes needed and what to change;
   * and with code `device-too-limited`, which names the limit to request, in WebGPU's compatibility mode.
   */
  constructor(device: GPUDevice, scene: VoxelScene) {
    if (typeof device?.createBuffer !== 'function') throw new TypeError(mustBe('device', 'a GPUDevice', device));
    this.#device = device;
    this.#state = stateOf(scene);
    this.#mirror = new Mirror(device, this.#state);
  }

  /** The layout of group 0 of `TRAVERSAL_WGSL`, for compute and fragment shaders. It never changes. */
  get bindGroupLayout(): GPUBindGroupLayout {
    return this.#live().layout;
  }

  /** Group 0 of `TRAVERSAL_WGSL`. Read it after `sync`, which replaces it when a buffer is outgrown. */
  get bindGroup(): GPUBindGroup {
    return this.#live().bindGroup;
  }

  /** For shaders with a traversal of their own. Read them after `sync`, as `bindGroup`. */
  get bindings(): SceneBindings {
    const { segments } = this.#live();
    const bindingsOf = (name: BufferName) =>
      (segments.get(name) ?? []).map(({ buffer, offset, words }) => ({
        buffer,
        offset: offset * 4,
        size: Math.max(words, 1) * 4,
      }));
    return {
      occupancy: bindingsOf('occupancy'),
      colorOffsets: bindingsOf('colorOffsets')[0],
      colors: bindingsOf('colors')[0],
      chunkColorsBase: bindingsOf('chunkColorsBase')[0],
      chunkOccupancy: bindingsOf('chunkOccupancy')[0],
      slotChunkIdx: bindingsOf('slotChunkIdx')[0],
      staticMeta: bindingsOf('staticMeta')[0],
    };
  }

  /** The words in a full page of occupancy: as many as one binding of the device takes. */
  get pageWords(): number {
    return this.#live().pageWords;
  }

  /**
   * Uploads what has changed since the last time, poses included, and returns the bytes written. `raycast`, `render`,
   * `draw` and `readPicture` call it themselves.
   *
   * @throws RangeError with code `scene-too-large` if the scene has outgrown the device. No change is lost.
   */
  sync(): number {
    return this.#live().sync();
  }

  /**
   * `VoxelScene.raycast` on the device, in f32. It sees `rays` and the scene as they are at the call.
   *
   * @throws KinevoxError `device-lost` or `gpu-failed`.
   */
  raycast(rays: Float32Array | Float64Array, out?: undefined, options?: LayerOptions): Promise<OwnedHits>;
  raycast<Out extends Hits>(rays: Float32Array | Float64Array, out: Out, options?: LayerOptions): Promise<Out>;
  async raycast(rays: Float32Array | Float64Array, out?: Hits, options?: LayerOptions): Promise<Hits> {
    const count = countRays(rays);
    if (out !== undefined) expectHits(out, rays);
    const layers = readLayers(options);
    this.sync();
    const hits = out ?? createHits(count);
    this.#rayCaster ??= new RayCaster(this.#device, this.#live());
    await this.#rayCaster.cast(this.#state.heap, rays, hits, layers);
    return hits;
  }

  /**
   * Compiles what such pictures of the scene need, without blocking, so that the first one does not stall the page.
   * A first material or light, among other changes, needs another shader, so call it before every picture if such
   * things can happen. It compiles nothing twice, and goes by the scene as it is at the call.
   *
   * @param target As `render` or `draw` takes it. Without one, it prepares `readPicture`.
   * @throws KinevoxError `gpu-failed` if the device cannot draw to such a target.
   * @example
   * await gpuScene.prepare({ camera }, context);
   */
  async prepare(options: AnyPictureOptions, target?: RenderTarget | PassTarget): Promise<void> {
    const described = target === undefined ? undefined : readAnyTarget(target);
    const view = described === undefined ? describeView(options, ANY_SIZE) : viewFor(options, described);
    await this.#syncedPainter().pipelines.prepare(view, described);
  }

  /**
   * Draws over the whole of `target`, at its size. To mix it with raster content, give a depth texture and
   * `options.projection`. Then draw your own after it with `loadOp: 'load'`, or before it and set `target.load`.
   *
   * @throws TypeError if there is a depth texture but no `options.projection`.
   */
  render(options: AnyPictureOptions, target: RenderTarget): void {
    const attachments = readTarget(target);
    const view = viewFor(options, attachments);
    this.#syncedPainter().render(view, attachments);
  }

  /**
   * Draws over the viewport of your pass, testing and writing its depth, so your own draws may come before or after.
   * It sets the pipeline and bind groups 0 and 1. Submit the pass before the scene changes and is synced again.
   *
   * @throws TypeError if there is a `target.depthFormat` but no `options.projection`.
   * @example
   * gpuScene.draw({ view, projection }, pass, { width, height, format: 'rgba16float', depthFormat: 'depth24plus' });
   */
  draw(options: AnyPictureOptions, pass: GPURenderPassEncoder, target: PassTarget): void {
    if (typeof pass?.draw !== 'function') throw new TypeError(mustBe('pass', 'a GPURenderPassEncoder', pass));
    expectPassTarget(target);
    const view = viewFor(options, target);
    this.#syncedPainter().draw(view, pass, target);
  }

  /**
   * `VoxelScene.render` on the device: draws a picture and reads it back.
   *
   * @throws KinevoxError `device-lost` or `gpu-failed`.
   */
  async readPicture(options: AnyPictureOptions & PictureSize): Promise<Picture> {
    const view = describeView(options, options);
    const picture = createPicture(options);
    await this.#syncedPainter().read(view, picture);
    return picture;
  }

  /** Frees the buffers, and stops the scene from noting changes for them. Work under way still finishes. */
  destroy(): void {
    this.#mirror?.destroy();
    this.#painter?.destroy();
    this.#mirror = undefined;
  }

  #syncedPainter(): Painter {
    this.sync();
    this.#painter ??= new Painter(this.#device, this.#live());
    return this.#painter;
  }

  #live(): Mirror {
    if (this.#mirror === undefined) throw new KinevoxError('destroyed', 'This GpuScene has been destroyed');
    return this.#mirror;
  }
}
