import { expectChoice, expectFinite, expectNumber, expectObject, expectString } from '../../core/arguments.js';
import { type ChartOptions, plotTrace } from '../../points/authoring/plot.js';
import { componentNames } from '../../points/authoring/trace.js';
import { BaseStore } from '../../points/base-store.js';
import { KINDS } from '../../points/properties.js';
import type { Kind } from '../../points/types.js';
import { readJsonArgument } from '../files/json.js';
import { readModel } from '../load/load.js';
import { readOptions } from '../load/options.js';
import type { Diagnostic } from '../load/report.js';
import { type Course, type CurveOptions, noSuchCurve } from './course.js';
import { eventCourse } from './event-course.js';
import { definitionCourse, pointsCourse } from './points-course.js';

/** One animated value of a map, for a table or a plot. Its values are undefined while it is unset. */
export interface MapCurve {
  title: string;
  kind: Kind;
  /** Such as x, y and z. */
  components: string[];
  /** What its times are: those of points, beats, or an object's life from 0 to 1. */
  timeLabel: 'time' | 'beat' | 'life';
  /** The whole of the animation. An event that repeats without end is cut where the map ends. */
  from: number;
  to: number;
  /** The map's, for a track or a Vivify target: an event that the game drops is not part of the curve. */
  diagnostics: Diagnostic[];
  /** Rotations are quaternions. */
  valueAt(time: number): number[] | undefined;
  /** As a mapper writes it: rotations are Euler degrees. */
  writtenAt(time: number): number[] | undefined;
  /** An SVG, as `plotPoints` draws. */
  plot(options?: ChartOptions): string;
}

/**
 * Reads one curve: of bare points, or of a definition, a track or a Vivify target of a difficulty.
 * @param source JSON text, the bytes of that text, or what it parses to.
 * @throws RangeError with code `no-such-curve`, which lists what there is.
 * @throws KinevoxError as `loadBeatmap` does, or if the game would refuse the points.
 * @example
 * const [entry] = (await openMapZip(file)).difficulties;
 * element.innerHTML = readCurve(await entry.read(), { ...entry, track: 'ring', property: 'scale' }).plot();
 */
export function readCurve(source: string | Uint8Array | object, options: CurveOptions = {}): MapCurve {
  expectOptions(options);
  const json = Array.isArray(source) ? source : readJsonArgument('source', source);
  const { course, diagnostics = [] } = findCourse(json, options);
  const { keyTimes, valueAt, writtenAt, ...facts } = course;
  const checked = (sample: Course['valueAt']) => (time: number) => {
    expectNumber('time', time);
    return sample(time);
  };
  return {
    ...facts,
    components: componentNames(course.kind),
    diagnostics,
    valueAt: checked(valueAt),
    writtenAt: checked(writtenAt),
    plot: (chart = {}) => plotTrace({ ...facts, valueAt: writtenAt, keyTimes }, chart),
  };
}

function expectOptions(options: CurveOptions): void {
  expectObject('options', options);
  const { definition, track, vivify, property, kind, pathAt } = options;
  for (const [name, text] of Object.entries({ definition, track, vivify, property })) {
    if (text !== undefined) expectString(name, text);
  }
  if (kind !== undefined) expectChoice('kind', kind, KINDS);
  if (pathAt !== undefined) expectFinite('pathAt', pathAt);
  if (pathAt !== undefined && track === undefined) throw noSuchCurve('the option pathAt needs the option track');
  if ([definition, track, vivify].filter((name) => name !== undefined).length > 1) {
    throw noSuchCurve('give only one of the option definition, the option track and the option vivify');
  }
}

function findCourse(json: unknown, options: CurveOptions): { course: Course; diagnostics?: Diagnostic[] } {
  const { definition, track, vivify, bases } = options;
  const store = new BaseStore(bases);
  if (definition !== undefined) return { course: definitionCourse(json, definition, options, store) };
  if (track === undefined && vivify === undefined) {
    if (Array.isArray(json)) return { course: pointsCourse(json, options, store) };
    throw noSuchCurve('say what to look at, with the option definition, the option track or the option vivify');
  }
  const loaded = readModel(json, readOptions(options));
  for (const [name, values] of bases instanceof Map ? bases : Object.entries(bases ?? {})) {
    loaded.model.curves.bases.setBase(name, values);
  }
  return { course: eventCourse(loaded, options), diagnostics: loaded.report.diagnostics };
}
