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
const PRIMITIVES = ['Cube', 'Sphere', 'Cylinder', 'Capsule', 'Plane', 'Quad', 'Triangle'];
// Circ is too steep at its ends for a tight bound in f32.
const EASING_NAMES = Object.keys(EASINGS).filter((name) => !name.endsWith('Circ'));

// The reference plays frames, and would miss a `time` that passes 1 only between two of them.
const STEADY_EASING_NAMES = EASING_NAMES.filter((name) => !/Back|Elastic|Bounce/.test(name));

function dice(seed) {
  const random = seededRandom(seed);
  const between = (low, high) => low + (high - low) * random();
  const pick = (choices) => choices[Math.floor(random() * choices.length)];
  const some = (choices, share) => choices.filter(() => random() < share);
  const maybe = (share, make) => (random() < share ? make() : undefined);
  const numbers = (count, low, high) => Array.from({ length: count }, () => between(low, high));
  return { random, between, pick, some, maybe, numbers };
}

/**
 * The base game's lists. Half the notes share a beat with the one before, so that they form rows, and most arcs and
 * chains sit on notes. `customOf` gives an object's custom data.
 */
function randomLists({ random, between, pick, maybe }, count, customOf, isExtended) {
  const lists = { colorNotes: [], bombNotes: [], obstacles: [], sliders: [], burstSliders: [] };
  const extended = (choices) => (isExtended ? maybe(0.08, () => pick(choices)) : undefined);
  const column = () => extended([-1500, -2, 5, 2250]) ?? pick([0, 1, 2, 3]);
  const layer = () => extended([-1, 4, 1700, -1200]) ?? pick([0, 1, 2]);
  const cut = () => extended([1030, 1300, 2045]) ?? pick([0, 1, 1, 1, 2, 3, 4, 5, 6, 7, 8, 8]);
  for (let i = 0, b = 0; i < count; i++) {
    if (i === 0 || random() < 0.5) b = between(0, LAST_BEAT);
    const list = pick([
      'colorNotes',
      'colorNotes',
      'colorNotes',
      'bombNotes',
      'obstacles',
      'obstacles',
      'sliders',
      'burstSliders',
    ]);
    const fresh = () => ({ b, x: column(), y: layer(), c: pick([0, 1]), d: cut() });
    const onNote = () => (lists.colorNotes.length > 0 && random() < 0.7 ? pick(lists.colorNotes) : fresh());
    const object = { ...fresh(), customData: customOf() };
    if (list === 'colorNotes') object.a = pick([0, 20]);
    if (list === 'obstacles') {
      Object.assign(object, {
        d: pick([0.5, between(-1, 3), 30]),
        w: extended([1500]) ?? pick([1, 2]),
        h: extended([7300]) ?? pick([1, 5]),
      });
    }
    if (list === 'sliders' || list === 'burstSliders') {
      const [head, tail] = [onNote(), onNote()].sort((first, second) => first.b - second.b);
      Object.assign(object, {
        b: head.b,
        x: head.x,
        y: head.y,
        d: head.d,
        tb: tail.b,
        tx: tail.x,
        ty: tail.y,
        tc: tail.d,
      });
      if (random() < 0.4) Object.assign(object, { tb: head.b + random(), tx: head.x, tc: head.d });
      Object.assign(object, {
        mu: random(),
        tmu: random(),
        m: pick([0, 1, 2]),
        sc: pick([1, 2, 4]),
        s: pick([0, -1, 0.6, 1]),
      });
      const chain = list === 'sliders' && random() < 0.3 ? lists.burstSliders.at(-1) : undefined;
      if (chain) Object.assign(object, { b: chain.tb, x: chain.tx, y: chain.ty, tb: chain.tb + 1 });
    }
    lists[list].push(object);
  }
  return lists;
}

/** A v4 difficulty with NJS events. */
export function randomV4Map(seed, objectCount) {
  const roll = dice(seed);
  const { between, pick } = roll;
  const lists = randomLists(roll, objectCount, () => undefined, false);
  const map = { version: '4.1.0' };
  const row = (table, data) => {
    map[`${table}Data`] ??= [];
    return map[`${table}Data`].push(data) - 1;
  };
  const yaw = () => pick([0, 0, 15, -90]);
  const note = ({ x, y, c, d, a }) => row('colorNotes', { x, y, c, d, a });
  map.colorNotes = lists.colorNotes.map((each) => ({ b: each.b, r: yaw(), i: note(each) }));
  map.bombNotes = lists.bombNotes.map(({ b, x, y }) => ({ b, r: yaw(), i: row('bombNotes', { x, y }) }));
  map.obstacles = lists.obstacles.map(({ b, x, y, d, w, h }) => ({
    b,
    i: row('obstacles', { x, y, d: Math.abs(d), w, h }),
  }));
  map.arcs = lists.sliders.map((arc) => ({
    ...{ hb: arc.b, tb: arc.tb, hr: yaw(), hi: note(arc), ti: note({ x: arc.tx, y: arc.ty, d: arc.tc }) },
    ai: row('arcs', { m: arc.mu, tm: arc.tmu, a: arc.m }),
  }));
  map.chains = lists.burstSliders.map((chain) => ({
    ...{ hb: chain.b, tb: chain.tb, i: note(chain) },
    ci: row('chains', { tx: chain.tx, ty: chain.ty, c: chain.sc, s: chain.s }),
  }));
  map.njsEvents = Array.from({ length: pick([0, 3, 5]) }, () => ({
    b: between(0, LAST_BEAT),
    i: row('njsEvent', { d: between(-6, 12), p: pick([0, 0, 0, 1]), e: pick([-1, 0, 1, 2, 7, 100, 101, 102]) }),
  }));
  return JSON.parse(JSON.stringify(map));
}

