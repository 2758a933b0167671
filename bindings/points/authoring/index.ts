export { applyEasing } from './apply-easing.js';
export { type AnimatedTransform, type AnimationSettings, bakeAnimation, type TransformPoint } from './bake.js';
export { combineRotations, combineTransforms, type FullTransform, type Transform } from './combine.js';
export { type AnimationDomain, getAnimationDomain, iteratePoints, pointsBeatsToNormalized } from './key-lists.js';
export {
  getPointEasing,
  getPointFlagIndex,
  getPointHSVLerp,
  getPointSpline,
  getPointTime,
  getPointTimeIndex,
  getPointValues,
  setPointEasing,
  setPointFlag,
  setPointHSVLerp,
  setPointSpline,
  setPointTime,
  setPointValues,
} from './keys.js';
export { arrayLerp, inverseLerp, lerp } from './lerp.js';
export { type OptimizeSettings, optimizePoints } from './optimize.js';
export { type PlotOptions, plotPoints } from './plot.js';
export { mirrorAnimation, reverseAnimation } from './time-warp.js';
