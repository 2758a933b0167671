// The events that turn the lane in 90 and 360 degree maps.
import type { Site } from '../format/difficulty.js';
import { objectOr } from '../format/values.js';
import { lastAtOrBefore } from '../timing/search.js';
import type { Reader } from './reader.js';
import { Table } from './tables.js';

export interface LaneRotation {
  beat: number;
  /** A late rotation leaves out the objects on its own beat. */
  isLate: boolean;
  degrees: number;
}

/** Degrees, by the `_value` of a v2 rotation event. */
const V2_ROTATIONS = [-60, -45, -30, -15, 15, 30, 45, 60];
/** Mapping Extensions takes a value within a full turn of this one for degrees. */
const EXTENDED_ZERO = 1360;
const FULL_TURN = 360;

export function readV2Degrees({ fields, report }: Reader, site: Site, usesMappingExtensions: boolean): number {
  if (objectOr(site.data._customData)._rotation != null) {
    const message = 'The game ignores a custom _rotation on a rotation event, and turns by its _value';
    report.warn('unknown-property', [...site.path, '_customData', '_rotation'], message);
  }
  const value = fields.gameInteger(site, '_value') ?? 0;
  const isExtended = usesMappingExtensions && Math.abs(value - EXTENDED_ZERO) <= FULL_TURN;
  return isExtended ? value - EXTENDED_ZERO : (V2_ROTATIONS[value] ?? 0);
}

/** Those of v3, or of v4.0. */
export function readRotations(reader: Reader): LaneRotation[] {
  const { difficulty, fields } = reader;
  const rotations: LaneRotation[] = [];
  // Editors disagree on whether v4 has the timing under `t` or under `e`.
  const readTurn = (site: Site) => ({
    isLate: fields.gameInteger(site, difficulty.version === 4 && 't' in site.data ? 't' : 'e') === 1,
    degrees: fields.gameNumber(site, 'r') ?? 0,
  });
  const table = difficulty.version === 4 ? new Table(reader, 'spawnRotationsData', readTurn) : undefined;
  reader.each(difficulty.items(difficulty.root, table ? 'spawnRotations' : 'rotationEvents'), (site, beat) => {
    const turn = table ? table.rowOf(site, 'i') : readTurn(site);
    if (turn !== undefined) rotations.push({ beat, ...turn });
  });
  return rotations;
}

/** Gives the yaw in degrees of the lane in which an object at a beat comes. */
export function sumRotations(rotations: LaneRotation[]): (beat: number) => number {
  // At each beat, the yaw for objects on it and the yaw for those after it.
  const steps: { beat: number; on: number; after: number }[] = [];
  for (const rotation of rotations.sort((a, b) => a.beat - b.beat)) {
    // The game holds beats in 32 bits, so two that differ only beyond those are one.
    const beat = Math.fround(rotation.beat);
    const last = steps.at(-1);
    const step = last?.beat === beat ? last : { beat, on: last?.after ?? 0, after: last?.after ?? 0 };
    if (step !== last) steps.push(step);
    step.after += rotation.degrees;
    if (!rotation.isLate) step.on += rotation.degrees;
  }
  const beatOf = (step: { beat: number }) => step.beat;
  return (beat) => {
    const index = lastAtOrBefore(steps, beatOf, Math.fround(beat));
    if (index < 0) return 0;
    return steps[index].beat === Math.fround(beat) ? steps[index].on : steps[index].after;
  };
}
