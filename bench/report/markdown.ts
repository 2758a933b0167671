import type { CaseResult } from '../harness/run.js';
import { batchText, remarks, sweepRows, sweepSummary, timingRows } from './figures.js';

export function markdownTable([header, ...rows]: string[][]): string {
  return [header, header.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`).join('\n');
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
