import { expectFinite, expectNumber, expectObject, expectPositive, expectSize, mustBe } from '../../core/arguments.js';
import { finiteTriple } from '../geometry/arguments.js';
import type { Triple } from '../types.js';
import { cross, dot, readDirection, unit, type Vector, weightedSum } from './vector.js';

/** A right-handed perspective camera, in world coordinates. */
export interface Camera {
  position: Vector;
  /** The point in the middle of the picture. */
  target: Vector;
  /** Which way is up, for the picture, the sky and the default sun. Default: +z. */
  up?: Vector;
  /** The vertical field of view in degrees, above 0 and below 180. Default: 40. */
  fov?: number;
}

/** In pixels. */
export interface PictureSize {
  width: number;
  height: number;
}

/** From where `frameBox` looks, and through what lens. */
export interface FrameOptions {
  /** Default: +z. */
  up?: Vector;
  /** The vertical field of view in degrees. Default: 40. */
  fov?: number;
  /** The picture's width over its height. Default: 1. */
  aspect?: number;
  /** Degrees around `up`. At 0 the camera looks at the front, with +x to the right; it moves right from there. Default: 35. */
  azimuth?: number;
  /** Degrees above the horizon. Default: 28. */
  elevation?: number;
}

/** @internal */
export const DEFAULT_UP: Triple = [0, 0, 1];
const DEFAULT_FOV = 40;
/** WebGPU's default limit for a texture. */
const MAX_PICTURE_SIDE = 8192;
/** The share of the picture's half width or half height that a framed box reaches. */
const FRAME_FILL = 0.94;
const RADIANS_PER_DEGREE = Math.PI / 180;

/** A checked camera: three unit vectors for the picture's axes, and the world's up. @internal */
export interface Lens {
  position: Triple;
  forward: Triple;
  right: Triple;
  top: Triple;
  up: Triple;
  /** The tangent of half the vertical field of view. */
  spread: number;
}

/** Two level directions that make a right-handed frame with `up`. East is as near to +x as it can be. @internal */
export function compass(up: Triple): { east: Triple; north: Triple } {
  const north = unit(cross(up, Math.abs(up[0]) < 0.9 ? [1, 0, 0] : [0, 1, 0])) as Triple;
  return { east: cross(north, up), north };
}

function readSpread(name: string, fov: number): number {
  expectNumber(name, fov);
  if (!(fov > 0 && fov < 180)) throw new RangeError(mustBe(name, 'above 0 and below 180 degrees', fov));
  return Math.tan((fov * RADIANS_PER_DEGREE) / 2);
}

function pictureAxes(forward: Triple, up: Triple): { right: Triple; top: Triple } {
  const level = cross(forward, up);
  // Straight up or down, `up` does not say how the picture is turned.
  const right = dot(level, level) > 1e-20 ? (unit(level) as Triple) : compass(up).east;
  return { right, top: cross(right, forward) };
}

/** @internal */
export function readCamera(camera: Camera): Lens {
  expectObject('camera', camera);
  const position = finiteTriple('camera.position', camera.position);
  const forward = unit(weightedSum([1, finiteTriple('camera.target', camera.target)], [-1, position]));
  if (forward === undefined) {
    throw new RangeError(`camera.target must differ from camera.position, got ${position.join(', ')} for both`);
  }
  const up = readDirection('camera.up', camera.up ?? DEFAULT_UP);
  const spread = readSpread('camera.fov', camera.fov ?? DEFAULT_FOV);
  return { position, forward, ...pictureAxes(forward, up), up, spread };
}

/** @internal */
export function expectPictureSize(size: PictureSize): void {
  expectSize('width', size.width, 1, MAX_PICTURE_SIDE);
  expectSize('height', size.height, 1, MAX_PICTURE_SIDE);
}

/**
 * A camera that looks at the middle of a box, from as near as shows all of it.
 *
 * @param box Its lowest and highest corner, in world coordinates. The voxel at x reaches to x + 1.
 * @throws RangeError if `max` lies below `min` on an axis.
 * @example
 * const camera = frameBox({ min: [0, 0, 0], max: [64, 64, 32] }, { up: [0, 0, 1], aspect: 16 / 9 });
 */
export function frameBox(
  box: { min: Vector; max: Vector },
  options: FrameOptions = {},
): { position: Triple; target: Triple; up: Triple; fov: number } {
  expectObject('box', box);
  expectObject('options', options);
  const min = finiteTriple('box.min', box.min);
  const max = finiteTriple('box.max', box.max);
  for (let axis = 0; axis < 3; axis++) expectFinite(`box.max[${axis}]`, max[axis], min[axis]);
  const { fov = DEFAULT_FOV, aspect = 1, azimuth = 35, elevation = 28 } = options;
  const up = readDirection('up', options.up ?? DEFAULT_UP);
  const reach = readSpread('fov', fov) * FRAME_FILL;
  expectPositive('aspect', aspect);
  expectFinite('azimuth', azimuth);
  expectFinite('elevation', elevation);

  const { east, north } = compass(up);
  const [turn, tilt] = [azimuth * RADIANS_PER_DEGREE, elevation * RADIANS_PER_DEGREE];
  const level = weightedSum([-Math.sin(turn), east], [Math.cos(turn), north]);
  const forward = weightedSum([Math.cos(tilt), level], [-Math.sin(tilt), up]);
  const { right, top } = pictureAxes(forward, up);

  const target = weightedSum([0.5, min], [0.5, max]);
  let distance = 0;
  for (let index = 0; index < 8; index++) {
    const corner = target.map((middle, axis) => ((index >> axis) & 1 ? max : min)[axis] - middle) as Triple;
    const offCenter = Math.max(Math.abs(dot(corner, right)) / aspect, Math.abs(dot(corner, top)));
    distance = Math.max(distance, offCenter / reach - dot(corner, forward));
  }
  return { position: weightedSum([1, target], [-(distance || 1), forward]), target, up, fov };
}

/**
 * The ray through a point of a picture, ready for `raycast`. `x` and `y` are in pixels from the top left corner, so
 * the middle of the first pixel is 0.5, 0.5.
 *
 * @example
 * const hits = scene.raycast(pixelRay(camera, { width: 640, height: 480 }, event.offsetX, event.offsetY));
 */
export function pixelRay(camera: Camera, size: PictureSize, x: number, y: number): Float64Array<ArrayBuffer> {
  const { position, forward, right, top, spread } = readCamera(camera);
  expectObject('size', size);
  expectPositive('width', size.width);
  expectPositive('height', size.height);
  expectFinite('x', x);
  expectFinite('y', y);
  const pixel = (2 * spread) / size.height;
  const aim = weightedSum([1, forward], [(x - size.width / 2) * pixel, right], [(size.height / 2 - y) * pixel, top]);
  return Float64Array.of(...position, Infinity, ...(unit(aim) ?? aim), 0);
}
