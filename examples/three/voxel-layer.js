// Voxels as an object of a three.js scene, for WebGPURenderer. kinevox draws colour and depth with the camera's
// matrices, and a quad over the whole screen hands both to three.js's depth test.
import { GpuScene } from 'kinevox/gpu';
import { positionGeometry, screenCoordinate, textureLoad, vec4 } from 'three/tsl';
import { ExternalTexture, Mesh, NodeMaterial, PlaneGeometry, Vector2 } from 'three/webgpu';

/** @typedef {Omit<import('kinevox/voxel').MatrixPictureOptions, 'view' | 'projection'>} Look */

export class VoxelLayer extends Mesh {
  /**
   * @param {GPUDevice} device The one that the renderer was given.
   * @param {import('kinevox/voxel').VoxelScene} voxels
   */
  constructor(device, voxels) {
    super(new PlaneGeometry(2, 2));
    this.frustumCulled = false;
    this.device = device;
    this.gpuScene = new GpuScene(device, voxels);
    /** @type {{ color: GPUTexture, depth: GPUTexture } | undefined} */
    this.target = undefined;
  }

  /**
   * Call it each frame, before the renderer draws the scene.
   *
   * @param {import('three/webgpu').WebGPURenderer} renderer
   * @param {import('three/webgpu').PerspectiveCamera | import('three/webgpu').OrthographicCamera} camera
   * @param {Look} look
   */
  update(renderer, camera, look = {}) {
    // The renderer does this too, but only once it has seen the camera.
    camera.coordinateSystem = renderer.coordinateSystem;
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
    const view = camera.matrixWorldInverse.elements;
    const projection = camera.projectionMatrix.elements;
    const target = this.#targetOf(renderer.getDrawingBufferSize(new Vector2()));
    this.gpuScene.render(
      { up: camera.up.toArray(), ...look, view, projection },
      { ...target, colorSpace: 'linear', background: false },
    );
  }

  /** @param {Vector2} size */
  #targetOf({ width, height }) {
    if (this.target?.color.width === width && this.target.color.height === height) return this.target;
    for (const texture of Object.values(this.target ?? {})) texture.destroy();
    const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.TEXTURE_BINDING;
    const color = this.device.createTexture({ size: [width, height], format: 'rgba16float', usage });
    const depth = this.device.createTexture({ size: [width, height], format: 'depth32float', usage });

    const material = new NodeMaterial();
    material.vertexNode = vec4(positionGeometry.xy, 0, 1);
    material.colorNode = textureLoad(new ExternalTexture(color), screenCoordinate);
    const depthTexture = Object.assign(new ExternalTexture(depth), { isDepthTexture: true, compareFunction: null });
    material.depthNode = textureLoad(depthTexture, screenCoordinate);
    // Without a background, alpha stays 0 where no voxel is seen.
    material.alphaTest = 0.5;
    for (const before of [this.material].flat()) before.dispose();
    this.material = material;
    this.target = { color, depth };
    return this.target;
  }
}
