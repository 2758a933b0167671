// The cases in which a rival is faster or a target is not reached, and why.
import { type CaseResult, speedup } from '../harness/run.js';
import { breakEvenSize, formatRatio } from './figures.js';
import { REASONS, type Reasons, SMALL_BATCH_REASONS } from './reasons.js';

/** Ratios swing by about a fifth between runs, so one run cannot tell a smaller miss from noise. */
const NEAR_SHARE = 0.8;
const NEAR = 'Within the swing between runs.';

interface Shortfall {
  text: string;
  /** The share of the target that was reached. */
  share: number;
  reasons: Reasons;
}

function shortfallsOf(result: CaseResult): Shortfall[] {
  const { targets, ordinaryShare = 0, breakEven = Infinity } = result;
  const misses: Shortfall[] = [];
  for (const rival of result.timings) {
    const ratio = speedup(result, rival);
    const least = targets?.[rival.role] ?? (rival.role === 'js' || rival.role === 'peer' ? 1 : 0);
    if (rival.role === 'ordinary' && 1 / ratio < ordinaryShare) {
      const text = `ordinary arrays at ${Math.floor(100 / ratio)}%, short of ${100 * ordinaryShare}%`;
      misses.push({ text, share: 1 / ratio / ordinaryShare, reasons: REASONS });
    } else if (ratio < least) {
      const text = `${formatRatio(ratio)} ${rival.label}, short of ${formatRatio(least)}`;
      misses.push({ text, share: ratio / least, reasons: REASONS });
    }
  }
  const size = result.sweep && (breakEvenSize(result.sweep) ?? Infinity);
  if (size && size > breakEven) {
    const text = `ahead of tuned JS from ${size}, not from ${breakEven}`;
    misses.push({ text, share: breakEven / size, reasons: SMALL_BATCH_REASONS });
  }
  return misses;
}

function reasonFor(name: string, misses: Shortfall[]): string {
  const near = misses.every(({ share }) => share >= NEAR_SHARE) ? NEAR : undefined;
  const profiles = misses.map(({ reasons }) => reasons.find(([pattern]) => pattern.test(name))?.[1]);
  return [near, ...new Set(profiles)].filter(Boolean).join(' ') || 'Not explained';
}

/** Case, shortfall and reason, under a header. */
export function shortfallRows(results: CaseResult[]): string[][] {
  const rows = results.flatMap((result) => {
    const misses = shortfallsOf(result);
    if (misses.length === 0) return [];
    return [[result.name, misses.map(({ text }) => text).join('; '), reasonFor(result.name, misses)]];
  });
  const once = rows.map((row, at) => (row[2] === rows[at - 1]?.[2] ? row.with(2, 'The same') : row));
  return [['Case', 'Shortfall', 'Reason'], ...once];
}
