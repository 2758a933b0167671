import curves from './curves.wgsl';
import times from './times.wgsl';

/**
 * The curve sampler as WGSL, to put in front of your own. It declares `kinevoxSample(id: u32, time: f32) -> vec4f`, for
 * any stage, and bind group 0, which `GpuCurves.bindGroup` fills. Every name in it starts with "kinevox".
 *
 * @example
 * const module = device.createShaderModule({ code: CURVES_WGSL + myShader });
 */
export const CURVES_WGSL: string = /* @__PURE__ */ [times, curves].join('');
