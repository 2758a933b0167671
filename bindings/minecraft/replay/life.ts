import type { ReplayMoves } from '../../packets/index.js';
import type { Body } from '../tables/entity-types.js';
import type { Lifetime } from './lifetimes.js';
import { type Budget, Series } from './series.js';

/**
 * How long before a packet an entity sets off for the place that it names. A server sends what lives every third tick
 * at most, and items and arrows every twentieth, so a longer silence was a rest.
 */
const GLIDE_MS = { living: 200, object: 1100 };
/** A step is a teleport if it is longer than this, and faster than anything falls. */
const LONGEST_STEP = 8;
const FASTEST_BLOCKS_PER_MS = 0.08;
/** About what the objects of a life take, without their rows. */
const LIFE_BYTES = 1400;

/** One entity, from its spawn to its removal. */
export class Life implements Lifetime {
  end = Infinity;
  player: { uuid: string; name: string } | undefined;
  readonly position: Series;
  readonly velocity: Series;
  readonly angles: Series;
  readonly onGround: Series;

  constructor(
    readonly start: number,
    readonly entityId: number,
    readonly type: number,
    readonly body: Body,
    readonly isSelf: boolean,
    budget: Budget,
  ) {
    budget.spend(LIFE_BYTES);
    this.position = new Series(3, budget);
    this.velocity = new Series(3, budget);
    this.angles = new Series(3, budget);
    this.onGround = new Series(1, budget);
  }

  follow(time: number, moves: ReplayMoves, row: number): void {
    this.position.set(time, moves.position, 3 * row);
    this.velocity.set(time, moves.velocity, 3 * row);
    this.angles.set(time, moves.angles, 3 * row);
    this.onGround.set(time, moves.onGround, row);
  }

  /** Writes where it is on its way from the last packet's position to the next one's. */
  glide(time: number, to: Float64Array, first: number): void {
    const { position } = this;
    const next = position.countAt(time);
    position.copy(next - 1, to, first);
    if (next === 0 || next === position.count || this.#isTeleport(next)) return;
    const share = Math.max(0, 1 - (position.timeOf(next) - time) / this.#glideMs(position, next));
    for (let axis = 0; axis < 3; axis++) to[first + axis] += share * (position.valueAt(next, axis) - to[first + axis]);
  }

  /** The yaw on its way to the next packet's, the short way round. */
  turn(time: number): number {
    const { angles } = this;
    const next = angles.countAt(time);
    const yaw = next === 0 ? Number.NaN : angles.valueAt(next - 1, 0);
    if (next === 0 || next === angles.count) return yaw;
    const change = angles.valueAt(next, 0) - yaw || 0;
    const share = Math.max(0, 1 - (angles.timeOf(next) - time) / this.#glideMs(angles, next));
    return yaw + share * (change - 360 * Math.round(change / 360));
  }

  /** The points of its way since `from`, or since its last teleport. */
  trail(from: number, time: number): Float64Array<ArrayBuffer> {
    const { position } = this;
    const end = position.countAt(time);
    let first = end;
    while (first > 0 && position.timeOf(first - 1) > from && (first === end || !this.#isTeleport(first))) first--;
    const isCut = first < end && (first === 0 || this.#isTeleport(first));
    const points = new Float64Array(3 * (end - first + 2));
    this.glide(from, points, 0);
    for (let row = first; row < end; row++) position.copy(row, points, 3 * (row - first + 1));
    this.glide(time, points, points.length - 3);
    // A place that is not known ends a trail, so only the last point can be one.
    if (Number.isNaN(points[points.length - 3])) return new Float64Array(0);
    return isCut ? points.slice(3) : points;
  }

  #glideMs(series: Series, row: number): number {
    const longest = this.body.kind === 'object' ? GLIDE_MS.object : GLIDE_MS.living;
    return Math.min(series.timeOf(row) - series.timeOf(row - 1), longest);
  }

  /** A step from or to a place that is not known counts too. */
  #isTeleport(row: number): boolean {
    const along = (axis: number) => this.position.valueAt(row, axis) - this.position.valueAt(row - 1, axis);
    const longest = Math.max(LONGEST_STEP, FASTEST_BLOCKS_PER_MS * this.#glideMs(this.position, row));
    return !(Math.hypot(along(0), along(1), along(2)) <= longest);
  }
}
