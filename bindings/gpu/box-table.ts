// The marcher's boxes in the form that trace.wgsl reads. Each is placed by its center, which keeps the numbers that
// the shader rounds small wherever in the world and in its grid the box lies.
import {
  BOX_AXES,
  BOX_GRID_ID,
  BOX_HIGH,
  BOX_LOW,
  BOX_META_INDEX,
  BOX_NUMBERS,
  BOX_POSITION,
  BOX_VOXEL_SIZE,
} from '../../assembly/voxel/march/layout.js';

export const GPU_BOX_WORDS = 25;
/** In the world, as a whole number and the rest. */
const CENTER = 0;
const CENTER_REST = 3;
const RADIUS = 6;
const VOXEL_SIZE = 7;
const AXES = 8;
const LOW = 17;
const HIGH = 20;
const GRID_ID = 23;
const META_INDEX = 24;
/** Room for rounding, in shares of the radius. */
const RADIUS_PADDING = 1.001;

export interface BoxTable {
  words: Int32Array<ArrayBuffer>;
  /** A low and a high corner in the world, with every box between them. */
  bounds: Float64Array;
}

export function packBoxes(boxes: Float64Array): BoxTable {
  const count = boxes.length / BOX_NUMBERS;
  const words = new Int32Array(count * GPU_BOX_WORDS);
  const floats = new Float32Array(words.buffer);
  const bounds = new Float64Array(6);
  if (count > 0) bounds.fill(Infinity, 0, 3).fill(-Infinity, 3);
  for (let index = 0; index < count; index++) {
    const box = boxes.subarray(index * BOX_NUMBERS);
    const at = index * GPU_BOX_WORDS;
    const halfSides = [0, 1, 2].map((axis) => (box[BOX_HIGH + axis] - box[BOX_LOW + axis]) / 2);
    const middle = halfSides.map((half, axis) => box[BOX_LOW + axis] + Math.floor(half));
    const radius = (Math.hypot(...halfSides) + 1) * box[BOX_VOXEL_SIZE] * RADIUS_PADDING;
    for (let axis = 0; axis < 3; axis++) {
      const row = BOX_AXES + 3 * axis;
      const along = box[row] * middle[0] + box[row + 1] * middle[1] + box[row + 2] * middle[2];
      const center = box[BOX_POSITION + axis] + along * box[BOX_VOXEL_SIZE];
      floats[at + CENTER + axis] = Math.round(center);
      floats[at + CENTER_REST + axis] = center - floats[at + CENTER + axis];
      words[at + LOW + axis] = box[BOX_LOW + axis];
      words[at + HIGH + axis] = box[BOX_HIGH + axis];
      bounds[axis] = Math.min(bounds[axis], center - radius);
      bounds[3 + axis] = Math.max(bounds[3 + axis], center + radius);
    }
    floats[at + RADIUS] = radius;
    floats[at + VOXEL_SIZE] = box[BOX_VOXEL_SIZE];
    floats.set(box.subarray(BOX_AXES, BOX_AXES + 9), at + AXES);
    words[at + GRID_ID] = box[BOX_GRID_ID];
    words[at + META_INDEX] = box[BOX_META_INDEX];
  }
  return { words, bounds };
}
