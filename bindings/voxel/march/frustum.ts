// The rays of a picture and their depth, from a camera or from the matrices of another renderer.
import { finiteNumbers } from '../geometry/arguments.js';
import type { Triple } from '../types.js';
import type { Lens, PictureSize } from './camera.js';
import { cross, dot, weightedSum } from './vector.js';

/** The images of the x, y and z axes. */
type Axes = [Triple, Triple, Triple];

/** A camera's space, placed in the world. */
export interface Frame {
  position: Triple;
  axes: Axes;
}

/** A function of a point, as its gradient and its value at the frustum's position. */
type Linear = [x: number, y: number, z: number, atPosition: number];

/**
 * A pixel that lies x to the right of the middle and y above it has the offset `x * right + y * top`. Its ray starts
 * at `position + offset * pixelBase`, and has the direction `forward + offset * pixel`.
 */
export interface Frustum {
  position: Triple;
  forward: Triple;
  right: Triple;
  top: Triple;
  pixel: number;
  pixelBase: number;
  /** Depth is z / w. Undefined without a projection. */
  clip?: { z: Linear; w: Linear; isReversed: boolean };
}

const AXES = [0, 1, 2] as const;

function combined([x, y, z]: Axes, weights: Triple): Triple {
  return weightedSum([weights[0], x], [weights[1], y], [weights[2], z]);
}

function length(vector: Triple): number {
  return Math.hypot(...vector);
}

/** The columns of the inverse of the matrix with these rows, and likewise the other way round. */
function inverse(name: string, [a, b, c]: Axes): Axes {
  const volume = dot(a, cross(b, c));
  const columns = [cross(b, c), cross(c, a), cross(a, b)].map((column) => weightedSum([1 / volume, column]));
  if (!columns.flat().every(Number.isFinite)) throw new RangeError(`${name} must be a matrix that has an inverse`);
  return columns as Axes;
}

function rowOf(matrix: number[], row: number): Triple {
  return [matrix[row], matrix[4 + row], matrix[8 + row]];
}

export function frustumOfLens({ position, forward, right, top, spread }: Lens, { height }: PictureSize): Frustum {
  return { position, forward, right, top, pixel: (2 * spread) / height, pixelBase: 0 };
}

/** It looks along -z, or along +z for a left-handed `projection`. */
export function frameOfLens({ position, forward, right, top }: Lens, projection: ArrayLike<number>): Frame {
  return { position, axes: [right, top, weightedSum([projection?.[11] > 0 ? 1 : -1, forward])] };
}

export function frameOfView(view: ArrayLike<number>): Frame {
  const matrix = finiteNumbers('view', view, 16);
  // An inverse that was worked out in floats may miss the 1.
  if (length(rowOf(matrix, 3)) > 1e-6 || Math.abs(matrix[15] - 1) > 1e-4) {
    const lastRow = [...rowOf(matrix, 3), matrix[15]].join(', ');
    throw new RangeError(`view must be a column-major matrix whose last row is 0, 0, 0, 1, got ${lastRow}`);
  }
  const axes = inverse('view', AXES.map((row) => rowOf(matrix, row)) as Axes);
  return { position: combined(axes, [-matrix[12], -matrix[13], -matrix[14]]), axes };
}

/** In the camera's space: where the middle ray starts and heads, and the offsets of the picture's right and top edge. */
function unproject(matrix: number[], isParallel: boolean) {
  const [right, top, ahead] = inverse('projection', [
    rowOf(matrix, 0),
    rowOf(matrix, 1),
    rowOf(matrix, isParallel ? 2 : 3),
  ]);
  const pointAt = (third: number) => combined([right, top, ahead], [-matrix[12], -matrix[13], third]);
  if (!isParallel) {
    const start = pointAt(-matrix[15]);
    return { start, forward: ahead, right, top, isReversed: dot(rowOf(matrix, 2), start) + matrix[14] > 0 };
  }
  // Parallel rays start on the near plane, and head along -z.
  const isReversed = ahead[2] > 0;
  const start = pointAt((isReversed ? matrix[15] : 0) - matrix[14]);
  return { start, forward: weightedSum([isReversed ? -1 : 1, ahead]), right, top, isReversed };
}

export function frustumOfProjection(frame: Frame, projection: ArrayLike<number>, size: PictureSize): Frustum {
  const matrix = finiteNumbers('projection', projection, 16);
  const isParallel = length(rowOf(matrix, 3)) === 0;
  if (isParallel ? matrix[15] <= 0 : matrix[11] === 0 || matrix[15] !== 0) {
    throw new RangeError(
      `projection must be a column-major perspective or orthographic matrix, got ${matrix[11]} at index 11 and ` +
        `${matrix[15]} at 15`,
    );
  }
  const seen = unproject(matrix, isParallel);
  const [start, forward, right, top] = [seen.start, seen.forward, seen.right, seen.top].map((vector) =>
    combined(frame.axes, vector),
  );
  const toCamera = inverse('view', frame.axes);
  const linear = (row: number): Linear => [
    ...combined(toCamera, rowOf(matrix, row)),
    dot(rowOf(matrix, row), seen.start) + matrix[12 + row],
  ];
  const pixelHeight = (2 * length(top)) / size.height;
  return {
    position: weightedSum([1, frame.position], [1, start]),
    forward: weightedSum([1 / length(forward), forward]),
    right: weightedSum([2 / size.width / pixelHeight, right]),
    top: weightedSum([1 / length(top), top]),
    pixel: isParallel ? 0 : pixelHeight / length(forward),
    pixelBase: isParallel ? pixelHeight * matrix[15] : 0,
    clip: { z: linear(2), w: linear(3), isReversed: seen.isReversed },
  };
}
