import { VIEW_SKY_DEPTH } from '../../assembly/voxel/march/layout.js';
import { KinevoxError } from '../core/errors.js';
import { isLit } from '../voxel/march/samples.js';
import type { Mirror } from './mirror.js';
import { pictureShader } from './picture-shader.js';
import type { PassTarget } from './target.js';

/** The colour and the depth of a picture that is read back. */
export const READ_BACK_FORMATS: readonly GPUTextureFormat[] = ['rgba8unorm', 'r32uint'];

/** What tells one pipeline from another. */
interface Variant {
  entryPoint: string;
  formats: readonly GPUTextureFormat[];
  sampleCount: number;
  depthStencil?: GPUDepthStencilState;
  constants: Record<string, number>;
  /** Whether it knows materials and point lights. */
  lit: boolean;
}

/** Compiles the render pipelines of a scene's pictures, each once. Without a target, a picture is read back. */
export class PicturePipelines {
  readonly #device: GPUDevice;
  readonly #mirror: Mirror;
  readonly #layout: GPUPipelineLayout;
  readonly #modules = new Map<boolean, GPUShaderModule>();
  readonly #ready = new Map<string, GPURenderPipeline>();
  readonly #compiling = new Map<string, Promise<GPURenderPipeline>>();

  constructor(device: GPUDevice, mirror: Mirror, viewLayout: GPUBindGroupLayout) {
    this.#device = device;
    this.#mirror = mirror;
    this.#layout = device.createPipelineLayout({ bindGroupLayouts: [mirror.layout, viewLayout] });
  }

  get(view: Float32Array, target?: PassTarget): GPURenderPipeline {
    const variant = this.#variantFor(view, target);
    const key = JSON.stringify(variant);
    const pipeline = this.#ready.get(key) ?? this.#device.createRenderPipeline(this.#describe(variant));
    this.#ready.set(key, pipeline);
    return pipeline;
  }

  async prepare(view: Float32Array, target?: PassTarget): Promise<void> {
    const variant = this.#variantFor(view, target);
    const key = JSON.stringify(variant);
    if (this.#ready.has(key)) return;
    const compiling = this.#compiling.get(key) ?? this.#device.createRenderPipelineAsync(this.#describe(variant));
    this.#compiling.set(key, compiling);
    try {
      this.#ready.set(key, await compiling);
    } catch (cause) {
      const message = `The GPU refused the pipeline: ${(cause as GPUPipelineError).message}`;
      throw new KinevoxError('gpu-failed', message, { cause });
    } finally {
      this.#compiling.delete(key);
    }
  }

  #variantFor(view: Float32Array, target?: PassTarget): Variant {
    const { constants, materials } = this.#mirror;
    const lit = isLit(view, materials);
    if (target === undefined)
      return { entryPoint: 'drawPicture', formats: READ_BACK_FORMATS, sampleCount: 1, constants, lit };
    const { format, depthFormat, sampleCount = 1 } = target;
    // The sky lies on the far plane, and must pass the test where nothing else has been drawn.
    const depthCompare = view[VIEW_SKY_DEPTH] === 0 ? 'greater-equal' : 'less-equal';
    const depthStencil = depthFormat && ({ format: depthFormat, depthWriteEnabled: true, depthCompare } as const);
    const entryPoint = depthFormat ? 'drawColorAndDepth' : 'drawColor';
    return { entryPoint, formats: [format], sampleCount, depthStencil, constants, lit };
  }

  #describe({ entryPoint, formats, sampleCount, depthStencil, constants, lit }: Variant): GPURenderPipelineDescriptor {
    const module = this.#modules.get(lit) ?? this.#device.createShaderModule({ code: pictureShader(lit) });
    this.#modules.set(lit, module);
    return {
      label: `kinevox ${entryPoint}`,
      layout: this.#layout,
      vertex: { module },
      fragment: { module, entryPoint, constants, targets: formats.map((format) => ({ format })) },
      depthStencil,
      multisample: { count: sampleCount },
    };
  }
}
