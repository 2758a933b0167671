// The shapes that edits fill and clear. Each meets a column in at most one run.
import { COORDINATE_LIMIT } from '../../../assembly/voxel/layout.js';
import { expectFinite, mustBe } from '../../core/arguments.js';
import { finiteTriple, integerTriple } from '../geometry/arguments.js';
import { type Bounds, expectOrdered } from '../geometry/bounds.js';
import type { Triple } from '../types.js';

/** Its bounds are tight. Without any voxel, they are empty. */
export interface Shape extends Bounds {
  /** Its run in column (x, y). Where there is none, first is Infinity and last -Infinity, or last is first - 1. */
  firstZ(x: number, y: number): number;
  lastZ(x: number, y: number): number;
}

export class Box implements Shape {
  constructor(
    readonly min: Triple,
    readonly max: Triple,
  ) {}

  firstZ(x: number, y: number): number {
    return this.#covers(x, y) ? this.min[2] : Infinity;
  }

  lastZ(x: number, y: number): number {
    return this.#covers(x, y) ? this.max[2] : -Infinity;
  }

  #covers(x: number, y: number): boolean {
    return x >= this.min[0] && x <= this.max[0] && y >= this.min[1] && y <= this.max[1];
  }
}

class Sphere implements Shape {
  readonly min: Triple;
  readonly max: Triple;

  constructor(
    private readonly center: Triple,
    private readonly radius: number,
  ) {
    // Along each axis the sphere reaches furthest in the row of voxels nearest to its centre.
    const [x, y, z] = center.map((value) => value - Math.round(value));
    const reaches = [this.#reach(y, z), this.#reach(x, z), this.#reach(x, y)];
    this.min = center.map((value, axis) => Math.ceil(value - reaches[axis])) as Triple;
    this.max = center.map((value, axis) => Math.floor(value + reaches[axis])) as Triple;
  }

  firstZ(x: number, y: number): number {
    return Math.ceil(this.center[2] - this.#reach(x - this.center[0], y - this.center[1]));
  }

  lastZ(x: number, y: number): number {
    return Math.floor(this.center[2] + this.#reach(x - this.center[0], y - this.center[1]));
  }

  /** Half the chord that passes the centre at these two distances, or -Infinity for a miss. */
  #reach(u: number, v: number): number {
    const squared = this.radius * this.radius - u * u - v * v;
    return squared < 0 ? -Infinity : Math.sqrt(squared);
  }
}

export function checkedBox(min: unknown, max: unknown): Shape {
  const box = new Box(integerTriple('min', min), integerTriple('max', max));
  expectOrdered('min', 'max', box);
  return box;
}

export function checkedSphere(center: unknown, radius: unknown): Shape {
  const point = finiteTriple('center', center);
  expectFinite('radius', radius, 0);
  const reach = Math.max(...point.map(Math.abs)) + radius;
  if (reach >= COORDINATE_LIMIT) {
    throw new RangeError(mustBe('the largest coordinate of center, plus radius,', `below ${COORDINATE_LIMIT}`, reach));
  }
  return new Sphere(point, radius);
}
