import { I32_MAX, I32_MIN } from '../../../assembly/voxel/layout.js';
import type { Triple } from '../types.js';

/** Keeps the box around a set of chunks, by counting the chunks in each plane along each axis. */
export class ChunkBounds {
  readonly #planes = [new Map<number, number>(), new Map<number, number>(), new Map<number, number>()];

  /** `min` and `max` are updated in place. */
  constructor(
    private readonly min: Triple,
    private readonly max: Triple,
  ) {}

  /** Returns whether the box changed. So does `remove`. */
  add(index: Triple): boolean {
    let changed = false;
    for (let axis = 0; axis < 3; axis++) {
      const plane = index[axis];
      this.#planes[axis].set(plane, (this.#planes[axis].get(plane) ?? 0) + 1);
      changed ||= plane < this.min[axis] || plane > this.max[axis];
      this.#include(axis, plane);
    }
    return changed;
  }

  remove(index: Triple): boolean {
    let changed = false;
    for (let axis = 0; axis < 3; axis++) {
      const planes = this.#planes[axis];
      const plane = index[axis];
      const count = (planes.get(plane) as number) - 1;
      if (count > 0) {
        planes.set(plane, count);
        continue;
      }
      planes.delete(plane);
      if (plane !== this.min[axis] && plane !== this.max[axis]) continue;
      changed = true;
      if (plane === this.min[axis] && planes.has(plane + 1)) this.min[axis]++;
      else if (plane === this.max[axis] && planes.has(plane - 1)) this.max[axis]--;
      else this.#measure(axis);
    }
    return changed;
  }

  #include(axis: number, plane: number): void {
    this.min[axis] = Math.min(this.min[axis], plane);
    this.max[axis] = Math.max(this.max[axis], plane);
  }

  /** Only a gap next to the outermost plane takes this scan, and it is over planes, not slots. */
  #measure(axis: number): void {
    this.min[axis] = I32_MAX;
    this.max[axis] = I32_MIN;
    for (const plane of this.#planes[axis].keys()) this.#include(axis, plane);
  }
}
