export { GpuCurves } from './gpu-curves.js';
export { CURVES_WGSL } from './wgsl.js';
