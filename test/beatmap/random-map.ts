// Seeded difficulties that use everything a frame depends on, with different data on every object.
import { seededRandom } from '../../bench/harness/random.js';
import { EASINGS, WIDTHS } from '../points/reference.js';
import { KINDS } from './reference/tracks.js';

export const LAST_BEAT = 12;
const TRACKS = ['a', 'b', 'c', 'd'];
const PARENTS = ['p', 'q', 'r'];
const PATH_PROPERTIES = [
  'offsetPosition',
  'definitePosition',
  'offsetWorldRotation',
  'localRotation',
  'scale',
  'color',
  'dissolve',
  'dissolveArrow',
  'interactable',
];
const TRACK_PROPERTIES = [...PATH_PROPERTIES.filter((name) => name !== 'definitePosition'), 'time'];
const PARENT_PROPERTIES = ['position', 'localPosition', 'rotation', 'localRotation', 'scale'];
// Circ is too steep at its ends for a tight bound in f32.
const EASING_NAMES = Object.keys(EASINGS).filter((name) => !name.endsWith('Circ'));

export function randomMap(seed, objectCount, styleCount = 6) {
  const random = seededRandom(seed);
  const between = (low, high) => low + (high - low) * random();
  const pick = (choices) => choices[Math.floor(random() * choices.length)];
  const some = (choices, share) => choices.filter(() => random() < share);
  const maybe = (share, make) => (random() < share ? make() : undefined);
  const numbers = (count, low, high) => Array.from({ length: count }, () => between(low, high));
  const valuesOf = (property) => {
    const kind = KINDS[property];
    if (kind === 'rotation') return numbers(3, -(random() < 0.3 ? 10 : 180), 10);
    return /Position|position/.test(property)
      ? numbers(3, -3, 3)
      : numbers(WIDTHS[kind], property === 'time' ? -0.2 : 0.5, 1.3);
  };
  const points = (property) => {
    if (random() < 0.2) return valuesOf(property);
    const times = [between(-0.1, 0.2), between(0.4, 0.6), pick([0.8, 1, 1])];
    return times.map((time) => [...valuesOf(property), time, ...some([pick(EASING_NAMES)], 0.4)]);
  };
  const animation = (properties, nullShare = 0) =>
    Object.fromEntries(properties.map((name) => [name, random() < nullShare ? null : points(name)]));

  // Few styles, so that objects form groups.
  const styles = Array.from({ length: styleCount }, () => ({
    track: some(TRACKS, 0.4).sort(() => random() - 0.5),
    own: some(PATH_PROPERTIES, 0.2),
    localShare: pick([0, 0.5]),
  }));
  const object = (more) => {
    const { track, own, localShare } = pick(styles);
    const customData = {
      track,
      animation: animation(own),
      coordinates: maybe(0.3, () => numbers(2, -4, 4)),
      worldRotation: maybe(0.3, () => pick([between(-90, 90), numbers(3, -90, 90)])),
      localRotation: maybe(localShare, () => numbers(3, -180, 180)),
      scale: maybe(0.3, () => numbers(3, 0.5, 2)),
      size: maybe(0.3, () => numbers(pick([2, 3]), 0.1, 4)),
      color: maybe(0.3, () => numbers(pick([3, 4]), 0, 2)),
      uninteractable: maybe(0.3, () => true),
      noteJumpMovementSpeed: maybe(0.3, () => between(2, 20)),
      noteJumpStartBeatOffset: maybe(0.3, () => between(-2, 3)),
    };
    return { b: between(0, LAST_BEAT), x: pick([0, 1, 2, 3]), y: pick([0, 1, 2]), ...more, customData };
  };
  const lists = { colorNotes: [], bombNotes: [], obstacles: [] };
  for (let i = 0; i < objectCount; i++) {
    const list = pick(['colorNotes', 'colorNotes', 'bombNotes', 'obstacles', 'obstacles']);
    const note = { c: pick([0, 1]), d: Math.floor(between(0, 9)), a: pick([0, 20]) };
    lists[list].push(
      object(list === 'obstacles' ? { d: pick([0.5, between(-1, 3), 30]), w: pick([1, 2]), h: pick([1, 5]) } : note),
    );
  }

  const events = (count, t, fields) =>
    Array.from({ length: count }, () => ({ b: between(0, LAST_BEAT), t, d: fields() }));
  const timing = () => ({ duration: pick([0, between(0.5, 6)]), easing: maybe(0.6, () => pick(EASING_NAMES)) });
  const customEvents = [
    ...events(14, 'AnimateTrack', () => ({
      track: pick(TRACKS),
      ...timing(),
      repeat: pick([0, 0, 2]),
      ...animation(some(TRACK_PROPERTIES, 0.25), 0.15),
    })),
    ...events(24, 'AssignPathAnimation', () => ({
      track: [pick(TRACKS), pick(TRACKS)].filter((name, i, all) => all.indexOf(name) === i),
      ...timing(),
      ...animation(some(PATH_PROPERTIES, 0.3), 0.15),
    })),
    ...events(8, 'AnimateTrack', () => ({
      track: pick(PARENTS),
      ...timing(),
      ...animation(some(PARENT_PROPERTIES, 0.4), 0.15),
    })),
    ...events(5, 'AssignTrackParent', () => {
      // A parent adopts only later parents, which rules out cycles.
      const rank = pick([0, 1, 2]);
      const childrenTracks = [pick(TRACKS), ...some(PARENTS.slice(rank + 1), 0.6)];
      return {
        parentTrack: PARENTS[rank],
        childrenTracks,
        localPosition: maybe(0.5, () => numbers(3, -2, 2)),
        localRotation: maybe(0.5, () => numbers(3, -90, 90)),
        scale: maybe(0.3, () => numbers(3, 0.5, 2)),
      };
    }),
  ];
  const bpmEvents = some([3, 7], 0.5).map((b) => ({ b, m: between(80, 200) }));
  const environment = [...TRACKS, ...PARENTS].map((track) => ({ track }));
  // Through JSON, which drops what is undefined.
  return JSON.parse(
    JSON.stringify({ version: '3.3.0', ...lists, bpmEvents, customData: { customEvents, environment } }),
  );
}
