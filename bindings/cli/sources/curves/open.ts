// Turns the arguments of `sample` and `plot` into a curve and a range.
import { existsSync } from 'node:fs';
import { parseJson } from '../../../beatmap/files/json.js';
import { readModel } from '../../../beatmap/load/load.js';
import { readOptions } from '../../../beatmap/load/options.js';
import { BaseStore } from '../../../points/base-store.js';
import { aboutFile, UsageError, warn } from '../../failure.js';
import { onlyDifficulty, openMap, placeOf, refuseInfoAsOutput } from '../maps/open.js';
import type { CurveFlags } from './arguments.js';
import type { Curve } from './curve.js';
import { eventCurve } from './event-curve.js';
import { definitionCurve, pointsCurve } from './points-curve.js';

/** The name of a map folder can start with a bracket too. */
const isInline = (source: string) => source.trimStart().startsWith('[') && !existsSync(source);

export async function openCurve(source: string, flags: CurveFlags): Promise<Curve> {
  if (flags.pathAt !== undefined && flags.track === undefined) throw new UsageError('--path-at needs --track');
  const curve = isInline(source) ? curveOf(parseJson(source), flags) : await curveInFile(source, flags);
  const { from = curve.from, to = Math.max(curve.to, from) } = flags;
  if (to < from) throw new UsageError(`--to must not lie before the start at ${from}, got ${to}`);
  if (to - from === Infinity) throw new UsageError('the range is endless; narrow it with --from and --to');
  return { ...curve, from, to };
}

async function curveInFile(path: string, flags: CurveFlags): Promise<Curve> {
  const source = await openMap(path, flags.difficulty);
  const difficulty = onlyDifficulty(source);
  const place = placeOf(source, difficulty);
  refuseInfoAsOutput(flags.output);
  return aboutFile(place, async () => curveOf(parseJson(await difficulty.read()), flags, difficulty.bpm));
}

function curveOf(json: unknown, flags: CurveFlags, listedBpm?: number): Curve {
  const { definition, track, vivify, bpm = listedBpm } = flags;
  if (definition !== undefined) return definitionCurve(json, definition, flags, setBases(new BaseStore(), flags));
  if (track !== undefined || vivify !== undefined) {
    const loaded = readModel(json, readOptions({ bpm }));
    if (loaded.report.diagnostics.some(({ severity }) => severity === 'error')) {
      warn('the game drops some of this map, and so does this command; see kinevox check');
    }
    setBases(loaded.model.curves.bases, flags);
    return eventCurve(loaded, flags);
  }
  if (Array.isArray(json)) return pointsCurve(json, flags, setBases(new BaseStore(), flags));
  throw new UsageError('say what to look at, with --definition, --track or --vivify');
}

function setBases(bases: BaseStore, { base = [] }: CurveFlags): BaseStore {
  try {
    for (const [name, values] of base) bases.setBase(name, values);
    return bases;
  } catch (error) {
    throw error instanceof RangeError ? new UsageError(`--base: ${error.message}`) : error;
  }
}
