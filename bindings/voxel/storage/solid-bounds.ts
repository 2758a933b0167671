import { type Bounds, include, isEmpty, nowhere } from '../geometry/bounds.js';

/** Whether a box that lay on a face of `all` no longer reaches it. */
function retreats(all: Bounds, before: Bounds, now: Bounds): boolean {
  return all.min.some((low, axis) => {
    const high = all.max[axis];
    return (before.min[axis] === low && now.min[axis] > low) || (before.max[axis] === high && now.max[axis] < high);
  });
}

/** The box around the boxes of a grid's slots. Only the changed slots are measured again. */
export class SolidBounds {
  readonly #boxes = new Map<number, Bounds>();
  readonly #changedSlots = new Set<number>();
  #all = nowhere();

  /** `measure` gives a slot's box in the grid, or undefined for air. */
  constructor(private readonly measure: (slot: number) => Bounds | undefined) {}

  touch(slot: number): void {
    this.#changedSlots.add(slot);
  }

  current(): Bounds | undefined {
    let mayShrink = false;
    for (const slot of this.#changedSlots) {
      const [before, now] = [this.#boxes.get(slot), this.measure(slot)];
      mayShrink ||= before !== undefined && retreats(this.#all, before, now ?? nowhere());
      if (now === undefined) {
        this.#boxes.delete(slot);
      } else {
        this.#boxes.set(slot, now);
        this.#include(now);
      }
    }
    this.#changedSlots.clear();
    if (mayShrink) {
      this.#all = nowhere();
      for (const box of this.#boxes.values()) this.#include(box);
    }
    return isEmpty(this.#all) ? undefined : this.#all;
  }

  #include({ min, max }: Bounds): void {
    include(this.#all, min[0], min[1], min[2]);
    include(this.#all, max[0], max[1], max[2]);
  }
}
