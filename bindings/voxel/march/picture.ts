import type { LayerOptions } from '../placement/layers.js';
import type { Camera, PictureSize } from './camera.js';
import type { Vector } from './vector.js';

/** Colours are 0xRRGGBB in sRGB. */
export interface Sun {
  /** Towards the sun. Default: high, in front and to the left, for the camera's `up`. */
  direction?: Vector;
  /** Default: a warm white. */
  color?: number;
  /** 0 puts the sun out. Default: 1. */
  intensity?: number;
}

/** The background, and the light that reaches every face. Colours are 0xRRGGBB in sRGB. */
export interface Sky {
  zenith?: number;
  horizon?: number;
  /** The colour below the horizon. */
  ground?: number;
  /** How strongly it lights the voxels. Default: 1. */
  intensity?: number;
}

/** Shines alike in all directions, also out of a glowing body that it lies in. */
export interface PointLight {
  /** In the world. */
  position: Vector;
  /** The world distance at which it has faded out. Default: 32. */
  range?: number;
  /** 0xRRGGBB in sRGB. Default: white. */
  color?: number;
  /** At 1, a face right in front of it shows its own colour. Default: 1. */
  intensity?: number;
  /** Default: true, unless the picture has no shadows. */
  shadows?: boolean;
}

/** Haze that hides voxels more the further away they are. */
export interface Fog {
  /** The world distance at which fog hides half of a voxel's colour. */
  distance: number;
  /** 0xRRGGBB. Default: that of the sky behind the voxel. */
  color?: number;
}

/** Steps per ray as a heat map, a colour for each mip level, or lines on chunk borders. */
export type DebugView = 'steps' | 'mips' | 'chunks';

/** What to draw, for `VoxelScene.render` and `GpuScene.render` alike. */
export interface PictureOptions extends LayerOptions {
  camera: Camera;
  sun?: Sun;
  sky?: Sky;
  /** At most 256. Default: none. */
  lights?: readonly PointLight[];
  /** Default: none. */
  fog?: Fog;
  /** Hard shadows from the sun and the lights, across grids. Default: true. */
  shadows?: boolean;
  /** Darkens corners. Default: true. */
  ambientOcclusion?: boolean;
  /**
   * Mip m is drawn from `lodDistance * 2 ** m` voxels away; 0 keeps mip 0 everywhere. Default: the distance at which
   * a cell of the mip is about as small as one sample.
   */
  lodDistance?: number;
  /** Averages this many rays squared in each pixel, from 1 to 4. Default: 1. */
  supersample?: number;
  debug?: DebugView;
  /**
   * The column-major matrix of your raster passes, perspective or orthographic, for depth from 0 to 1. The picture
   * follows it in place of `camera.fov`, and depth is written as those passes would write it, reversed or not.
   */
  projection?: ArrayLike<number>;
}

/** `PictureOptions` with the two matrices of another renderer in place of a camera. */
export interface MatrixPictureOptions extends Omit<PictureOptions, 'camera'> {
  /** Column-major, from the world to the camera's space. */
  view: ArrayLike<number>;
  projection: ArrayLike<number>;
  /** Which way is up for the sky and the default sun. Default: +z. */
  up?: Vector;
}

export type AnyPictureOptions = PictureOptions | MatrixPictureOptions;

/** Rows run from the top. */
export interface Picture extends PictureSize {
  /** R, G, B and A in sRGB, as `ImageData` takes them. */
  pixels: Uint8ClampedArray<ArrayBuffer>;
  /**
   * The world distance from the camera, Infinity for the sky. With `projection`, what a depth buffer would hold,
   * in which glass has no part.
   */
  depth: Float32Array<ArrayBuffer>;
}
