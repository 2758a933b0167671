import { DataTexture, FloatType, Matrix4, RGBAFormat, Skeleton } from 'three';
import type { Arena } from '../../core/arena.js';

const MAX_SIDE = 4096;
/** Of all characters together: what a texture of the largest size holds, at four texels each. */
export const MAX_MATRICES = (MAX_SIDE * MAX_SIDE) / 4 - 1;
/** Rows of a multiple of 256 bytes upload without being repacked. */
const WIDTH_STEP = 16;

/** The texture's first matrix is the identity, for meshes without a skin. The characters' follow. */
export const IDENTITY_MATRIX = 0;
export const FIRST_POSED_MATRIX = 1;

/**
 * The matrices of all characters, as the texture of a skeleton without bones: that is how WebGLRenderer takes a
 * texture for each object, whatever its material.
 */
export class MatrixTexture extends Skeleton {
  /** For `rig.pose` to fill. */
  readonly poses: Float32Array;
  declare boneTexture: DataTexture;
  /** The matrices of the update before the last, once a pass has asked for motion vectors. */
  #earlier: { floats: Float32Array; texture: DataTexture } | undefined;
  readonly #floats: Float32Array;
  readonly #width: number;

  constructor(capacity: number, arena: Arena | undefined) {
    super();
    const texels = 4 * (FIRST_POSED_MATRIX + capacity);
    this.#width = WIDTH_STEP * Math.ceil(Math.sqrt(texels) / WIDTH_STEP);
    const length = 4 * this.#width * Math.ceil(texels / this.#width);
    this.#floats = arena?.f32(length) ?? new Float32Array(length);
    this.#floats.set(new Matrix4().elements, 16 * IDENTITY_MATRIX);
    this.poses = this.#floats.subarray(16 * FIRST_POSED_MATRIX, 4 * texels);
    this.boneTexture = this.#textureOver(this.#floats, 1);
  }

  get earlierTexture(): DataTexture {
    if (this.#earlier === undefined) {
      const floats = this.#floats.slice();
      this.#earlier = { floats, texture: this.#textureOver(floats, this.boneTexture.image.height) };
    }
    return this.#earlier.texture;
  }

  /** Call it before `poses` is filled again. */
  keepEarlier(): void {
    if (this.#earlier === undefined) return;
    this.#earlier.floats.set(this.#floats);
    this.#earlier.texture.needsUpdate = true;
  }

  /** Has the first `count` matrices of `poses` uploaded. three.js sends a whole texture, so its height follows the count. */
  upload(count: number): void {
    const needed = Math.ceil((4 * (FIRST_POSED_MATRIX + count)) / this.#width);
    const { height } = this.boneTexture.image;
    if (needed > height || 2 * needed < height) {
      const roomy = Math.min(Math.ceil(1.25 * needed), this.#floats.length / (4 * this.#width));
      this.dispose();
      this.boneTexture = this.#textureOver(this.#floats, roomy);
      if (this.#earlier) this.#earlier.texture = this.#textureOver(this.#earlier.floats, roomy);
    }
    this.boneTexture.needsUpdate = true;
  }

  /** Renderers call this in every frame, and would upload matrices that have not changed. */
  override update(): void {}

  override dispose(): void {
    this.boneTexture.dispose();
    this.#earlier?.texture.dispose();
  }

  #textureOver(floats: Float32Array, height: number): DataTexture {
    const texture = new DataTexture(
      floats.subarray(0, 4 * this.#width * height),
      this.#width,
      height,
      RGBAFormat,
      FloatType,
    );
    texture.needsUpdate = true;
    return texture;
  }
}
