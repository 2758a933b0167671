export * from '../core/index.js';
export * from './authoring/index.js';
export type { CompileOptions, CurveSource } from './compile/sources.js';
export { Curves, compileCurves } from './curves.js';
export { arePointsRuntime, arePointsSimple, complexifyPoints, simplifyPoints } from './shapes.js';
export type * from './types.js';
export { getPointValuesAtTime, type PointContext } from './values-at-time.js';
