// Turns the arguments of `sample` and `plot` into a curve and a range.
import { existsSync } from 'node:fs';
import { type BeatmapOptions, type MapCurve, readCurve } from '../../../beatmap/index.js';
import { aboutFile, UsageError, warn } from '../../failure.js';
import { onlyDifficulty, openMap, placeOf, refuseInfoAsOutput } from '../maps/open.js';
import type { CurveFlags } from './arguments.js';

/** The name of a map folder can start with a bracket too. */
const isInline = (source: string) => source.trimStart().startsWith('[') && !existsSync(source);

/** The library speaks of "the option pathAt", and the user typed --path-at. */
const inFlags = (message: string) =>
  message.replace(/the option (\w+)/g, (_, name: string) => `--${name.replace(/[A-Z]/g, '-$&').toLowerCase()}`);

export async function openCurve(source: string, flags: CurveFlags): Promise<MapCurve> {
  const curve = isInline(source) ? curveOf(source, flags) : await curveInFile(source, flags);
  if (curve.diagnostics.some(({ severity }) => severity === 'error')) {
    warn('the game drops some of this map, and so does this command; see kinevox check');
  }
  const { from = curve.from, to = Math.max(curve.to, from) } = flags;
  if (to < from) throw new UsageError(`--to must not lie before the start at ${from}, got ${to}`);
  if (to - from === Infinity) throw new UsageError('the range is endless; narrow it with --from and --to');
  return { ...curve, from, to };
}

async function curveInFile(path: string, flags: CurveFlags): Promise<MapCurve> {
  const source = await openMap(path, flags.difficulty);
  const difficulty = onlyDifficulty(source);
  refuseInfoAsOutput(flags.output);
  return aboutFile(placeOf(source, difficulty), async () => curveOf(await difficulty.read(), flags, difficulty));
}

function curveOf(json: string | Uint8Array, flags: CurveFlags, listed: BeatmapOptions = {}): MapCurve {
  const { definition, track, vivify, property, kind, pathAt, bpm = listed.bpm } = flags;
  const bases = Object.fromEntries(flags.base ?? []);
  // Tried on their own, so that the message can name the flag.
  asUsage(() => readCurve([0], { bases }), '--base: ');
  return asUsage(() => readCurve(json, { ...listed, definition, track, vivify, property, kind, pathAt, bpm, bases }));
}

function asUsage(read: () => MapCurve, prefix = ''): MapCurve {
  try {
    return read();
  } catch (error) {
    throw error instanceof RangeError ? new UsageError(prefix + inFlags(error.message)) : error;
  }
}
