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

const LEFT_OUT = 'kinevox: this frame lacks the voxels, since their code has not loaded; await layer.ready first';

/** The options of a picture, without the camera, which three.js gives. */
export type VoxelLook = Omit<MatrixPictureOptions, 'view' | 'projection'>;

/** What is read of a `WebGPURenderer`. */
interface Renderer {
  readonly coordinateSystem: Camera['coordinateSystem'];
  readonly logarithmicDepthBuffer?: boolean;
  getDrawingBufferSize(target: Vector2): Vector2;
}

/**
 * Voxels as an object of a three.js scene, for `WebGPURenderer`. kinevox draws colour and depth with the camera's
 * matrices, and a quad over the whole screen hands both to three.js's depth test.
 *
 * @example
 * const layer = new VoxelLayer(device, voxels);
 * scene.add(layer);
 * await layer.ready;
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

  /** Draws the voxels as `camera` sees them. Call it each frame, after the camera has moved and before `renderer.render`. */
  update(renderer: Renderer, camera: PerspectiveCamera | OrthographicCamera, look: VoxelLook = {}): void {
    if (this.#isDisposed) throw new KinevoxError('destroyed', 'This VoxelLayer is used after dispose()');
    if (!hasFlag(renderer, 'isWebGPURenderer') || hasFlag(Reflect.get(renderer, 'backend'), 'isWebGLBackend')) {
      throw new TypeError('renderer must be a WebGPURenderer that runs on WebGPU: voxels cannot be drawn with WebGL');
    }
    if (renderer.logarithmicDepthBuffer) {
      throw new RangeError('renderer must not have a logarithmicDepthBuffer: voxels have the depth of the projection');
    }
    if (this.#picture === undefined) {
      if (!this.#hasWarned) console.warn(LEFT_OUT);
      this.#hasWarned = true;
      return;
    }
    // The renderer does both too, but only after this call.
    if (camera.coordinateSystem !== renderer.coordinateSystem) {
      camera.coordinateSystem = renderer.coordinateSystem;
      camera.updateProjectionMatrix();
    }
    camera.updateWorldMatrix(true, false);
    const matrices = { view: camera.matrixWorldInverse.elements, projection: camera.projectionMatrix.elements };
    const options = { up: camera.up.toArray(), ...look, ...matrices };
    this.material = this.#picture.draw(options, renderer.getDrawingBufferSize(this.#size));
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
}
