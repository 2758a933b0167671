// The report of `check` for a terminal.
import { formatCount, printable, table } from '../../io/text.js';
import type { DifficultyReport, Problem } from './problems.js';

export interface TextOptions {
  all?: boolean;
  stats?: boolean;
}

const PLACES_SHOWN = 3;
const PROBLEMS_SHOWN_PER_CODE = 10;

const counted = (count: number, noun: string) => `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
const line = (indent: number, text: string) => `${' '.repeat(indent)}${printable(text)}\n`;

export function* reportText(reports: readonly DifficultyReport[], { all, stats }: TextOptions): Generator<string> {
  for (const report of reports) {
    yield headline(report);
    if (stats && report.counts) yield countsTable(report.counts);
    const byCode = new Map<string, Problem[]>();
    for (const problem of report.problems) {
      const key = `${problem.severity} ${problem.code}`;
      if (byCode.get(key)?.push(problem) === undefined) byCode.set(key, [problem]);
    }
    for (const [key, problems] of byCode) {
      const shown = all ? problems : problems.slice(0, PROBLEMS_SHOWN_PER_CODE);
      for (const problem of shown) yield problemText(problem, all ? Infinity : PLACES_SHOWN);
      const hidden = problems.length - shown.length;
      if (hidden > 0) yield line(2, `${key}: ${counted(hidden, 'other problem')} of this kind; see --all`);
    }
  }
}

function headline({ file, version, bpm, njs, offset, errors, warnings }: DifficultyReport): string {
  const timing = njs === undefined ? '' : `, ${bpm} BPM, NJS ${njs}, offset ${offset}`;
  const about = version === undefined ? '' : ` (v${version}${timing})`;
  const verdict =
    errors + warnings === 0 ? 'no problems' : `${counted(errors, 'error')}, ${counted(warnings, 'warning')}`;
  return line(0, `${file}${about}: ${verdict}`);
}

function countsTable(counts: object): string {
  const inWords = (name: string) => name.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
  const rows = Object.entries(counts).map(([name, count]) => ['', formatCount(count), inWords(name)]);
  return table(rows, ['left', 'right']);
}

function problemText({ severity, code, message, suggestion, count, places }: Problem, placesShown: number): string {
  const paths = places.filter(({ path }) => path !== '');
  const shown = paths.slice(0, placesShown);
  return [
    line(2, `${severity} ${code}${count > 1 ? ` (${formatCount(count)} times)` : ''}: ${message}`),
    suggestion === undefined ? '' : line(4, `did you mean ${suggestion}?`),
    ...shown.map(({ path, beat }) => line(4, beat === undefined ? path : `beat ${beat}: ${path}`)),
    paths.length > shown.length ? line(4, `and ${formatCount(paths.length - shown.length)} more`) : '',
  ].join('');
}
