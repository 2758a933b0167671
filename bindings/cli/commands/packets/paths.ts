// Gathers the path of each entity as seen from above, in memory that does not grow with the recording.
import { MoveCause, type Moves } from '../../../packets/index.js';
import type { EntityFilter } from './rows.js';

export const MAX_PATHS = 10_000;
/** With more points than this, all paths are thinned. */
const MAX_POINTS = 200_000;
const FIRST_SPACING = 1 / 64;
/** Far beyond the world's border. It also keeps out NaN. */
const MAX_COORDINATE = 1e9;
/** A server sends a sync or a teleport where a relative move cannot reach. */
export const LONGEST_STEP = 8;

export interface Point {
  x: number;
  z: number;
  /** Whether the entity appeared here, rather than walked. */
  isJump: boolean;
}

interface Path {
  points: Point[];
  isGone: boolean;
}

const distance = (a: Point, b: Point) => Math.hypot(a.x - b.x, a.z - b.z);

export class Paths {
  readonly byEntity = new Map<number, Path>();
  /** Whether entities were left out. */
  isOverfull = false;
  #pointCount = 0;
  #spacing = FIRST_SPACING;

  add({ count, entityId, cause, position }: Moves, entities: EntityFilter): void {
    for (let i = 0; i < count; i++) {
      const [x, z] = [position[3 * i], position[3 * i + 2]];
      if (entities?.has(entityId[i]) === false || !(Math.abs(x) + Math.abs(z) < MAX_COORDINATE)) continue;
      const path = this.#pathOf(entityId[i]);
      if (path === undefined) continue;
      const last = path.points.at(-1);
      const point = { x, z, isJump: last === undefined || path.isGone || cause[i] === MoveCause.spawn };
      path.isGone = cause[i] === MoveCause.remove;
      if (last !== undefined && distance(last, point) > LONGEST_STEP) point.isJump = true;
      if (point.isJump || last?.x !== x || last.z !== z) this.#extend(path.points, point);
      while (this.#pointCount > MAX_POINTS) this.#thin();
    }
  }

  #pathOf(entityId: number): Path | undefined {
    if (!this.byEntity.has(entityId)) {
      if (this.byEntity.size === MAX_PATHS) this.isOverfull = true;
      else this.byEntity.set(entityId, { points: [], isGone: false });
    }
    return this.byEntity.get(entityId);
  }

  /** The last point is always the latest. It stays for good only if it is far enough from the one before. */
  #extend(points: Point[], point: Point): void {
    const last = points.length - 1;
    if (last > 0 && distance(points[last - 1], points[last]) < this.#spacing) {
      points[last] = { ...point, isJump: point.isJump || points[last].isJump };
    } else {
      points.push(point);
      this.#pointCount++;
    }
  }

  #thin(): void {
    this.#spacing *= 2;
    this.#pointCount = 0;
    for (const path of this.byEntity.values())
      for (const point of path.points.splice(0)) this.#extend(path.points, point);
  }
}
