import type { MapDifficulty } from '../../../beatmap/files/package.js';
import { type OptimizeBeatmapOptions, optimizeBeatmap } from '../../../beatmap/optimize/index.js';
import { KinevoxError } from '../../../core/errors.js';
import { aboutFile, UsageError } from '../../failure.js';
import { formatBytes, formatCount, printable, table } from '../../io/text.js';
import { type MapSource, openMap, placeOf } from '../../sources/maps/open.js';
import { type Replacements, writerFor } from './write.js';

interface OptimizeFlags extends OptimizeBeatmapOptions {
  output?: string;
  inPlace?: boolean;
  dryRun?: boolean;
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
  const source = await openMap(map, flags.difficulty);
  const write = flags.dryRun ? undefined : await writerFor(source, flags.output);

  // Nothing is written until every difficulty is done.
  const replacements: Replacements = new Map();
  const savings: Saving[] = [];
  for (const difficulty of source.difficulties) {
    const result = await optimizeDifficulty(source, difficulty, flags);
    if (result === undefined) continue;
    const { output, ...saving } = result;
    savings.push(saving);
    if (write) replacements.set(difficulty.file, output);
  }
  await write?.(replacements);

  const report = flags.json ? `${JSON.stringify({ difficulties: savings }, null, 2)}\n` : savingsTable(savings);
  (flags.output === '-' ? process.stderr : process.stdout).write(report);
}

/** Undefined for a v4 difficulty among others, which has nothing to optimize and is no reason to stop. */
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
    process.stderr.write(`kinevox: left as it is: ${printable(error.message)}\n`);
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
