import { type CaseResult, speedup } from '../harness/run.js';
import { batchText, formatRatio, formatTime, remarks, sweepRows, sweepSummary, timingRows } from './figures.js';

export function markdownTable([header, ...rows]: string[][]): string {
  return [header, header.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`).join('\n');
}

export function caseSection(result: CaseResult): string {
  const sweep = result.sweep ? [markdownTable(sweepRows(result.sweep)), sweepSummary(result.sweep)] : [];
  return [
    `### ${result.name}`,
    `${result.description} Times are ${batchText(result)}. ${remarks(result)}`.trim(),
    markdownTable(timingRows(result)),
    ...sweep,
  ].join('\n\n');
}

/** One row a case: the time of kinevox, and its ratios to tuned JS and to the peers. */
export function summaryTable(results: CaseResult[], titleOf = (name: string) => name): string {
  const rows = results.map((result) => {
    const having = (role: string) => result.timings.filter((timing) => timing.role === role);
    return [
      titleOf(result.name),
      `${formatTime(having('kinevox')[0].nanoseconds)} per ${result.unit}`,
      having('js')
        .map((rival) => formatRatio(speedup(result, rival)))
        .join(', '),
      having('peer')
        .map((rival) => `${formatRatio(speedup(result, rival))} ${rival.label}`)
        .join(', '),
    ];
  });
  return markdownTable([['Work', 'kinevox', 'Against tuned JS', 'Against a peer'], ...rows]);
}

/** The cases in which a rival is faster, or a target is not reached. */
export function shortfalls(results: CaseResult[]): string {
  const lines = results.flatMap((result) =>
    result.timings.flatMap((rival) => {
      const least = result.targets?.[rival.role] ?? (rival.role === 'js' || rival.role === 'peer' ? 1 : 0);
      const isShort = speedup(result, rival) < least;
      return isShort ? [`- ${result.name}, against ${rival.label}: short of ${formatRatio(least)}.`] : [];
    }),
  );
  return lines.join('\n') || 'None.';
}
