// Checks a picture's options and turns them into the block of floats that both back ends draw from.
import * as layout from '../../../assembly/voxel/march/layout.js';
import {
  expectChoice,
  expectFinite,
  expectInteger,
  expectObject,
  expectPositive,
  mustBe,
} from '../../core/arguments.js';
import { readLayers } from '../placement/layers.js';
import type { Triple } from '../types.js';
import { type Camera, compass, DEFAULT_UP, expectPictureSize, type PictureSize, readCamera } from './camera.js';
import { type Frustum, frameOfLens, frameOfView, frustumOfLens, frustumOfProjection } from './frustum.js';
import { countLights, writeLights } from './lights.js';
import type { AnyPictureOptions, Fog, MatrixPictureOptions, PictureOptions, Sky, Sun } from './picture.js';
import { linearColor, MAX_FACTOR, readFlag, readIntensity } from './settings.js';
import { readDirection, weightedSum } from './vector.js';

const SUN_COLOR = 0xffebcd;
/** The light of a sun of intensity 1. With the sky's, level ground shows about its own colour. */
const SUN_STRENGTH = 1.2;
/** East, north and up. The two sides that a framing camera sees get different light, and shadows fall into view. */
const SUN_BEARING: Triple = [-0.5, -0.52, 0.69];
const SKY_COLORS = { zenith: 0x4a8be0, horizon: 0xd8e8f6, ground: 0x86a5c9 };
/** The shaders take no ray from further out. */
const MAX_CAMERA_COORDINATE = 1e30;
const MAX_SUPERSAMPLE = 4;
const MAX_LOD_DISTANCE = 2 ** 30;
const DEBUG_CODES = { steps: layout.DEBUG_STEPS, mips: layout.DEBUG_MIPS, chunks: layout.DEBUG_CHUNKS };

function readViewpoint(options: AnyPictureOptions, size: PictureSize): { frustum: Frustum; up: Triple } {
  const { camera, view, projection, up } = options as Partial<PictureOptions & MatrixPictureOptions>;
  if (camera === undefined && view !== undefined) {
    if (projection === undefined) throw new TypeError(mustBe('projection', 'given with view', projection));
    return {
      frustum: frustumOfProjection(frameOfView(view), projection, size),
      up: readDirection('up', up ?? DEFAULT_UP),
    };
  }
  const lens = readCamera(camera as Camera);
  if (projection === undefined) return { frustum: frustumOfLens(lens, size), up: lens.up };
  return { frustum: frustumOfProjection(frameOfLens(lens, projection), projection, size), up: lens.up };
}

function writeFrustum(view: Float32Array, frustum: Frustum, { width, height }: PictureSize): void {
  const { position, clip } = frustum;
  for (let axis = 0; axis < 3; axis++) {
    if (!(Math.abs(position[axis]) <= MAX_CAMERA_COORDINATE)) {
      throw new RangeError(mustBe(`camera.position[${axis}]`, `within ${MAX_CAMERA_COORDINATE} of 0`, position[axis]));
    }
    view[layout.VIEW_ORIGIN + axis] = Math.round(position[axis]);
    view[layout.VIEW_OFFSET + axis] = position[axis] - view[layout.VIEW_ORIGIN + axis];
  }
  view.set(frustum.forward, layout.VIEW_FORWARD);
  view.set(frustum.right, layout.VIEW_RIGHT);
  view.set(frustum.top, layout.VIEW_TOP);
  view[layout.VIEW_WIDTH] = width;
  view[layout.VIEW_HEIGHT] = height;
  view[layout.VIEW_PIXEL] = frustum.pixel;
  view[layout.VIEW_PIXEL_BASE] = frustum.pixelBase;
  if (clip === undefined) return;
  view[layout.VIEW_PROJECTED] = 1;
  view[layout.VIEW_SKY_DEPTH] = clip.isReversed ? 0 : 1;
  view.set(clip.z, layout.VIEW_CLIP_Z);
  view.set(clip.w, layout.VIEW_CLIP_W);
}

function writeSun(view: Float32Array, up: Triple, sun: Sun = {}): void {
  expectObject('sun', sun);
  const { east, north } = compass(up);
  const direction = sun.direction ?? weightedSum([SUN_BEARING[0], east], [SUN_BEARING[1], north], [SUN_BEARING[2], up]);
  view.set(readDirection('sun.direction', direction), layout.VIEW_SUN_DIRECTION);
  const strength = SUN_STRENGTH * readIntensity('sun.intensity', sun.intensity);
  view.set(linearColor('sun.color', sun.color ?? SUN_COLOR, strength), layout.VIEW_SUN_LIGHT);
  if (strength === 0) view[layout.VIEW_SHADOWS] = 0;
}

function writeSky(view: Float32Array, sky: Sky = {}): void {
  expectObject('sky', sky);
  view.set(linearColor('sky.zenith', sky.zenith ?? SKY_COLORS.zenith), layout.VIEW_ZENITH);
  view.set(linearColor('sky.horizon', sky.horizon ?? SKY_COLORS.horizon), layout.VIEW_HORIZON);
  view.set(linearColor('sky.ground', sky.ground ?? SKY_COLORS.ground), layout.VIEW_GROUND);
  view[layout.VIEW_SKY_INTENSITY] = readIntensity('sky.intensity', sky.intensity);
}

function writeFog(view: Float32Array, fog: Fog): void {
  expectObject('fog', fog);
  expectPositive('fog.distance', fog.distance);
  view[layout.VIEW_FOG_DENSITY] = Math.min(1 / fog.distance, MAX_FACTOR);
  if (fog.color === undefined) return;
  view.set(linearColor('fog.color', fog.color), layout.VIEW_FOG_COLOR);
  view[layout.VIEW_FOG_TINT] = 1;
}

export function describeView(options: AnyPictureOptions, size: PictureSize): Float32Array<ArrayBuffer> {
  expectObject('options', options);
  expectPictureSize(size);
  const { lights = [] } = options;
  const view = new Float32Array(layout.VIEW_FLOATS + countLights(lights) * layout.LIGHT_FLOATS);
  const { frustum, up } = readViewpoint(options, size);
  writeFrustum(view, frustum, size);
  view.set(up, layout.VIEW_UP);
  view[layout.VIEW_SHADOWS] = readFlag('shadows', options.shadows);
  view[layout.VIEW_OCCLUSION] = readFlag('ambientOcclusion', options.ambientOcclusion);
  new Uint32Array(view.buffer)[layout.VIEW_LAYERS] = readLayers(options);
  writeLights(view, lights);
  writeSun(view, up, options.sun);
  writeSky(view, options.sky);
  if (options.fog !== undefined) writeFog(view, options.fog);

  const { supersample = 1, debug } = options;
  expectInteger('supersample', supersample, 1, MAX_SUPERSAMPLE);
  view[layout.VIEW_SUPERSAMPLE] = supersample;
  // Parallel rays see a voxel as large at every distance.
  const { lodDistance = frustum.pixel > 0 ? Math.min(supersample / frustum.pixel, MAX_LOD_DISTANCE) : 0 } = options;
  expectFinite('lodDistance', lodDistance, 0);
  view[layout.VIEW_LOD_DISTANCE] = Math.min(Math.ceil(lodDistance), MAX_LOD_DISTANCE);
  if (debug !== undefined) {
    expectChoice('debug', debug, Object.keys(DEBUG_CODES));
    view[layout.VIEW_DEBUG] = DEBUG_CODES[debug];
  }
  return view;
}
