// Loaded on demand: it brings the voxel marcher and three.js's WebGPU build.
import { positionGeometry, screenCoordinate, textureLoad, vec4 } from 'three/tsl';
import { ExternalTexture, type Material, NodeMaterial, type Vector2 } from 'three/webgpu';
import { GpuScene } from '../../gpu/index.js';
import type { MatrixPictureOptions, VoxelScene } from '../../voxel/index.js';

const FORMATS = { format: 'rgba16float', depthFormat: 'depth32float' } as const;
const BLENDING = { colorSpace: 'linear', background: false } as const;

interface Target {
  color: GPUTexture;
  depth: GPUTexture;
  /** Shows both on a quad of two units. */
  material: Material;
}

function createTarget(device: GPUDevice, { width, height }: Vector2): Target {
  const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.TEXTURE_BINDING;
  const color = device.createTexture({ size: [width, height], format: FORMATS.format, usage });
  const depth = device.createTexture({ size: [width, height], format: FORMATS.depthFormat, usage });
  const material = new NodeMaterial();
  material.vertexNode = vec4(positionGeometry.xy, 0, 1);
  material.colorNode = textureLoad(new ExternalTexture(color), screenCoordinate);
  const depthTexture = Object.assign(new ExternalTexture(depth), { isDepthTexture: true, compareFunction: null });
  material.depthNode = textureLoad(depthTexture, screenCoordinate);
  // Without a background, alpha stays 0 where no voxel is seen.
  material.alphaTest = 0.5;
  // three.js would take the distance from the quad. Voxels have a fog of their own.
  material.fog = false;
  return { color, depth, material };
}

/** The colour and depth of the voxels, in textures of the canvas's size. */
export class VoxelPicture {
  readonly gpuScene: GpuScene;
  readonly #device: GPUDevice;
  #target: Target | undefined;

  constructor(device: GPUDevice, voxels: VoxelScene) {
    this.#device = device;
    this.gpuScene = new GpuScene(device, voxels);
  }

  /** Compiles the shader of `draw`, without blocking. */
  prepare(options: MatrixPictureOptions, { width, height }: Vector2): Promise<void> {
    return this.gpuScene.prepare(options, { width, height, ...FORMATS, ...BLENDING });
  }

  /** Returns the material that shows the picture. */
  draw(options: MatrixPictureOptions, size: Vector2): Material {
    if (this.#target?.color.width !== size.width || this.#target.color.height !== size.height) {
      this.#freeTarget();
      this.#target = createTarget(this.#device, size);
    }
    const { color, depth, material } = this.#target;
    this.gpuScene.render(options, { color, depth, ...BLENDING });
    return material;
  }

  dispose(): void {
    this.#freeTarget();
    this.gpuScene.destroy();
  }

  #freeTarget(): void {
    this.#target?.color.destroy();
    this.#target?.depth.destroy();
    this.#target?.material.dispose();
  }
}
