// Root motion is found in a node's parent, and reported outside the whole rig. These axes lead from one to the other.
import type { RigOptions } from '../types.js';

/** Three columns of three numbers. */
type Axes = readonly (readonly number[])[];

const IDENTITY: Axes = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

function multiply([a, b, c]: Axes, other: Axes): Axes {
  return other.map(([x, y, z]) => a.map((_, row) => a[row] * x + b[row] * y + c[row] * z));
}

function ownAxes({ rotations, scales }: RigOptions, node: number): Axes {
  const [x, y, z, w] = rotations.subarray(4 * node, 4 * node + 4);
  const square = x * x + y * y + z * z + w * w;
  const turned = [
    [w * w + x * x - y * y - z * z, 2 * (x * y + w * z), 2 * (x * z - w * y)],
    [2 * (x * y - w * z), w * w - x * x + y * y - z * z, 2 * (y * z + w * x)],
    [2 * (x * z + w * y), 2 * (y * z - w * x), w * w - x * x - y * y + z * z],
  ];
  return turned.map((column, axis) => column.map((value) => (value * scales[3 * node + axis]) / square));
}

/** For each step, whose parents come first, the axes that its node moves in: three vectors of four numbers. */
export function findRestAxes(options: RigOptions, steps: readonly { node: number }[]): number[] {
  const worlds = new Map<number, Axes>();
  return steps.flatMap(({ node }) => {
    const matrix = options.matrices?.[node];
    const parent = worlds.get(options.parents[node]) ?? IDENTITY;
    const axes = matrix
      ? multiply(
          parent,
          [0, 4, 8].map((at) => [...matrix.subarray(at, at + 3)]),
        )
      : parent;
    worlds.set(node, multiply(axes, ownAxes(options, node)));
    return axes.flatMap((column) => [...column, 0]);
  });
}
