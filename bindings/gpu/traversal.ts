import opaque from './shaders/opaque.wgsl';
import scene from './shaders/scene.wgsl';
import search from './shaders/search.wgsl';
import sparse from './shaders/sparse.wgsl';
import trace from './shaders/trace.wgsl';
import walk from './shaders/walk.wgsl';

/** `passBody` declares `kinevoxPassBody`. @internal */
export function traversalWith(passBody: string): string {
  return [scene, sparse, walk, search, trace, passBody].join('\n');
}

/**
 * The ray marcher as WGSL, to put in front of your own. It declares bind group 0, which `GpuScene.bindGroup` fills,
 * and `kinevoxTrace` and `kinevoxIsBlocked`. Every name in it but `GridStaticMeta` starts with "kinevox".
 *
 * @example
 * const module = device.createShaderModule({ code: TRAVERSAL_WGSL + myShader });
 */
export const TRAVERSAL_WGSL: string = /* @__PURE__ */ traversalWith(opaque);
