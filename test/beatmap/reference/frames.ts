// Frames from the raw JSON, one object at a time, in seconds and in f64. It shares no code with the library.
import { dot, EASINGS, quaternionOf, referenceSample } from '../../points/reference.js';
import { asV3 } from './convert.js';
import {
  applied,
  blend,
  clamp,
  composed,
  euler,
  IDENTITY,
  mirroredTurn,
  mirroredVector,
  plus,
  product,
  rotation,
  scaled,
  scaling,
  shortestArc,
  translation,
  transposed,
  unit,
} from './maths.js';
import { floorOf, listObjects, X } from './objects.js';
import { KINDS, listOf, ReferenceTracks } from './tracks.js';
import { inverseOf, ReferenceTransforms, turnOf, worldOf } from './transforms.js';

export const COLORS = { left: [1, 0, 0, 1], right: [0, 0, 1, 1], bomb: [0.5, 0.5, 0.5, 1], wall: [1, 0, 1, 0.5] };
const PRIMITIVES = ['Cube', 'Sphere', 'Cylinder', 'Capsule', 'Plane', 'Quad', 'Triangle'];
const outBounce = (t) => {
  const [middle, floor] = t < 2 / 2.75 ? [1.5, 0.75] : t < 2.5 / 2.75 ? [2.25, 0.9375] : [2.625, 0.984375];
  return 7.5625 * (t - middle / 2.75) ** 2 + floor;
};
const NJS_EASINGS = {
  ...{ [-1]: () => 0, 0: (p) => p, 1: EASINGS.easeInQuad, 2: EASINGS.easeOutQuad, 7: () => 0 },
  100: (t, u = 1.665 * (t - 0.4) - 1) => (t < 0.517 ? 5.014 * t ** 3 : 1 + 2.70158 * u ** 3 + 1.70158 * u ** 2),
  101: (t) => (t < 0.3 ? 37.037 * t ** 3 : 1 + 2 ** (-10 * (t - 0.2)) * Math.sin((20 * Math.PI * t) / 3)),
  102: (t) => (t < 4 / 11 ? 20.796 * t ** 3 : outBounce(t)),
};
/** The game's table, kept apart from the library's copy so that a slip in either shows. */
const WOBBLES = [
  [-0.954, -0.118, 0.274],
  [0.768, -0.088, 0.634],
  [-0.678, 0.307, -0.668],
  [0.126, 0.94, 0.318],
  [0.365, -0.366, -0.856],
  [-0.879, -0.062, -0.473],
  [0.019, -0.807, 0.591],
  [-0.146, 0.89, 0.432],
  [0.077, 0.947, -0.311],
  [0.131, -0.251, -0.959],
];
/** Seconds between the frames in which an object is asked whether it spawns or leaves. */
const FRAME = 1 / 250;
const INSTANT = 2e-7;

const nearestEven = (value) => Math.round(value + (Math.floor(value) % 2 === 0 ? -1e-6 : 1e-6));
const sum = (terms) => terms.reduce(plus, [0, 0, 0]);
const times = (terms, neutral) => terms.reduce((a, b) => a.map((value, i) => value * b[i]), neutral);

/** `options.head` stands for `setBase('baseHeadPosition')`. */
export class ReferenceFrames {
  constructor(difficulty, options) {
    const map = asV3(difficulty, options.audioData);
    this.options = options;
    this.isGame = options.placement !== 'straight';
    this.side = options.leftHanded ? -1 : 1;
    this.tracks = new ReferenceTracks(map, options.bpm, { baseNote0Color: COLORS.left, baseNote1Color: COLORS.right });
    this.transforms = new ReferenceTransforms(map, this.tracks, this.side);
    this.answers = new Map();
    this.hasNulls = this.tracks.events.some(({ fields }) => Object.values(fields).includes(null));
    this.speedEvents = [{ at: 0, d: 0 }];
    for (const { b = 0, d = 0, p, e = 0 } of (map.njsEvents ?? []).toSorted((a, b) => a.b - b.b)) {
      this.speedEvents.push({ at: this.tracks.secondsAt(b), d: p === 1 ? this.speedEvents.at(-1).d : d, e });
    }
    this.objects = listObjects(map, this.tracks, options);
    for (const object of this.objects)
      Object.assign(object, { tracks: listOf(object.data.track) }, this.lifeOf(object));
  }

  ask(question, track, property, now) {
    const key = `${question} ${property} ${now} ${track}`;
    if (!this.answers.has(key)) this.answers.set(key, this.tracks[question](track, property, now));
    return this.answers.get(key);
  }

