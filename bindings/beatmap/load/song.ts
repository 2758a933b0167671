// The events of the base game that move objects: tempo changes and lane rotations.
import type { Site } from '../format/difficulty.js';
import { lastAtOrBefore } from '../timing/search.js';
import { Tempo, type TempoChange } from '../timing/tempo.js';
import type { Reader } from './reader.js';

const V2_EARLY_ROTATION = 14;
const V2_LATE_ROTATION = 15;
const V2_TEMPO_CHANGE = 100;
/** Degrees, by the `_value` of a v2 rotation event. */
const V2_ROTATIONS = [-60, -45, -30, -15, 15, 30, 45, 60];
/** Keeps the clock finite. */
export const MIN_BPM = 1e-6;

interface LaneRotation {
  beat: number;
  /** A late rotation leaves out the objects on its own beat. */
  isLate: boolean;
  degrees: number;
}

export interface Song {
  tempo: Tempo;
  /** The yaw in degrees of the lane in which an object at `beat` comes. */
  laneYawAt(beat: number): number;
}

export function readSong(reader: Reader, bpm: number | undefined): Song {
  const { difficulty, fields, report } = reader;
  const changes: TempoChange[] = [];
  const rotations: LaneRotation[] = [];
  const readChange = (site: Site, beat: number) => {
    const key = difficulty.key('m', '_floatValue');
    const value = site.data[key];
    if (typeof value === 'number' && value >= MIN_BPM && value < Infinity) changes.push({ beat, bpm: value });
    else report.badValue([...site.path, key], 'a BPM above 0', value);
  };

  if (difficulty.version === 3) {
    reader.each(difficulty.items(difficulty.root, 'bpmEvents'), readChange);
    reader.each(difficulty.items(difficulty.root, 'rotationEvents'), (site, beat) => {
      rotations.push({ beat, isLate: fields.number(site, 'e') === 1, degrees: fields.number(site, 'r') ?? 0 });
    });
  } else {
    reader.each(difficulty.items(difficulty.root, '_events'), (site, beat) => {
      const type = site.data._type;
      if (type === V2_TEMPO_CHANGE) readChange(site, beat);
      if (type !== V2_EARLY_ROTATION && type !== V2_LATE_ROTATION) return;
      const exact = fields.number(difficulty.child(site, '_customData'), '_rotation');
      const degrees = exact ?? V2_ROTATIONS[fields.number(site, '_value') ?? 0] ?? 0;
      rotations.push({ beat, isLate: type === V2_LATE_ROTATION, degrees });
    });
  }
  return { tempo: new Tempo(bpm, changes), laneYawAt: sumRotations(rotations) };
}

function sumRotations(rotations: LaneRotation[]): Song['laneYawAt'] {
  // At each beat, the yaw for objects on it and the yaw for those after it.
  const steps: { beat: number; on: number; after: number }[] = [];
  for (const { beat, isLate, degrees } of rotations.sort((a, b) => a.beat - b.beat)) {
    const last = steps.at(-1);
    const step = last?.beat === beat ? last : { beat, on: last?.after ?? 0, after: last?.after ?? 0 };
    if (step !== last) steps.push(step);
    step.after += degrees;
    if (!isLate) step.on += degrees;
  }
  return (beat) => {
    const step = steps[lastAtOrBefore(steps, (each) => each.beat, beat)];
    return step === undefined ? 0 : step.beat === beat ? step.on : step.after;
  };
}
