import { expectObject, mustBe } from '../core/arguments.js';
import { TEXTURE_RENDER_ATTACHMENT } from './flags.js';

/** A configured canvas context or a texture, alone or with a depth texture of the same size. */
export type RenderTarget = GPUCanvasContext | GPUTexture | { color: GPUCanvasContext | GPUTexture; depth?: GPUTexture };

function expectAttachment(name: string, expected: string, texture: GPUTexture): void {
  if (typeof texture?.createView !== 'function') throw new TypeError(mustBe(name, expected, texture));
  if ((texture.usage & TEXTURE_RENDER_ATTACHMENT) === 0) {
    throw new RangeError(`${name} must have the usage RENDER_ATTACHMENT, got usage ${texture.usage}`);
  }
}

/** WebGPU reports a wrong target later and elsewhere, so the usual mistakes are caught here. @internal */
export function readTarget(target: RenderTarget): { color: GPUTexture; depth: GPUTexture | undefined } {
  expectObject('target', target);
  const { color: surface, depth } = 'color' in target ? target : { color: target, depth: undefined };
  const name = 'color' in target ? 'target.color' : 'target';
  expectObject(name, surface);
  const color = 'getCurrentTexture' in surface ? surface.getCurrentTexture() : surface;
  expectAttachment(name, 'a GPUCanvasContext or a GPUTexture', color);
  if (/^depth|^stencil|int$/.test(color.format)) {
    throw new RangeError(mustBe(`${name}.format`, 'a unorm or float colour format', color.format));
  }
  if (depth === undefined) return { color, depth };

  expectAttachment('target.depth', 'a GPUTexture', depth);
  if (!depth.format.startsWith('depth')) {
    throw new RangeError(mustBe('target.depth.format', 'a depth format', depth.format));
  }
  const shapeOf = ({ width, height, sampleCount }: GPUTexture) =>
    `${width} x ${height} with sampleCount ${sampleCount}`;
  if (shapeOf(depth) !== shapeOf(color)) {
    throw new RangeError(`target.depth must be ${shapeOf(color)}, as target.color is, got ${shapeOf(depth)}`);
  }
  return { color, depth };
}
