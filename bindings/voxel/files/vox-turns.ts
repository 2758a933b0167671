// The quarter turns by which a .vox file places its models.
import { mustBe } from '../../core/arguments.js';
import { finiteTriple } from '../geometry/arguments.js';
import type { Triple } from '../types.js';
import type { Placement } from './vox-nodes.js';

export type Turn = Pick<Placement, 'axes' | 'signs'>;

/** For each axis, the turn that takes it to +z without mirroring. */
const UPRIGHT: Record<string, Turn | undefined> = {
  '0,0,1': { axes: [0, 1, 2], signs: [1, 1, 1] },
  '0,0,-1': { axes: [0, 1, 2], signs: [1, -1, -1] },
  '0,1,0': { axes: [0, 2, 1], signs: [1, -1, 1] },
  '0,-1,0': { axes: [0, 2, 1], signs: [1, 1, -1] },
  '1,0,0': { axes: [1, 2, 0], signs: [1, 1, 1] },
  '-1,0,0': { axes: [1, 2, 0], signs: [-1, 1, -1] },
};

// biome-ignore format: a table
const AXIS_ORDERS: Triple[] = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];

/** Checks a user's `up`. */
export function uprightTurn(up: ArrayLike<number>): Turn {
  const axis = finiteTriple('up', up).join();
  const turn = UPRIGHT[axis];
  if (turn === undefined) throw new RangeError(mustBe('up', 'an axis, such as 0,0,-1', axis));
  return turn;
}

export function nearestAxis(direction: Readonly<Triple>): Triple {
  const lengths = direction.map(Math.abs);
  const longest = lengths.indexOf(Math.max(...lengths));
  return direction.map((value, axis) => (axis === longest ? Math.sign(value) : 0)) as Triple;
}

/** The turn nearest to the rotation that takes the x, y and z axes to `images`. */
export function nearestTurn(images: Triple[]): Turn {
  const fits = AXIS_ORDERS.map((axes) => axes.reduce((sum, axis, row) => sum + Math.abs(images[axis][row]), 0));
  const axes = AXIS_ORDERS[fits.indexOf(Math.max(...fits))];
  return { axes, signs: axes.map((axis, row) => (images[axis][row] < 0 ? -1 : 1)) as Triple };
}

export function turned({ axes, signs }: Turn, point: Triple): Triple {
  return axes.map((axis, row) => signs[row] * point[axis]) as Triple;
}

/** As the file has it: the columns of the first two rows in two bits each, and then a bit for each row that is negative. */
export function rotationByte({ axes, signs }: Turn): number {
  return signs.reduce((byte, sign, row) => byte | (Number(sign < 0) << (4 + row)), axes[0] | (axes[1] << 2));
}
