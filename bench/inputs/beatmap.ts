import type { Kind } from 'kinevox/points';
import { seededRandom } from '../harness/random.js';
import { realMix } from './points.js';

/** With these the half jump is 2 beats. */
export const SONG = { bpm: 120, njs: 16, offset: 0 };
export const TRACK_COUNT = 100;
const PARENT_COUNT = 4;
const MAP_BEATS = 12;
/** Between these beats as many objects spawn as leave. */
export const STEADY_BEATS = [6, 10];
const WALL_SHARE = 0.75;
const MAX_WALL_BEATS = 4;
const MEAN_LIFE_BEATS = 4 + (WALL_SHARE * MAX_WALL_BEATS) / 2;

type Animated = [property: string, kind: Kind, share: number][];

/** What the objects of one style animate themselves. */
const OWN: Animated = [
  ['dissolve', 'linear', 0.7],
  ['offsetPosition', 'vec3', 0.2],
  ['definitePosition', 'vec3', 0.15],
  ['localRotation', 'rotation', 0.2],
  ['scale', 'vec3', 0.1],
  ['color', 'vec4', 0.2],
];
const ON_TRACKS: Animated = [
  ['dissolve', 'linear', 0.3],
  ['dissolveArrow', 'linear', 0.15],
  ['offsetPosition', 'vec3', 0.3],
  ['offsetWorldRotation', 'rotation', 0.3],
  ['localRotation', 'rotation', 0.15],
  ['scale', 'vec3', 0.2],
  ['color', 'vec4', 0.15],
];
const ON_PARENTS: Animated = [
  ['localPosition', 'vec3', 1],
  ['localRotation', 'rotation', 1],
];
const EASINGS = ['easeLinear', 'easeLinear', 'easeInOutSine', 'easeOutExpo'];

/**
 * A wall map with about `liveObjects` live at every steady beat. As in generated maps, the objects of a track come in a
 * few styles, and each object has curves of its own. A quarter of the tracks hang under moving parents.
 */
export function crowdedMap(liveObjects: number): object {
  const random = seededRandom(21);
  const pick = <Choice>(choices: readonly Choice[]) => choices[Math.floor(random() * choices.length)];
  const numbers = (count: number, low: number, high: number) =>
    Array.from({ length: count }, () => low + (high - low) * random());
  const some = (animated: Animated) => animated.filter(([, , share]) => random() < share);
  const mix = realMix();
  const names: Record<Kind, string[]> = { linear: [], vec3: [], vec4: [], rotation: [] };
  for (const [index, { kind }] of mix.entries()) names[kind].push(`${index}`);
  const animation = (animated: Animated) =>
    Object.fromEntries(animated.map(([property, kind]) => [property, pick(names[kind])]));

  const customEvents: object[] = [];
  const addEvents = (t: string, track: string, animated: Animated) => {
    for (let b = -random(); b < MAP_BEATS; b += 1 + 3 * random()) {
      customEvents.push({ b, t, d: { track, duration: 2 * random(), easing: pick(EASINGS), ...animation(animated) } });
    }
  };
  const tracks = Array.from({ length: TRACK_COUNT }, (_, index) => `track${index}`);
  for (const track of tracks) {
    addEvents('AnimateTrack', track, some(ON_TRACKS));
    addEvents('AssignPathAnimation', track, some(ON_TRACKS));
  }
  for (let parent = 0; parent < PARENT_COUNT; parent++) {
    const childrenTracks = tracks.filter((_, index) => index % (4 * PARENT_COUNT) === parent);
    customEvents.push({ b: 0, t: 'AssignTrackParent', d: { parentTrack: `parent${parent}`, childrenTracks } });
    addEvents('AnimateTrack', `parent${parent}`, ON_PARENTS);
  }

  const styles = tracks.flatMap((track) =>
    [0, 1].map(() => ({ track, own: some(OWN), isWall: random() < WALL_SHARE, isTurned: random() < 0.6 })),
  );
  const [colorNotes, obstacles]: object[][] = [[], []];
  for (let i = 0; i < (liveObjects * MAP_BEATS) / MEAN_LIFE_BEATS; i++) {
    const { track, own, isWall, isTurned } = pick(styles);
    const customData = {
      track,
      animation: animation(own),
      coordinates: numbers(2, -20, 20),
      size: isWall ? numbers(2, 0.1, 3) : undefined,
      worldRotation: random() < 0.2 ? numbers(3, -90, 90) : undefined,
      localRotation: isTurned ? numbers(3, -180, 180) : undefined,
      color: numbers(4, 0, 1),
    };
    const b = random() * MAP_BEATS;
    if (isWall) obstacles.push({ b, d: random() * MAX_WALL_BEATS, customData });
    else colorNotes.push({ b, d: Math.floor(random() * 9), customData });
  }
  const pointDefinitions = Object.fromEntries(mix.map(({ points }, index) => [index, points]));
  return { version: '3.3.0', colorNotes, obstacles, customData: { customEvents, pointDefinitions } };
}

const VANILLA_BEATS = 400;
const ROWS_PER_BEAT = 4;

/** An Expert+ stream of about ten notes a second, a quarter of them in pairs, with some bombs, walls, arcs and chains. */
export function vanillaMap(): object {
  const random = seededRandom(23);
  const below = (limit: number) => Math.floor(random() * limit);
  const [colorNotes, bombNotes, obstacles, sliders, burstSliders]: object[][] = [[], [], [], [], []];
  for (let row = 0; row < VANILLA_BEATS * ROWS_PER_BEAT; row++) {
    const b = row / ROWS_PER_BEAT;
    const note = { b, x: below(4), y: below(3), c: row % 2, d: below(9) };
    colorNotes.push(note);
    if (random() < 0.25) colorNotes.push({ ...note, x: (note.x + 1 + below(3)) % 4, c: below(2) });
    if (random() < 0.05) bombNotes.push({ b: b + 0.125, x: below(4), y: below(3) });
    if (random() < 0.05) obstacles.push({ b, d: 1 + below(3), x: 3 * below(2), w: 1, h: 5 });
    const tail = { tx: below(4), ty: below(3) };
    if (random() < 0.05) sliders.push({ ...note, ...tail, tb: b + 1, tc: below(8), mu: 1, tmu: 1 });
    else if (random() < 0.02) burstSliders.push({ ...note, ...tail, tb: b + 0.125, sc: 4, s: 1 });
  }
  return { version: '3.3.0', colorNotes, bombNotes, obstacles, sliders, burstSliders };
}