  /** The object's speed `v` and half jump `T`. */
  jumpOf({ data, hit, duration }, now) {
    const { bpm, njs, offset } = this.options;
    const v = data.noteJumpMovementSpeed ?? njs;
    let beats = 4;
    while (v * (60 / bpm) * beats > 17.999) beats /= 2;
    const T = (Math.max(0.25, beats + (data.noteJumpStartBeatOffset ?? offset)) * 60) / bpm;
    if (this.speedEvents.length === 1) return { v, T };
    const at = clamp(now, 0, Math.max(0, hit + duration + 0.15));
    const [last, next] = [this.speedEvents.findLast((e) => e.at <= at), this.speedEvents.find((e) => e.at > at)];
    const change = last.d + (next ? (next.d - last.d) * NJS_EASINGS[next.e]((at - last.at) / (next.at - last.at)) : 0);
    const speed = Math.max(v + change, 0.01);
    return { v: speed, T: T / Math.min(1, speed / v) };
  }

  /** Its spawn, the start of its jump, and its end without `time`. */
  lifeOf(object) {
    const { type, hit, duration } = object;
    if (type === 'geometry') return { spawn: -Infinity, end: Infinity };
    const floor = this.isGame ? 0.5 : 0;
    const isDue = (now) => now >= hit - this.jumpOf(object, now).T - floor;
    let spawn = hit - this.jumpOf(object, 0).T - floor;
    if (this.speedEvents.length > 1 && spawn > 0) {
      for (spawn = 0; !isDue(spawn); ) spawn += FRAME;
      for (let step = FRAME / 2; step > 1e-10; step /= 2) if (isDue(spawn - step)) spawn -= step;
    }
    const end = hit + duration + this.jumpOf(object, Infinity).T * (type === 'arc' ? 0.5 : 1);
    const isSkipped =
      object.isSkipped ||
      (object.skipsWhenOver && spawn - hit + (object.headHit ?? hit) >= (object.tail?.hit ?? hit + duration));
    return { spawn, flies: spawn + (type === 'arc' ? 0 : floor), end: isSkipped ? spawn : end };
  }

  timeOf({ tracks, type }, now) {
    return type === 'geometry'
      ? undefined
      : tracks.map((track) => this.ask('value', track, 'time', now)).find(Boolean)?.[0];
  }

  isLive(object, now) {
    const { spawn, flies, end, tracks } = object;
    if (now < spawn) return false;
    object.timeEvents ??= tracks.flatMap((track) => this.tracks.started('AnimateTrack', track, 'time', Infinity));
    if (!(flies < end) || object.timeEvents.length === 0) return now < end;
    const leaves = (at) =>
      at >= flies && (this.timeOf(object, at) === undefined ? at >= end : Math.fround(this.timeOf(object, at)) >= 1);
    // Frames that were played for an earlier question are not played again.
    object.nextFrame ??= Math.ceil(flies / FRAME);
    for (; object.leftAt === undefined && object.nextFrame * FRAME < now; object.nextFrame++) {
      if (leaves(object.nextFrame * FRAME)) object.leftAt = object.nextFrame * FRAME;
    }
    if (object.leftAt <= now) return false;
    return ![flies, end, now, ...object.timeEvents.map((event) => event.start)].some((at) => at <= now && leaves(at));
  }

  /** The 24 floats of each live object, by its index. */
  frame(beat) {
    const now = this.tracks.secondsAt(beat);
    this.transforms.playTo(now);
    this.answers.clear();
    const instances = new Map();
    for (const [index, object] of this.objects.entries()) {
      if (this.isLive(object, now)) instances.set(index, this.instance(object, now));
    }
    return instances;
  }

  /** `age` runs from the start of the jump, and `flown` is what `time` makes of it. */
  progressOf(object, now) {
    const { type, hit, duration } = object;
    if (type === 'geometry') return { life: 0, colorLife: 0 };
    const { v, T } = this.jumpOf(object, now);
    const age = now - hit + T;
    const length = (type === 'arc' ? 1.5 : 2) * T + duration;
    const life = this.timeOf(object, now) ?? age / length;
    const flown = life * length;
    if (type === 'arc')
      return {
        v,
        T,
        flown,
        life: Math.max(life, 0),
        placeLife: Math.max(life, 0),
        colorLife: flown / (3.5 * T + duration),
      };
    if (this.isGame && age < 0) {
      return {
        v,
        T,
        flown: 0,
        behind: (100 * -age) / 0.5,
        life,
        placeLife: 0,
        colorLife: type === 'wall' ? age / length : 0,
      };
    }
    return { v, T, flown, life, placeLife: type === 'wall' ? clamp(life, 0, 1) : life, colorLife: life };
  }