export function randomMap(seed, objectCount, styleCount = 6) {
  const roll = dice(seed);
  const { random, between, pick, some, maybe, numbers } = roll;
  const easingFor = (properties) => pick(properties.includes('time') ? STEADY_EASING_NAMES : EASING_NAMES);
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
    return times.map((time) => [...valuesOf(property), time, ...some([easingFor([property])], 0.4)]);
  };
  const animation = (properties, nullShare = 0) =>
    Object.fromEntries(properties.map((name) => [name, random() < nullShare ? null : points(name)]));

  // Few styles, so that objects form groups.
  const styles = Array.from({ length: styleCount }, () => ({
    track: some(TRACKS, 0.4).sort(() => random() - 0.5),
    own: some(PATH_PROPERTIES, 0.2),
    localShare: pick([0, 0.5]),
  }));
  const customOf = () => {
    const { track, own, localShare } = pick(styles);
    return {
      track: track.length > 0 ? track : undefined,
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
      tailCoordinates: maybe(0.3, () => numbers(2, -4, 4)),
      flip: maybe(0.1, () => numbers(2, -2, 2)),
      disableNoteGravity: maybe(0.2, () => true),
      disableNoteLook: maybe(styleCount > 1 ? 0.2 : 0, () => true),
    };
  };
  const lists = randomLists(roll, objectCount, customOf, true);
  const pose = () => ({
    position: maybe(0.3, () => numbers(3, -2, 2)),
    localPosition: maybe(0.4, () => numbers(3, -2, 2)),
    rotation: maybe(0.3, () => numbers(3, -90, 90)),
    localRotation: maybe(0.4, () => numbers(3, -90, 90)),
    scale: maybe(0.3, () => numbers(3, 0.5, 2)),
  });
  const someTracks = () => maybe(0.8, () => [...new Set([pick([...TRACKS, ...PARENTS]), ...some(PARENTS, 0.2)])]);

  const events = (count, t, fields) =>
    Array.from({ length: count }, () => ({ b: between(0, LAST_BEAT), t, d: fields() }));
  const timing = (properties = []) => ({
    duration: pick([0, between(0.5, 6)]),
    easing: maybe(0.6, () => easingFor(properties)),
  });
  const customEvents = [
    ...events(14, 'AnimateTrack', () => {
      const properties = some(TRACK_PROPERTIES, 0.25);
      return { track: pick(TRACKS), ...timing(properties), repeat: pick([0, 0, 2]), ...animation(properties, 0.15) };
    }),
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
      return { parentTrack: PARENTS[rank], childrenTracks, worldPositionStays: maybe(0.3, () => true), ...pose() };
    }),
    ...events(3, 'AssignPlayerToTrack', () => ({ track: pick(PARENTS), target: pick(['Root', 'Head']) })),
    ...events(2, 'InstantiatePrefab', () => ({ asset: 'a.prefab', track: someTracks(), ...pose() })),
  ];
  const rotationEvents = some([2, 6], 0.3).map((b) => ({ b, e: pick([0, 1]), r: between(-60, 60) }));
  const bpmEvents = some([3, 7], 0.5).map((b) => ({ b, m: between(80, 200) }));
  const material = () => ({
    shader: 'Standard',
    color: maybe(0.7, () => numbers(4, 0, 1)),
    track: maybe(0.5, () => pick(TRACKS)),
  });
  const environment = [
    ...[...TRACKS, ...PARENTS].map((track) => ({ id: track, lookupMethod: 'Exact', track })),
    ...some(PRIMITIVES, styleCount > 1 ? 0.4 : 0).map((type) => ({
      ...{
        geometry: { type, material: pick(['shared', material()]) },
        track: someTracks(),
        active: maybe(0.1, () => false),
      },
      ...pose(),
    })),
  ];
  const customData = { customEvents, environment, materials: { shared: material() } };
  // Through JSON, which drops what is undefined.
  return JSON.parse(JSON.stringify({ version: '3.3.0', ...lists, bpmEvents, rotationEvents, customData }));
}
