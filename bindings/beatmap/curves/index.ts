export type { ChartOptions } from '../../points/authoring/plot.js';
export type { CurveOptions } from './course.js';
export { type MapCurve, readCurve } from './map-curve.js';
