// Tracks and parents, in seconds and in f64, by looking through all events each time. It shares no code with the library.
import { EASINGS, referenceSample, WIDTHS } from '../../points/reference.js';
import { blend, euler, IDENTITY, product, rotation, scaling, translation, transposed } from './maths.js';

export const KINDS = {
  ...{ offsetPosition: 'vec3', definitePosition: 'vec3', position: 'vec3', localPosition: 'vec3', scale: 'vec3' },
  ...{ offsetWorldRotation: 'rotation', localRotation: 'rotation', rotation: 'rotation', color: 'vec4' },
  ...{ dissolve: 'linear', dissolveArrow: 'linear', interactable: 'linear', time: 'linear' },
};
const LATCH_FRAMES = 2000;

export const listOf = (names) => (names === undefined ? [] : [names].flat());

/** Knows the bases of the real maps, which are zero until they are supplied. */
function numbersOf(item) {
  if (typeof item !== 'string') return [Number(item)];
  return item.startsWith('base') ? Array(item.endsWith('Color') ? 4 : 3).fill(0) : [];
}

export class ReferenceTracks {
  constructor(map, bpm) {
    this.map = map;
    this.tempos = [{ b: 0, m: bpm }, ...(map.bpmEvents ?? []).map((e) => ({ b: 0, ...e }))].sort((a, b) => a.b - b.b);
    this.events = (map.customData?.customEvents ?? [])
      .map(({ b = 0, t, d }) => ({
        type: t,
        fields: d,
        start: this.secondsAt(b),
        duration: ((d.duration ?? 0) * 60) / this.tempos.findLast((e) => e.b <= b).m,
      }))
      .filter(({ fields }) => this.isAccepted(fields))
      .sort((a, b) => a.start - b.start);
    this.parentEvents = this.events.filter((event) => event.type === 'AssignTrackParent');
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
    return (Array.isArray(raw[0]) ? raw : [[...raw, 0]]).map((key) => [
      ...key.flatMap(numbersOf),
      ...key.filter((item) => typeof item === 'string' && !item.startsWith('base')),
    ]);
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

  /** The event under whose parent something on `tracks` hangs, if it joined them at `since`. */
  parentEvent(tracks, since, now) {
    const events = this.parentEvents.filter((event) => event.start <= now);
    const takes = (event, track) => listOf(event.fields.childrenTracks).includes(track);
    const parent = tracks.map((track) => events.findLast((e) => e.start <= since && takes(e, track))).findLast(Boolean);
    return events.findLast((e) => e.start > since && tracks.some((track) => takes(e, track))) ?? parent;
  }

  /** The world matrix and the world rotation of the parent that `event` made. */
  parent(event, now) {
    if (event === undefined) return { matrix: IDENTITY, turn: IDENTITY };
    const { fields } = event;
    const above = this.parent(this.parentEvent([fields.parentTrack], now, now), now);
    const value = (property) => this.value(fields.parentTrack, property, now);
    const turnOf = (property) => value(property) && rotation(value(property));
    if (this.map.isV2) {
      const swing = turnOf('offsetWorldRotation') ?? IDENTITY;
      const place = translation((value('offsetPosition') ?? [0, 0, 0]).map((lanes) => lanes * 0.6));
      const local = turnOf('localRotation') ?? IDENTITY;
      const matrix = product(above.matrix, swing, place, local, scaling(value('scale') ?? [1, 1, 1]));
      return { matrix, turn: product(above.turn, swing, local) };
    }
    const world = turnOf('rotation') && product(transposed(above.turn), turnOf('rotation'));
    const local = turnOf('localRotation') ?? world ?? euler(fields.localRotation ?? [0, 0, 0]);
    const place = translation(value('localPosition') ?? fields.localPosition ?? [0, 0, 0]);
    const matrix = product(above.matrix, place, local, scaling(value('scale') ?? fields.scale ?? [1, 1, 1]));
    if (!value('localPosition') && value('position')) matrix.splice(12, 3, ...value('position'));
    return { matrix, turn: product(above.turn, local) };
  }
}
