import { Box3, type Ray, Sphere, Vector3 } from 'three';

/** Where a crowd's characters can be: a sphere of `radius` around each one's origin, under its placement. */
export class CrowdBounds {
  readonly box = new Box3();
  readonly sphere = new Sphere();
  /** For each character, its origin and how far it reaches along x, y and z. */
  readonly #boxes: Float32Array;

  constructor(capacity: number) {
    this.#boxes = new Float32Array(6 * capacity);
  }

  update(count: number, radius: number, placements: Float32Array | undefined): void {
    const boxes = this.#boxes;
    for (let axis = 0; axis < 3; axis++) {
      let low = Infinity;
      let high = -Infinity;
      for (let character = 0; character < count; character++) {
        let origin = 0;
        let reach = radius;
        if (placements !== undefined) {
          const row = 16 * character + axis;
          origin = placements[row + 12];
          reach *= Math.sqrt(placements[row] ** 2 + placements[row + 4] ** 2 + placements[row + 8] ** 2);
        }
        boxes[6 * character + axis] = origin;
        boxes[6 * character + axis + 3] = reach;
        low = Math.min(low, origin - reach);
        high = Math.max(high, origin + reach);
      }
      this.box.min.setComponent(axis, low);
      this.box.max.setComponent(axis, high);
    }
    this.box.getBoundingSphere(this.sphere);
  }

  /** Those of the first `count` characters that a ray, in the crowd's space, may meet. */
  near(ray: Ray, count: number): number[] {
    const [box, reach] = [new Box3(), new Vector3()];
    return Array.from({ length: count }, (_, character) => character).filter((character) => {
      box.max.copy(box.min.fromArray(this.#boxes, 6 * character));
      return ray.intersectsBox(box.expandByVector(reach.fromArray(this.#boxes, 6 * character + 3)));
    });
  }
}

/** One draw has one winding, so a mirrored character would be inside out. */
export function expectNoMirror(placements: Float32Array, count: number): void {
  const m = placements;
  for (let at = 0; at < 16 * count; at += 16) {
    const volume =
      m[at] * (m[at + 5] * m[at + 10] - m[at + 6] * m[at + 9]) +
      m[at + 1] * (m[at + 6] * m[at + 8] - m[at + 4] * m[at + 10]) +
      m[at + 2] * (m[at + 4] * m[at + 9] - m[at + 5] * m[at + 8]);
    if (!(volume < 0)) continue;
    const message = `The placement of character ${at / 16} mirrors it; mirror a whole crowd by its scale instead`;
    throw Object.assign(new RangeError(message), { code: 'mirrored', index: at / 16 });
  }
}
