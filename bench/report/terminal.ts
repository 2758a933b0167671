import { table } from '../../bindings/cli/io/text.js';
import type { CaseResult } from '../harness/run.js';
import { batchText, formatRatio, remarks, sweepRows, sweepSummary, targetsOf, timingRows } from './figures.js';

export function caseText(result: CaseResult): string {
  const parts = [table(timingRows(result), ['left', 'right', 'right', 'right']), `${remarks(result)}\n`];
  for (const { ours, rival, ratio, target } of targetsOf(result)) {
    parts.push(
      `Target: ${ours.label} at ${formatRatio(target)} ${rival.label}, ${ratio >= target ? 'met' : 'missed'}\n`,
    );
  }
  if (result.sweep) {
    const rows = sweepRows(result.sweep);
    parts.push('\n', table(rows, Array(rows[0].length).fill('right')), `${sweepSummary(result.sweep)}\n`);
  }
  return `${result.name} (${batchText(result)})\n${parts.join('').replace(/^(?=.)/gm, '  ')}`;
}
