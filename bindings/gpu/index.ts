export * from '../core/index.js';
export * from './curves/index.js';
export { GpuScene, type SceneBindings } from './gpu-scene.js';
export { type GpuSceneSize, gpuSceneSize, type SizeLimits } from './plan.js';
export * from './rig/index.js';
export type { PassTarget, RenderTarget } from './target.js';
export { TRAVERSAL_WGSL } from './traversal.js';
