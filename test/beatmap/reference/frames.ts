// Frames from the raw JSON, one object at a time, in f64. It shares no code with the library.
import { referenceSample } from '../../points/reference.js';
import { asV3 } from './convert.js';
import { euler, IDENTITY, product, rotation, scaling, translation } from './maths.js';
import { KINDS, listOf, ReferenceTracks } from './tracks.js';

const CUT_DEGREES = [180, 0, -90, 90, -135, 135, -45, 45, 0];
export const COLORS = { left: [1, 0, 0, 1], right: [0, 0, 1, 1], bomb: [0.5, 0.5, 0.5, 1], wall: [1, 0, 1, 0.5] };

const sum = (terms) => terms.reduce((a, b) => a.map((value, i) => value + b[i]), [0, 0, 0]);
const times = (terms, neutral) => terms.reduce((a, b) => a.map((value, i) => value * b[i]), neutral);
const turned = (terms) => product(IDENTITY, ...terms.map(rotation));

export class ReferenceFrames {
  constructor(difficulty, { bpm, njs, offset }) {
    const map = asV3(difficulty);
    this.tracks = new ReferenceTracks(map, bpm);
    const custom = map.customData ?? {};
    const lists = [
      map.colorNotes,
      map.bombNotes,
      map.obstacles,
      custom.fakeColorNotes,
      custom.fakeBombNotes,
      custom.fakeObstacles,
    ];
    this.objects = lists.flatMap((list = [], i) =>
      list.map(({ b = 0, customData: data = {}, ...fields }) => {
        const type = fields.isBomb ? 'bomb' : ['note', 'bomb', 'wall'][i % 3];
        const speed = data.noteJumpMovementSpeed ?? njs;
        let halfJump = 4;
        while (speed * (60 / bpm) * halfJump > 17.999) halfJump /= 2;
        const lead = (Math.max(0.25, halfJump + (data.noteJumpStartBeatOffset ?? offset)) * 60) / bpm;
        const hit = this.tracks.secondsAt(b);
        const duration = type === 'wall' ? this.tracks.secondsAt(b + (fields.d ?? 0)) - hit : 0;
        return { type, fields, data, speed, hit, duration, spawn: hit - lead, end: hit + lead + duration };
      }),
    );
  }

  /** The 24 floats of each live object, by its index. */
  frame(beat) {
    const now = this.tracks.secondsAt(beat);
    const known = new Map();
    const ask = (question, track, property) => {
      const key = `${question} ${property} ${track}`;
      if (!known.has(key)) known.set(key, this.tracks[question](track, property, now));
      return known.get(key);
    };
    const instances = new Map();
    for (const [index, object] of this.objects.entries()) {
      if (object.spawn <= now && now < object.end) instances.set(index, this.instance(object, now, ask));
    }
    return instances;
  }

  instance(object, now, ask) {
    const { type, fields, data, speed, hit, spawn, end } = object;
    const tracks = listOf(data.track);
    const terms = (property, life) => {
      const own = this.tracks.keysOf(data.animation?.[property]);
      const paths = own
        ? [referenceSample(KINDS[property], own, life)]
        : tracks.map((track) => ask('path', track, property)?.(life));
      const values = property === 'definitePosition' ? [] : tracks.map((track) => ask('value', track, property));
      return [...values, ...paths].filter(Boolean);
    };
    const naturalLife = (now - spawn) / (end - spawn);
    const life = tracks.map((track) => ask('value', track, 'time')).find(Boolean)?.[0] ?? naturalLife;

    const { x, y, shape } = type === 'wall' ? wallOf(object) : noteOf(object);
    const definiteLife = type === 'wall' ? Math.min(1, Math.max(0, life)) : life;
    const definite = terms('definitePosition', definiteLife);
    const isDefinite = definite.length > 0;
    const lanes = sum([...definite, ...terms('offsetPosition', isDefinite ? definiteLife : life)]);
    const z = isDefinite ? 0 : speed * (hit - spawn - life * (end - spawn));
    const worldAngles = typeof data.worldRotation === 'number' ? [0, data.worldRotation, 0] : data.worldRotation;
    const matrix = product(
      this.tracks.parent(this.tracks.parentEvent(tracks, spawn, now), now).matrix,
      euler(worldAngles ?? [0, 0, 0]),
      turned(terms('offsetWorldRotation', life)),
      translation(sum([[x, y, z], lanes.map((value) => value * 0.6)])),
      euler(data.localRotation ?? [0, 0, 0]),
      turned(terms('localRotation', life)),
      scaling(times(terms('scale', life), data.scale ?? [1, 1, 1])),
      shape,
    );

    const colors = terms('color', naturalLife);
    const plainColor = data.color
      ? [...data.color, 1].slice(0, 4)
      : COLORS[type !== 'note' ? type : fields.c ? 'right' : 'left'];
    const interactables = terms('interactable', life);
    return [
      ...matrix,
      ...(colors.length > 0 ? times(colors, [1, 1, 1, 1]) : plainColor),
      ...times(terms('dissolve', life), [1]),
      ...times(terms('dissolveArrow', life), [1]),
      ...(interactables.length > 0 ? times(interactables, [1]) : [data.uninteractable ? 0 : 1]),
      { note: fields.d === 8 ? 3 : 0, bomb: 1, wall: 2 }[type],
    ];
  }
}

function noteOf({ type, fields: { x = 0, y = 0, d = 0, a = 0 }, data }) {
  return {
    x: ((data.coordinates?.[0] ?? x - 2) + 0.5) * 0.6,
    y: 0.875 * (0.25 + 0.6 * (data.coordinates?.[1] ?? y)) + 0.639583,
    shape: type === 'bomb' ? IDENTITY : euler([0, 0, CUT_DEGREES[d] + a]),
  };
}

function wallOf({ fields: { x = 0, y = 0, w = 0, h = 0 }, data, speed, duration }) {
  const [lanesWide = w, lanesHigh, lanesLong] = data.size ?? [];
  const bottom = 0.1 + 0.6 * (data.coordinates?.[1] ?? y);
  const height = lanesHigh === undefined ? Math.min(0.6 * h, 3.1 - bottom) : 0.6 * lanesHigh;
  const length = lanesLong === undefined ? speed * duration : 0.6 * lanesLong;
  return {
    x: ((data.coordinates?.[0] ?? x - 2) + lanesWide / 2) * 0.6,
    y: bottom,
    shape: product(scaling([0.6 * lanesWide, height, length]), translation([0, 0.5, 0.5])),
  };
}

/**
 * The largest error of a frame against the reference's. Each column of the matrix, the colour and the rest count as
 * one vector, whose error is relative to its largest value or to 1. Infinity if the live objects differ.
 */
export function frameError({ count, objects, instances }, expected) {
  if (count !== expected.size || new Set(objects).size !== count) return Infinity;
  let largest = 0;
  for (const [slot, index] of objects.entries()) {
    const wanted = expected.get(index);
    if (wanted === undefined) return Infinity;
    for (let first = 0; first < 24; first += 4) {
      const vector = wanted.slice(first, first + 4);
      const gaps = vector.map((value, lane) => Math.abs(instances[24 * slot + first + lane] - value));
      largest = Math.max(largest, Math.max(...gaps) / Math.max(1, ...vector.map(Math.abs)));
    }
  }
  return largest;
}
