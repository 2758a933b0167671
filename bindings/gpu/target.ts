// What pictures are drawn into. WebGPU reports a wrong target later and elsewhere, so the usual mistakes are caught here.
import { expectChoice, expectObject, expectString, mustBe } from '../core/arguments.js';
import type { PictureSize } from '../voxel/march/camera.js';
import { TEXTURE_RENDER_ATTACHMENT } from './flags.js';

/** How a picture joins what other renderers draw. */
export interface Blending {
  /** `'linear'` writes linear light, unclamped, for a float target that a later pass encodes. Default: `'srgb'`. */
  colorSpace?: 'srgb' | 'linear';
  /** False leaves the pixels in which no voxel is seen as they are. Default: true, which draws the sky there. */
  background?: boolean;
}

/** What a render pass or a texture view does not tell about itself. The size is that of the viewport. */
export interface PassTarget extends PictureSize, Blending {
  format: GPUTextureFormat;
  /** That of the depth attachment, if there is one. */
  depthFormat?: GPUTextureFormat;
  /** Default: 1. */
  sampleCount?: number;
}

interface Loading {
  /** True keeps what the target holds, and draws only where that lies further away. Default: false, which clears it. */
  load?: boolean;
}

interface TextureTarget extends Blending, Loading {
  color: GPUCanvasContext | GPUTexture;
  depth?: GPUTexture;
}

interface ViewTarget extends PassTarget, Loading {
  color: GPUTextureView;
  depth?: GPUTextureView;
}

/** A configured canvas context or a texture, alone or with a depth texture of the same size; or views of textures. */
export type RenderTarget = GPUCanvasContext | GPUTexture | TextureTarget | ViewTarget;

/** @internal */
export type Attachments = ViewTarget;

/** @internal */
export function firstLayer(texture: GPUTexture): GPUTextureView {
  return texture.createView({ dimension: '2d', mipLevelCount: 1, arrayLayerCount: 1 });
}

function expectAttachment(name: string, expected: string, texture: GPUTexture): void {
  if (typeof texture?.createView !== 'function') throw new TypeError(mustBe(name, expected, texture));
  if ((texture.usage & TEXTURE_RENDER_ATTACHMENT) === 0) {
    throw new RangeError(`${name} must have the usage RENDER_ATTACHMENT, got usage ${texture.usage}`);
  }
}

function expectColorFormat(name: string, format: GPUTextureFormat): void {
  expectString(name, format);
  if (/^depth|^stencil|int$/.test(format)) throw new RangeError(mustBe(name, 'a unorm or float colour format', format));
}

function expectDepthFormat(name: string, format: GPUTextureFormat | undefined): void {
  expectString(name, format);
  if (!format.startsWith('depth')) throw new RangeError(mustBe(name, 'a depth format', format));
}

/** @internal */
export function expectPassTarget(target: PassTarget): void {
  expectObject('target', target);
  expectColorFormat('target.format', target.format);
  if (target.depthFormat !== undefined) expectDepthFormat('target.depthFormat', target.depthFormat);
  expectChoice('target.sampleCount', target.sampleCount ?? 1, [1, 4]);
  expectChoice('target.colorSpace', target.colorSpace ?? 'srgb', ['srgb', 'linear']);
  expectChoice('target.background', target.background ?? true, [true, false]);
}

function describeTextures(name: string, target: TextureTarget): Attachments {
  const { color: surface, depth, colorSpace, background, load } = target;
  expectObject(name, surface);
  const color = 'getCurrentTexture' in surface ? surface.getCurrentTexture() : surface;
  expectAttachment(name, 'a GPUCanvasContext or a GPUTexture, or a view in a target that has a format', color);
  expectColorFormat(`${name}.format`, color.format);
  const { width, height, format, sampleCount } = color;
  const described = { color: firstLayer(color), width, height, format, sampleCount, colorSpace, background, load };
  if (depth === undefined) return described;

  expectAttachment('target.depth', 'a GPUTexture', depth);
  expectDepthFormat('target.depth.format', depth.format);
  const shapeOf = (texture: GPUTexture) =>
    `${texture.width} x ${texture.height} with sampleCount ${texture.sampleCount}`;
  if (shapeOf(depth) !== shapeOf(color)) {
    throw new RangeError(`target.depth must be ${shapeOf(color)}, as target.color is, got ${shapeOf(depth)}`);
  }
  return { ...described, depth: firstLayer(depth), depthFormat: depth.format };
}

function isViewTarget(target: TextureTarget | ViewTarget): target is ViewTarget {
  expectObject('target.color', target.color);
  return 'format' in target && !('createView' in target.color || 'getCurrentTexture' in target.color);
}

function describeTarget(target: RenderTarget): Attachments {
  if (!('color' in target)) return describeTextures('target', { color: target });
  if (!isViewTarget(target)) return describeTextures('target.color', target);
  if (target.depth === undefined) return { ...target, depthFormat: undefined };
  expectDepthFormat('target.depthFormat', target.depthFormat);
  return target;
}

/** @internal */
export function readTarget(target: RenderTarget): Attachments {
  expectObject('target', target);
  const attachments = describeTarget(target);
  expectPassTarget(attachments);
  expectChoice('target.load', attachments.load ?? false, [true, false]);
  return attachments;
}

/** Asking a canvas for its texture blanks it unless a picture follows. Chrome before 131 tells its format no other way. */
function describeCanvas(target: RenderTarget | PassTarget): PassTarget | undefined {
  const { color, depth } = ('color' in target ? target : { color: target }) as Partial<TextureTarget>;
  const context = color as GPUCanvasContext | undefined;
  const format = context?.getConfiguration?.()?.format;
  if (context === undefined || format === undefined) return undefined;
  return { width: context.canvas.width, height: context.canvas.height, format, depthFormat: depth?.format };
}

/** What a pipeline needs to know of any target. @internal */
export function readAnyTarget(target: RenderTarget | PassTarget): PassTarget {
  expectObject('target', target);
  const given = describeCanvas(target) ?? target;
  if ('color' in given || 'getCurrentTexture' in given || 'createView' in given) return readTarget(given);
  expectPassTarget(given);
  return given;
}