  /** The tracks' values and then the paths. A property that has become unset keeps the last that it had. */
  termsOf(object, property, now, life) {
    const termsAt = (at, lifeThen) => {
      const own = this.tracks.keysOf(object.data.animation?.[property]);
      const paths = own
        ? [referenceSample(KINDS[property], own, lifeThen)]
        : object.tracks.map((track) => this.ask('path', track, property, at)?.(lifeThen));
      const values =
        property === 'definitePosition' ? [] : object.tracks.map((track) => this.ask('value', track, property, at));
      return [...values, ...paths].filter(Boolean);
    };
    const terms = termsAt(now, life);
    if (terms.length > 0 || property === 'definitePosition' || !this.hasNulls) return terms;
    const events = object.tracks.flatMap((track) =>
      ['AnimateTrack', 'AssignPathAnimation'].flatMap((type) => this.tracks.started(type, track, property, now)),
    );
    for (const { start } of events.filter((event) => event.start > object.spawn).sort((a, b) => b.start - a.start)) {
      const then = this.progressOf(object, start - INSTANT);
      const last = termsAt(start - INSTANT, property === 'color' ? then.colorLife : then.life);
      if (last.length > 0) return last;
    }
    return [];
  }

  /** In the lane, before any offset. */
  flightOf(object, { v, T, flown, behind = 0 }) {
    const { type, duration } = object;
    const z = v * (T - flown) + behind;
    if (type === 'arc') return [0, 0, this.isGame ? 0.65 + z : z];
    if (type === 'wall') {
      const passed = T + duration + 0.15;
      const exit = flown > passed && !behind ? 500 * ((flown - passed) / (2 * T + duration - passed)) ** 3 : 0;
      return [object.x, object.y, this.isGame ? 0.65 + z - exit : z];
    }
    const { column, peak, startX, startLayer, flipSide } = object;
    if (!this.isGame) return [X(column), peak, z];
    const p = flown / (2 * T);
    const hop = p > 0 && p < 0.25 ? ((flipSide > 0 ? 0.45 : 0.15) * flipSide * (1 - Math.cos(8 * Math.PI * p))) / 2 : 0;
    return [
      startX + (X(column) - startX) * EASINGS.easeInOutQuad(clamp(4 * p, 0, 1)),
      floorOf(startLayer) + (peak - floorOf(startLayer)) * 4 * p * (1 - p) + hop,
      0.9 + z - (p >= 0.75 ? 500 * (4 * p - 3) ** 3 : 0),
    ];
  }

  /** How far the head's step along the lane has moved the object. */
  followOf({ T, flown }, lane) {
    const { head } = this.options;
    if (!head || !this.isGame) return 0;
    const p = flown / (2 * T);
    const lean = applied(product(transposed(lane), inverseOf(this.transforms.player.Root)), head);
    return lean[2] * (Math.min(1, 2 * p) * (1 - p) + p);
  }

  positionOf(object, now, progress, lane) {
    const definite = this.termsOf(object, 'definitePosition', now, progress.placeLife);
    const offsets = this.termsOf(
      object,
      'offsetPosition',
      now,
      definite.length > 0 ? progress.placeLife : progress.life,
    );
    const offset = scaled(mirroredVector(sum([...definite, ...offsets]), this.side), 0.6);
    if (definite.length === 0)
      return { place: sum([this.flightOf(object, progress), offset, [0, 0, this.followOf(progress, lane)]]) };
    const grid =
      object.type === 'wall' ? [object.x, object.y] : object.type === 'arc' ? [0, 0] : [X(object.column), object.peak];
    return { place: plus([...grid, progress.behind ?? 0], offset), isDefinite: true };
  }

  /** The rotation of a note's mesh. */
  meshOf(object, now, progress, parent, lane) {
    const last = quaternionOf([0, 0, object.degrees]);
    if (!this.isGame || object.data.disableNoteLook) return last;
    const isChainPart = object.type === 'chainLink' || object.sliders?.includes('chain');
    const pick = nearestEven(10 * object.hit + 2 * X(object.column) + 2 * floorOf(object.startLayer));
    const middle = isChainPart
      ? last
      : quaternionOf(plus([0, 0, object.degrees], scaled(WOBBLES[Math.abs(pick) % 10], 20)));
    const turnAt = (p) =>
      p < 0.125
        ? blend('rotation', [0, 0, 0, 1], middle, Math.sin(4 * Math.PI * p))
        : blend('rotation', middle, last, Math.sin(2 * Math.PI * (p - 0.125)));
    const p = clamp(progress.placeLife, 0, 0.5);
    if (isChainPart || object.type === 'bomb' || p === 0) return turnAt(p);

    const atHit = p < 0.5 ? progress : { ...progress, flown: progress.T, life: 0.5, placeLife: 0.5 };
    const world = applied(product(worldOf(parent), lane), this.positionOf(object, now, atHit, lane).place);
    const eye =
      this.options.head ??
      applied(worldOf(this.transforms.player.Head), [0, (this.options.playerHeight ?? 1.8) - 0.1, 0]);
    const [x, y, z] = applied(transposed(product(turnOf(parent), lane)), plus(world, scaled(eye, -1)), 0);
    const look = composed(shortestArc([x, 0.2 * y, z]), last);
    return unit(plus(scaled(turnAt(p), 1 - 2 * p), scaled(look, dot(turnAt(p), look) < 0 ? -2 * p : 2 * p)));
  }

