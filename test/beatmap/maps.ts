// Small difficulties for tests.
import { loadBeatmap } from 'kinevox/beatmap';

/** A beat takes half a second and 5 m, the half jump is 2 beats, and a note lives from 10 m ahead to 10 m behind. */
export const SONG = { bpm: 120, njs: 10, offset: 0 };
/** The editor's view, whose round numbers suit the tests of what both placements share. */
export const STRAIGHT = { ...SONG, placement: 'straight' };

export const event = (b, t, d) => ({ b, t, d });
export const animate = (b, fields) => event(b, 'AnimateTrack', { track: 'a', ...fields });
export const assignPath = (b, fields) => event(b, 'AssignPathAnimation', { track: 'a', ...fields });

/** With one note at beat 10 on the track `a`, unless `rest` has other notes. */
export function v3Map(customEvents = [], { customData, ...rest } = {}) {
  const colorNotes = [{ b: 10, x: 2, y: 0, d: 1, customData: { track: 'a' } }];
  return { version: '3.3.0', colorNotes, ...rest, customData: { customEvents, ...customData } };
}

export const v2Event = (_time, _type, _data) => ({ _time, _type, _data });

export function v2Map(_customEvents = [], { _customData, ...rest } = {}) {
  const _notes = [
    { _time: 10, _lineIndex: 2, _lineLayer: 0, _type: 0, _cutDirection: 1, _customData: { _track: 'a' } },
  ];
  return { _version: '2.2.0', _notes, ...rest, _customData: { _customEvents, ...(_customData ?? {}) } };
}

/** To four decimals, and without negative zero. */
export const rounded = (values) => Array.from(values, (value) => Math.round(value * 1e4) / 1e4 + 0);

function partsOf(instances) {
  const at = (first, length) => rounded(instances.subarray(first, first + length));
  const [dissolve, dissolveArrow, interactable, kind] = at(20, 4);
  return {
    right: at(0, 3),
    up: at(4, 3),
    back: at(8, 3),
    position: at(12, 3),
    color: at(16, 4),
    dissolve,
    dissolveArrow,
    interactable,
    kind,
  };
}

/** The parts of each instance that is live at `beat`, in the order of the objects. */
export function instancesOf(map, beat, options = STRAIGHT) {
  const { objects, instances } = (map.frame ? map : loadBeatmap(map, options)).frame(beat);
  return [...objects.keys()]
    .sort((a, b) => objects[a] - objects[b])
    .map((slot) => partsOf(instances.subarray(24 * slot)));
}

export function onlyInstance(map, beat, options) {
  const all = instancesOf(map, beat, options);
  if (all.length !== 1) throw new Error(`${all.length} objects are live`);
  return all[0];
}
