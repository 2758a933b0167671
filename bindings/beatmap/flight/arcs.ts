// An arc: an instance that slides along the lane, and Bézier curves in its space.
import * as layout from '../../../assembly/beatmap/layout.js';
import { INSTANCE_KINDS } from '../frame/instance.js';
import type { CurveSource } from '../timing/channel.js';
import type { TrackList } from './bodies.js';
import { floorOf } from './grid.js';
import type { Jump, Jumps } from './jumps.js';
import { FRONT_Z, type Launcher } from './launcher.js';
import { timeAt } from './life.js';
import type { SliderEnd } from './rows.js';
import { moved, type Point, peaksOf, type Slider } from './slider.js';

const CONTROL_METRES = 2.5;
/** An end starts at the surface of its note, and the whole curve lies this far behind the instance's origin. */
const NOTE_RADIUS = 0.225;
const FREE_END_RADIUS = 0.0225;
const [CLOCKWISE, COUNTER_CLOCKWISE] = [1, 2];
/** The middle anchor's handles, as shares of its distances to the two controls. */
const HANDLE_ACROSS = 0.25;
const HANDLE_ALONG = 0.15;
const SAME_METRES = 1e-6;

export interface Arc {
  list: TrackList;
  hit: number;
  duration: number;
  jump: Jump;
  /** x and y once both ends have risen, z as a share of the length, and how much of the tail's drop is the point's. */
  points: [x: number, y: number, along: number, tailShare: number][];
  /** The z of the head. */
  front: number;
  /** From each end's height at its hit to that at its start. */
  headDrop: number;
  tailDrop: number;
}

export function addArc(launcher: Launcher, index: number, arc: Slider, isNoodle: boolean): Arc {
  const { grid, bodies, settings } = launcher;
  const { object, custom, head, tail } = arc;
  const body = launcher.add(index, object, custom, layout.FLAG_ARCS, launcher.saberColor(object));
  const duration = tail.clock - head.clock;
  const jump = launcher.launch(body, custom, head.clock, duration, layout.ARC_LIFE_SPAN);
  launcher.place(body, 0, 0, FRONT_Z);
  launcher.scale(body, custom.scale);
  bodies.setFloat(body, layout.RECORD_KIND, INSTANCE_KINDS.arc);

  const [headPeak, tailPeak] = peaksOf(launcher, arc, isNoodle);
  const headArrow = grid.arrow(object.direction);
  const tailArrow = grid.arrow(object.tailDirection);
  const from = moved(headPeak, headArrow, head.startLayer === undefined ? FREE_END_RADIUS : NOTE_RADIUS);
  const to = moved(tailPeak, tailArrow, tail.startLayer === undefined ? -FREE_END_RADIUS : -NOTE_RADIUS);
  const first = moved(from, headArrow, CONTROL_METRES * object.headControl);
  const last = moved(to, tailArrow, -CONTROL_METRES * object.tailControl);
  const middle: Arc['points'] = [];
  const isAligned = [1, -1].some((sign) => Math.hypot(...moved(headArrow, tailArrow, sign)) < SAME_METRES);
  if (head.column === tail.column && isAligned && [CLOCKWISE, COUNTER_CLOCKWISE].includes(object.midAnchor)) {
    const sideways = CONTROL_METRES * grid.side * (object.midAnchor === CLOCKWISE ? -1 : 1);
    const anchor = moved([(from[0] + to[0]) / 2, (from[1] + to[1]) / 2], [-headArrow[1], headArrow[0]], sideways);
    const handle = anchor.map((place, axis) => handleOf(place, first[axis], last[axis])) as Point;
    for (const step of [1, 0, -1]) middle.push([...moved(anchor, handle, step), 0.5 - step * HANDLE_ALONG, 0.5]);
  }
  const dropOf = ({ startLayer }: SliderEnd, [, peak]: Point) =>
    startLayer === undefined || !settings.isGame ? 0 : floorOf(startLayer) - peak;
  return {
    list: custom.list,
    hit: head.clock,
    duration,
    jump,
    points: [[...from, 0, 0], [...first, 0, 0], ...middle, [...last, 1, 1], [...to, 1, 1]],
    front: settings.isGame ? NOTE_RADIUS : 0,
    headDrop: dropOf(head, headPeak),
    tailDrop: dropOf(tail, tailPeak),
  };
}

/** On one axis, the way from the middle anchor to its handle on the head's side. */
function handleOf(anchor: number, first: number, last: number): number {
  if (Math.abs(first - last) < SAME_METRES) return 0;
  return Math.sign(first - last) * HANDLE_ACROSS * (Math.abs(anchor - first) + Math.abs(anchor - last));
}

/** The arc's control points at `clock`. An end rises with its note, and then stays up. */
export function arcCurveAt(arc: Arc, clock: number, jumps: Jumps, curves: CurveSource): Float32Array<ArrayBuffer> {
  const { hit, duration } = arc;
  const { speed, halfJump } = jumps.varies && clock < hit + duration + jumps.missTime ? jumps.at(clock) : arc.jump;
  const time = timeAt(arc.list.tracks, clock, curves);
  const toHit = time === undefined ? hit - clock : halfJump - time * (layout.ARC_LIFE_SPAN * halfJump + duration);
  const dropped = (wait: number) => Math.min(Math.max(wait / halfJump, 0), 1) ** 2;
  const headDrop = arc.headDrop * dropped(toHit);
  const tailDrop = arc.tailDrop * dropped(toHit + duration);
  const curve = new Float32Array(3 * arc.points.length);
  for (const [index, [x, y, along, tailShare]] of arc.points.entries()) {
    curve.set([x, y + headDrop + (tailDrop - headDrop) * tailShare, arc.front + along * speed * duration], 3 * index);
  }
  return curve;
}
