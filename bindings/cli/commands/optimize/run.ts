import {
  KinevoxError,
  type MapDifficulty,
  type OptimizeBeatmapOptions,
  optimizeBeatmap,
} from '../../../beatmap/index.js';
import { aboutFile, UsageError, warn } from '../../failure.js';
import { joinable } from '../../io/input.js';
import { printReport } from '../../io/output.js';
import { formatBytes, formatCount, jsonText, table } from '../../io/text.js';
import { type MapSource, openMap, placeOf } from '../../sources/maps/open.js';
import { writeCopy, writeInPlace } from './write.js';
import type { Replacements } from './zips.js';

interface OptimizeFlags extends OptimizeBeatmapOptions {
  output?: string;
  inPlace?: boolean;
  dryRun?: boolean;
  force?: boolean;
  difficulty?: string;
  json?: boolean;
}

interface Saving {
  file: string;
  keysBefore: number;
  keysAfter: number;
  bytesBefore: number;
  bytesAfter: number;
  maxError: number;
  maxAngleError: number;
}

export async function runOptimize(map: string, flags: OptimizeFlags): Promise<void> {
  if (flags.output === undefined && !flags.inPlace && !flags.dryRun) {
    throw new UsageError('say where the result goes: -o PATH, --in-place or --dry-run');
  }
  if (map === '-' && flags.inPlace) throw new UsageError('standard input cannot be changed in place; give -o PATH');
  const source = await openMap(map, flags.difficulty);
  const savings: Saving[] = [];
  async function optimizeAll(): Promise<Replacements> {
    const replacements: Replacements = new Map();
    for (const difficulty of source.difficulties) {
      const result = await optimizeDifficulty(source, difficulty, flags);
      if (result === undefined) continue;
      const { output, ...saving } = result;
      savings.push(saving);
      if (!flags.dryRun) replacements.set(difficulty.file, output);
    }
    return replacements;
  }
  let work: Promise<Replacements> | undefined;
  const optimize = () => (work ??= optimizeAll());
  if (flags.dryRun) await optimize();
  else if (flags.output === undefined) await writeInPlace(source, optimize);
  else await writeCopy(source, await joinable(flags.output), optimize, flags.force);

  printReport(flags.json ? jsonText({ difficulties: savings }, 2) : savingsTable(savings), flags.output);
}

/** Undefined for a difficulty of an unknown version among others, which is no reason to stop. */
async function optimizeDifficulty(source: MapSource, difficulty: MapDifficulty, options: OptimizeBeatmapOptions) {
  try {
    return await aboutFile(placeOf(source, difficulty), async () => {
      const input = await difficulty.read();
      const result = optimizeBeatmap(input, options);
      return { file: difficulty.file, ...result, bytesBefore: input.length, bytesAfter: result.output.length };
    });
  } catch (error) {
    const isOtherVersion = error instanceof KinevoxError && error.code === 'unsupported-version';
    if (!isOtherVersion || source.difficulties.length === 1) throw error;
    warn(`left as it is: ${error.message}`);
    return undefined;
  }
}

function savingsTable(savings: Saving[]): string {
  const saved = (before: number, after: number, format: (count: number) => string) =>
    `${format(before - after)} of ${format(before)} (${(before && (100 * (before - after)) / before).toFixed(1)}%)`;
  const short = (error: number) => Number(error.toPrecision(3));
  const rows = savings.map((saving) => [
    saving.file,
    saved(saving.keysBefore, saving.keysAfter, formatCount),
    saved(saving.bytesBefore, saving.bytesAfter, formatBytes),
    `${short(saving.maxError)}`,
    `${short(saving.maxAngleError)} deg`,
  ]);
  const header = ['file', 'keys saved', 'bytes saved', 'largest error', 'largest angle'];
  return table([header, ...rows], ['left', 'right', 'right', 'right', 'right']);
}
