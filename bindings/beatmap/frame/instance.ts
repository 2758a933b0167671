import { INSTANCE_BYTES } from '../../../assembly/beatmap/layout.js';

/** The floats of one instance in `Beatmap.frame`: 16 of the matrix, 4 of the colour, dissolve, dissolveArrow, interactable and kind. */
export const INSTANCE_FLOATS: number = INSTANCE_BYTES / 4;

/**
 * The values of an instance's `kind`. A dot note has no arrow. From `cube` on they are Chroma's geometry, which has
 * the sizes of Unity's primitives.
 */
export const INSTANCE_KINDS = {
  note: 0,
  bomb: 1,
  wall: 2,
  dotNote: 3,
  chainHead: 4,
  chainLink: 5,
  arc: 6,
  cube: 7,
  sphere: 8,
  cylinder: 9,
  capsule: 10,
  plane: 11,
  quad: 12,
  triangle: 13,
} as const;

/**
 * The WGSL struct `BeatmapInstance`, for an `array<BeatmapInstance>` in a storage buffer.
 *
 * The matrix is in metres and Unity's axes: x right, y up, z away from the player. For a wall it maps the cube from
 * -0.5 to 0.5 onto the wall. For a note or bomb it has scale 1 unless the map says otherwise, so give the mesh its
 * size (a note is about 0.45 m wide), with its arrow pointing down.
 */
export const INSTANCE_WGSL: string = `struct BeatmapInstance {
  matrix: mat4x4f,
  color: vec4f,
  dissolve: f32,
  dissolveArrow: f32,
  interactable: f32,
  kind: f32,
}
`;
