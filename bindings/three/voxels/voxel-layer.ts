import {
  type Camera,
  Mesh,
  MeshBasicMaterial,
  type OrthographicCamera,
  type PerspectiveCamera,
  PlaneGeometry,
  Vector2,
} from 'three';
import { mustBe } from '../../core/arguments.js';
import { KinevoxError } from '../../core/errors.js';
import type { GpuScene } from '../../gpu/index.js';
import type { MatrixPictureOptions, VoxelScene } from '../../voxel/index.js';
import { hasFlag } from '../kinds.js';
import type { VoxelPicture } from './voxel-picture.js';

const LEFT_OUT =
  'kinevox: this frame lacks the voxels, since their code has not loaded; await layer.prepare(renderer, camera) first';

/** The options of a picture, without the camera, which three.js gives. */
export type VoxelLook = Omit<MatrixPictureOptions, 'view' | 'projection'>;

/** What is read of a `WebGPURenderer`. */
interface Renderer {
  readonly coordinateSystem: Camera['coordinateSystem'];
  readonly logarithmicDepthBuffer?: boolean;
  readonly reversedDepthBuffer?: boolean;
  getDrawingBufferSize(target: Vector2): Vector2;
}

type ViewCamera = PerspectiveCamera | OrthographicCamera;

function expectWebGpu(renderer: Renderer): void {
  if (!hasFlag(renderer, 'isWebGPURenderer') || hasFlag(Reflect.get(renderer, 'backend'), 'isWebGLBackend')) {
    throw new TypeError('renderer must be a WebGPURenderer that runs on WebGPU: voxels cannot be drawn with WebGL');
  }
  if (renderer.logarithmicDepthBuffer) {
    throw new RangeError('renderer must not have a logarithmicDepthBuffer: voxels have the depth of the projection');
  }
}

/** A projection whose depth runs from 1 to 0, of one whose depth runs from 0 to 1: its row of z becomes w - z. */
function withReversedDepth(projection: number[]): number[] {
  return projection.map((value, at) => (at % 4 === 2 ? projection[at + 1] - value : value));
}

/** Brings the camera's matrices up to date. The renderer does the same, but only after the voxels are drawn. */
function pictureOptions(renderer: Renderer, camera: ViewCamera, look: VoxelLook): MatrixPictureOptions {
  if (camera.coordinateSystem !== renderer.coordinateSystem) {
    camera.coordinateSystem = renderer.coordinateSystem;
    camera.updateProjectionMatrix();
  }
  camera.updateWorldMatrix(true, false);
  const { elements } = camera.projectionMatrix;
  // Only the renderer can reverse a camera, which it does when it first draws with it.
  const projection = renderer.reversedDepthBuffer && !camera.reversedDepth ? withReversedDepth(elements) : elements;
  return { up: camera.up.toArray(), ...look, view: camera.matrixWorldInverse.elements, projection };
}

/**
 * Voxels as an object of a three.js scene, for `WebGPURenderer`. kinevox draws colour and depth with the camera's
 * matrices, and a quad over the whole screen hands both to three.js's depth test.
 *
 * @example
 * const layer = new VoxelLayer(device, voxels);
 * scene.add(layer);
 * await layer.prepare(renderer, camera);
 * // Each frame:
 * layer.update(renderer, camera);
 * renderer.render(scene, camera);
 */
export class VoxelLayer extends Mesh {
  /**
   * Resolves once the code that draws voxels has loaded, which a program without a `VoxelLayer` never downloads. Until
   * then the layer is empty, and `update` warns. It rejects as the constructor of `GpuScene` throws.
   */
  readonly ready: Promise<GpuScene>;
  #picture: VoxelPicture | undefined;
  #isDisposed = false;
  #hasWarned = false;
  readonly #size = new Vector2();

  /** @param device The one that the renderer was given. */
  constructor(device: GPUDevice, voxels: VoxelScene) {
    if (typeof device?.createTexture !== 'function') throw new TypeError(mustBe('device', 'a GPUDevice', device));
    if (typeof voxels?.addGrid !== 'function') throw new TypeError(mustBe('voxels', 'a VoxelScene', voxels));
    super(new PlaneGeometry(2, 2), new MeshBasicMaterial({ visible: false }));
    this.frustumCulled = false;
    this.ready = import('./voxel-picture.js').then(({ VoxelPicture }) => {
      this.#picture = new VoxelPicture(device, voxels);
      if (this.#isDisposed) this.#picture.dispose();
      return this.#picture.gpuScene;
    });
  }

  /**
   * Waits for `ready`, and compiles the voxels' shader without blocking, so that the first `update` does not stall the
   * page. Give it the arguments of that `update`. A first material or point light needs another shader, and so another call.
   * @throws As `update` and `GpuScene.prepare` do.
   */
  async prepare(renderer: Renderer, camera: ViewCamera, look: VoxelLook = {}): Promise<void> {
    await this.ready;
    this.#check(renderer, camera);
    await this.#picture?.prepare(pictureOptions(renderer, camera, look), this.#sizeOf(renderer));
  }

  /** Draws the voxels as `camera` sees them. Call it each frame, after the camera has moved and before `renderer.render`. */
  update(renderer: Renderer, camera: ViewCamera, look: VoxelLook = {}): void {
    this.#check(renderer, camera);
    if (this.#picture === undefined) {
      if (!this.#hasWarned) console.warn(LEFT_OUT);
      this.#hasWarned = true;
      return;
    }
    this.material = this.#picture.draw(pictureOptions(renderer, camera, look), this.#sizeOf(renderer));
  }

  /**
   * A layer has no copy, since it shows only what `update` draws. Make another from the same voxels.
   * @throws KinevoxError `not-cloneable`, always, and so does the `clone` of any object above the layer.
   */
  override clone(): never {
    const advice = 'Make another from the same voxels, or take it out of the scene that you clone';
    throw new KinevoxError('not-cloneable', `A VoxelLayer cannot be cloned. ${advice}`);
  }

  /** The quad is no surface. Rays meet the voxels through `VoxelScene.raycast`. */
  override raycast(): void {}

  /** Frees the textures and buffers, and takes the layer out of its parent. The voxels stay as they are. */
  override dispose(): void {
    this.#isDisposed = true;
    this.removeFromParent();
    this.#picture?.dispose();
    this.geometry.dispose();
    this.dispatchEvent({ type: 'dispose' });
  }

  #check(renderer: Renderer, camera: ViewCamera): void {
    if (this.#isDisposed) throw new KinevoxError('destroyed', 'This VoxelLayer is used after dispose()');
    expectWebGpu(renderer);
    if (typeof camera?.updateProjectionMatrix !== 'function') {
      throw new TypeError(mustBe('camera', 'a PerspectiveCamera or an OrthographicCamera', camera));
    }
  }

  /** A hidden canvas has no pixels, and a texture needs one. */
  #sizeOf(renderer: Renderer): Vector2 {
    return renderer.getDrawingBufferSize(this.#size).clampScalar(1, Infinity);
  }
}
