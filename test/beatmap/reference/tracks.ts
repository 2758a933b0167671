// Tracks, in seconds and in f64, by looking through all events each time. It shares no code with the library.
import { EASINGS, referenceSample, WIDTHS } from '../../points/reference.js';
import { blend } from './maths.js';

export const KINDS = {
  ...{ offsetPosition: 'vec3', definitePosition: 'vec3', position: 'vec3', localPosition: 'vec3', scale: 'vec3' },
  ...{ offsetWorldRotation: 'rotation', localRotation: 'rotation', rotation: 'rotation', color: 'vec4' },
  ...{ dissolve: 'linear', dissolveArrow: 'linear', interactable: 'linear', time: 'linear' },
};
const LATCH_FRAMES = 2000;

export const listOf = (names) => (names === undefined ? [] : [names].flat());

/** Knows the bases of the real maps. Those that `bases` lacks are zero. */
function numbersOf(item, bases) {
  if (typeof item !== 'string') return [Number(item)];
  if (item in bases) return bases[item];
  return item.startsWith('base') ? Array(item.endsWith('Color') ? 4 : 3).fill(0) : [];
}

export class ReferenceTracks {
  constructor(map, bpm, bases = {}) {
    this.bases = bases;
    this.keysByPoints = new Map();
    this.map = map;
    this.tempos = [{ b: 0, m: bpm }, ...(map.bpmEvents ?? []).map((e) => ({ b: 0, ...e }))].sort((a, b) => a.b - b.b);
    this.events = (map.customData?.customEvents ?? [])
      .map(({ b = 0, t, d = {} }) => ({
        type: t,
        fields: d,
        start: this.secondsAt(b),
        duration: ((d.duration ?? 0) * 60) / this.tempos.findLast((e) => e.b <= b).m,
      }))
      .filter(({ fields }) => this.isAccepted(fields))
      .sort((a, b) => a.start - b.start);
    this.eventsByTarget = new Map();
  }

  secondsAt(beat) {
    return this.tempos.reduce((seconds, { b, m }, i) => {
      const beats = Math.min(beat, this.tempos[i + 1]?.b ?? Infinity) - b;
      return seconds + ((i === 0 ? beats : Math.max(beats, 0)) * 60) / m;
    }, 0);
  }

  /** Complex keys with the numbers first, or undefined for null. */
  keysOf(points) {
    const raw = typeof points === 'string' ? this.map.customData.pointDefinitions?.[points] : points;
    if (raw == null) return undefined;
    if (this.keysByPoints.has(raw)) return this.keysByPoints.get(raw);
    const keys = (Array.isArray(raw[0]) ? raw : [[...raw, 0]]).map((key) => [
      ...key.flatMap((item) => numbersOf(item, this.bases)),
      ...key.filter((item) => typeof item === 'string' && !item.startsWith('base')),
    ]);
    this.keysByPoints.set(raw, keys);
    return keys;
  }

  isAccepted(fields) {
    const isKnown = (flag) => typeof flag !== 'string' || !flag.startsWith('ease') || flag in EASINGS;
    return Object.keys(KINDS).every((property) => (this.keysOf(fields[property]) ?? []).flat().every(isKnown));
  }

  started(type, track, property, now) {
    const key = `${type} ${property} ${track}`;
    const isMatch = (e) => e.type === type && property in e.fields && listOf(e.fields.track).includes(track);
    if (!this.eventsByTarget.has(key)) this.eventsByTarget.set(key, this.events.filter(isMatch));
    return this.eventsByTarget.get(key).filter((event) => event.start <= now);
  }

  value(track, property, now) {
    const event = this.started('AnimateTrack', track, property, now).at(-1);
    const keys = event && this.keysOf(event.fields[property]);
    if (!keys) return undefined;
    const kind = KINDS[property];
    const played = (now - event.start) / event.duration;
    if (!(played < 1 + (event.fields.repeat ?? 0))) return referenceSample(kind, keys, 1);
    const ease = EASINGS[event.fields.easing ?? 'easeLinear'];
    // The game's frames so far in this cycle: once one of them has reached the last key, that key holds.
    const lastTime = keys.at(-1)[WIDTHS[kind]];
    for (
      let frame = 0;
      /Back|Elastic|Bounce/.test(event.fields.easing) && frame < (played % 1) * LATCH_FRAMES;
      frame++
    ) {
      if (ease(frame / LATCH_FRAMES) > lastTime + 1e-9) return referenceSample(kind, keys, Infinity);
    }
    return referenceSample(kind, keys, ease(played % 1));
  }

  /** The path in force, as a function of life. */
  path(track, property, now) {
    const events = this.started('AssignPathAnimation', track, property, now);
    const event = events.at(-1);
    const [current, previous] = [event, events.at(-2)].map((each) => each && this.keysOf(each.fields[property]));
    if (!current) return undefined;
    const kind = KINDS[property];
    const played = (now - event.start) / event.duration;
    if (!previous || !(played < 1)) return (life) => referenceSample(kind, current, life);
    const s = EASINGS[event.fields.easing ?? 'easeLinear'](played);
    return (life) => blend(kind, referenceSample(kind, previous, life), referenceSample(kind, current, life), s);
  }
}