  matrixOf(object, now, progress) {
    const { type, data } = object;
    if (type === 'geometry') return worldOf(this.transforms.pieces[object.piece]);
    const terms = (property) => this.termsOf(object, property, now, progress.life);
    const turned = (angles, property) =>
      mirroredTurn(product(euler(angles), ...terms(property).map(rotation)), this.side);
    const parent = this.transforms.parentOf(object.tracks, object.spawn);
    const yaw = data.worldRotation ?? object.yaw;
    const lane = turned(typeof yaw === 'number' ? [0, yaw, 0] : yaw, 'offsetWorldRotation');
    const { place, isDefinite } = this.positionOf(object, now, progress, lane);
    const scales = terms('scale');
    let mesh = IDENTITY;
    if (type === 'wall') {
      const length = object.length ?? Math.abs(progress.v) * object.duration;
      mesh = product(scaling([object.width, object.height, length]), translation([0, 0.5, 0.5]));
    } else if (type !== 'arc') mesh = rotation(this.meshOf(object, now, progress, parent, lane));
    return product(
      worldOf(parent),
      ...(type === 'arc' && isDefinite ? [translation(place), lane] : [lane, translation(place)]),
      turned(data.localRotation ?? [0, 0, 0], 'localRotation'),
      scaling(mirroredVector(times(scales, data.scale ?? [1, 1, 1]), scales.length > 0 ? this.side : 1)),
      mesh,
    );
  }

  instance(object, now) {
    const { type, data } = object;
    const progress = this.progressOf(object, now);
    const matrix = this.matrixOf(object, now, progress);
    const colors = this.termsOf(object, 'color', now, progress.colorLife);
    const plainColor = type === 'geometry' ? [0, 0, 0, 0] : (COLORS[type] ?? COLORS[object.color]);
    const color = colors.length > 0 ? times(colors, [1, 1, 1, 1]) : [...(data.color ?? plainColor), 1].slice(0, 4);
    if (type === 'geometry') return [...matrix, ...color, 1, 1, 0, 7 + PRIMITIVES.indexOf(object.shape)];
    const terms = (property) => this.termsOf(object, property, now, progress.life);
    const interactables = terms('interactable');
    const noteKind = object.sliders?.includes('chain') ? 4 : object.isDot ? 3 : 0;
    return [
      ...[...matrix, ...color, ...times(terms('dissolve'), [1]), ...times(terms('dissolveArrow'), [1])],
      ...(interactables.length > 0 ? times(interactables, [1]) : [data.uninteractable ? 0 : 1]),
      { note: noteKind, bomb: 1, wall: 2, chainLink: 5, arc: 6 }[type],
    ];
  }

  /** The control points of the arc at `index`, whose ends rise with their notes. */
  arcCurve(index, beat) {
    const arc = this.objects[index];
    const { v, T, flown } = this.progressOf(arc, this.tracks.secondsAt(beat));
    const [headRise, tailRise] = [
      [arc, flown],
      [arc.tail, flown - arc.duration],
    ].map(([{ startLayer, peak }, age]) => {
      const p = clamp(age / (2 * T), 0, 0.5);
      return startLayer !== undefined && this.isGame ? (floorOf(startLayer) - peak) * (1 - 4 * p * (1 - p)) : 0;
    });
    const riseOf = (along) => (along === 0 ? headRise : along === 1 ? tailRise : (headRise + tailRise) / 2);
    return arc.points.flatMap(([x, y, along]) => [
      x,
      y + riseOf(along),
      (this.isGame ? 0.225 : 0) + along * v * arc.duration,
    ]);
  }
}

/** Each four floats count as one vector, whose error is relative to its largest value or to 1. */
export function vectorError(actual, expected) {
  let largest = actual.length === expected.length ? 0 : Infinity;
  for (let first = 0; first < expected.length; first += 4) {
    const vector = expected.slice(first, first + 4);
    const gaps = vector.map((value, lane) => Math.abs(actual[first + lane] - value));
    largest = Math.max(largest, Math.max(...gaps) / Math.max(1, ...vector.map(Math.abs)));
  }
  return largest;
}

/** The largest error of a frame against the reference's. Infinity if the live objects differ. */
export function frameError({ count, objects, instances }, expected) {
  if (count !== expected.size || new Set(objects).size !== count) return Infinity;
  const errorOf = (index, slot) =>
    vectorError(instances.subarray(24 * slot, 24 * slot + 24), expected.get(index) ?? []);
  return [...objects].reduce((largest, index, slot) => Math.max(largest, errorOf(index, slot)), 0);
}
