import type { CaseResult } from '../harness/run.js';
import { batchText, remarks, summaryRows, sweepRows, sweepSummary, timingRows } from './figures.js';

export function markdownTable([header, ...rows]: string[][]): string {
  return [header, header.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`).join('\n');
}

/** The summary, and under it what a reader of its ratios must know, which each row points to by a number. */
export function summarySection(results: CaseResult[], titles: Record<string, string> = {}): string {
  const caveats = [...new Set(results.flatMap(({ caveat }) => caveat ?? []))];
  const marked = results.map(({ name, caveat }) => {
    const mark = caveat === undefined ? '' : ` (${caveats.indexOf(caveat) + 1})`;
    return [name, (titles[name] ?? name) + mark];
  });
  const notes = caveats.map((caveat, index) => `${index + 1}. ${caveat}`).join('\n');
  return `${markdownTable(summaryRows(results, Object.fromEntries(marked)))}\n\n${notes}`.trim();
}

export function caseSection(result: CaseResult): string {
  const sweep = result.sweep ? [markdownTable(sweepRows(result.sweep)), sweepSummary(result.sweep)] : [];
  return [
    `## ${result.name}`,
    `${result.description} Times are ${batchText(result)}. ${remarks(result)}`.trim(),
    markdownTable(timingRows(result)),
    ...sweep,
  ].join('\n\n');
}
