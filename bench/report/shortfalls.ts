// The cases in which a rival is faster or a target is not reached, and why.
import { type CaseResult, speedup } from '../harness/run.js';
import { breakEvenSize, formatRatio } from './figures.js';
import { REASONS } from './reasons.js';

function shortfallsOf(result: CaseResult): string[] {
  const misses = result.timings.flatMap((rival) => {
    const least = result.targets?.[rival.role] ?? (rival.role === 'js' || rival.role === 'peer' ? 1 : 0);
    const ratio = speedup(result, rival);
    const { ordinaryShare = 0 } = result;
    if (rival.role === 'ordinary' && 1 / ratio < ordinaryShare)
      return [`ordinary arrays at ${Math.floor(100 / ratio)}%, short of ${100 * ordinaryShare}%`];
    return ratio < least ? [`${formatRatio(ratio)} ${rival.label}, short of ${formatRatio(least)}`] : [];
  });
  const size = result.sweep && (breakEvenSize(result.sweep) ?? Infinity);
  if (size && size > (result.breakEven ?? Infinity))
    misses.push(`ahead of tuned JS from ${size}, not from ${result.breakEven}`);
  return misses;
}

/** Case, shortfall and reason, under a header. */
export function shortfallRows(results: CaseResult[]): string[][] {
  const rows = results.flatMap((result) => {
    const reason = REASONS.find(([prefix]) => result.name.startsWith(prefix))?.[1] ?? 'Not explained';
    const misses = shortfallsOf(result);
    return misses.length === 0 ? [] : [[result.name, misses.join('; '), reason]];
  });
  const once = rows.map((row, at) => (row[2] === rows[at - 1]?.[2] ? row.with(2, 'The same') : row));
  return [['Case', 'Shortfall', 'Reason'], ...once];
}
