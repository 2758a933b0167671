import { type Diagnostic, KinevoxError, loadBeatmap, type MapDifficulty } from '../../../beatmap/index.js';
import { describe } from '../../../core/arguments.js';
import { aboutFile, EXIT_FAILURE } from '../../failure.js';
import { writeOutput } from '../../io/output.js';
import { jsonText } from '../../io/text.js';
import { type MapSource, openMap, placeOf } from '../../sources/maps/open.js';
import { type DifficultyReport, groupProblems, type Problem, tally } from './problems.js';
import { reportText, type TextOptions } from './text.js';

interface CheckFlags extends TextOptions {
  difficulty?: string;
  strict?: boolean;
  json?: boolean;
}

export async function runCheck(map: string, flags: CheckFlags): Promise<void> {
  const source = await openMap(map, flags.difficulty);
  const isAlone = source.difficulties.length === 1;
  const reports: DifficultyReport[] = [];
  const infoProblems = groupProblems([...(source.diagnostics ?? []), ...checkSong(source)]);
  for (const difficulty of source.difficulties) {
    const check = () =>
      checkDifficulty(difficulty).catch((error) => {
        // One broken file must not hide the problems of the others, nor leave a program without its JSON.
        if (error instanceof KinevoxError && (flags.json || !isAlone)) return refusal(difficulty, error, isAlone);
        throw error;
      });
    reports.push(await aboutFile(placeOf(source, difficulty), check));
  }

  const info =
    infoProblems.length > 0 ? { file: 'Info.dat', ...tally(infoProblems), problems: infoProblems } : undefined;
  const all = info === undefined ? reports : [info, ...reports];
  const totals = tally(all.flatMap(({ problems }) => problems));
  if (totals.errors > 0 || (flags.strict && totals.warnings > 0)) process.exitCode = EXIT_FAILURE;
  await writeOutput(
    undefined,
    flags.json ? jsonText({ ...totals, info, difficulties: reports }, 2) : reportText(all, flags),
  );
}

/** Only a warning, since maps are often kept under version control without their songs. */
function checkSong({ title, song, missingSong }: MapSource): Diagnostic[] {
  const hasInfo = title !== undefined;
  if (!hasInfo || song !== undefined) return [];
  const lack =
    missingSong === undefined ? 'names no song' : `names the song ${describe(missingSong)}, which is not there`;
  return [
    { severity: 'warning', code: 'missing-song', path: '', message: `Info.dat ${lack}; the game cannot play the map` },
  ];
}

async function checkDifficulty(difficulty: MapDifficulty): Promise<DifficultyReport> {
  const { file, bpm, njs, offset } = difficulty;
  const beatmap = loadBeatmap(await difficulty.read(), difficulty);
  const problems = groupProblems(beatmap.diagnostics);
  const counts = { objects: beatmap.objects.length, tracks: beatmap.tracks.length, ...beatmap.counts };
  return { file, version: beatmap.version, bpm, njs, offset, ...tally(problems), counts, problems };
}

function refusal({ file }: MapDifficulty, { code, message }: KinevoxError, isAlone: boolean): DifficultyReport {
  // A newer game may well read it.
  const severity = code === 'unsupported-version' && !isAlone ? 'warning' : 'error';
  const problems: Problem[] = [{ severity, code, message, count: 1, places: [] }];
  return { file, ...tally(problems), problems };
}
