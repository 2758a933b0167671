// Turns results into the rows that the terminal and the manual both show.
import { formatCount } from '../../bindings/cli/io/text.js';
import type { Role } from '../harness/case.js';
import type { Timing } from '../harness/measure.js';
import { type CaseResult, type Measurement, speedup } from '../harness/run.js';

export function formatTime(nanoseconds: number): string {
  if (nanoseconds >= 999_500) return `${Number((nanoseconds / 1e6).toPrecision(3))} ms`;
  return nanoseconds >= 999.5 ? `${(nanoseconds / 1e3).toPrecision(3)} µs` : `${nanoseconds.toPrecision(3)} ns`;
}

/** Rounds down, so that a ratio just short of a target never reads as reaching it. */
export function formatRatio(ratio: number): string {
  const decimals = ratio >= 100 ? 0 : ratio >= 10 ? 1 : 2;
  return `${(Math.floor(ratio * 10 ** decimals) / 10 ** decimals).toFixed(decimals)}x`;
}

export function batchText({ items, unit }: CaseResult): string {
  return `per ${unit}, ${formatCount(items)} a batch`;
}

export const isRival = (timing: Timing): timing is Timing & { role: 'js' | 'peer' } =>
  timing.role === 'js' || timing.role === 'peer';

const having = ({ timings }: Measurement, role: Role) => timings.filter((timing) => timing.role === role);

/** Each target of a case, with the ratio that was reached. */
export function targetsOf(result: CaseResult) {
  const targets: Partial<Record<Role, CaseResult['targets']>> = { kinevox: result.targets, optIn: result.optInTargets };
  return result.timings.flatMap((ours) =>
    result.timings.flatMap((rival) => {
      const target = targets[ours.role]?.[rival.role];
      return target === undefined ? [] : [{ ours, rival, target, ratio: rival.nanoseconds / ours.nanoseconds }];
    }),
  );
}

export function timingRows(result: CaseResult): string[][] {
  const rows = result.timings.map((timing) => [
    timing.label,
    formatTime(timing.nanoseconds),
    `±${(timing.spread * 100).toFixed(1)}%`,
    timing.role === 'kinevox' ? '' : formatRatio(speedup(result, timing)),
  ]);
  return [['Contender', 'Time', 'Spread', 'kinevox is'], ...rows];
}

export function sweepRows(sweep: Measurement[]): string[][] {
  const labels = [...new Set(sweep.flatMap(({ timings }) => timings.map(({ label }) => label)))];
  const rows = sweep.map(({ items, timings }) => {
    const times = new Map(timings.map(({ label, nanoseconds }) => [label, formatTime(nanoseconds)]));
    return [formatCount(items), ...labels.map((label) => times.get(label) ?? '')];
  });
  return [['Batch', ...labels], ...rows];
}

function isBehind(step: Measurement): boolean {
  return step.timings.some((rival) => rival.role === 'js' && speedup(step, rival) < 1);
}

/** The least size from which kinevox is ahead of tuned JS at every larger one too. */
export function breakEvenSize(sweep: Measurement[]): number | undefined {
  return sweep.at(sweep.findLastIndex(isBehind) + 1)?.items;
}

export function sweepSummary(sweep: Measurement[]): string {
  const size = breakEvenSize(sweep);
  const [smaller, larger] = sweep.slice(-2).map(({ items, timings }) => ({
    items,
    total: items * (timings.find(({ role }) => role === 'kinevox')?.nanoseconds ?? Number.NaN),
  }));
  return (
    `${size === undefined ? 'Not ahead of tuned JS at the largest size' : `Ahead of tuned JS from batches of ${formatCount(size)}`}. ` +
    `${formatCount(larger.items)} take ${(larger.total / smaller.total).toFixed(1)} times as long as ${formatCount(smaller.items)}.`
  );
}

export function remarks({ caveat, note, allocatedBytesPerItem, unit }: CaseResult): string {
  const allocation =
    allocatedBytesPerItem === undefined
      ? ''
      : `kinevox allocates ${allocatedBytesPerItem.toFixed(2)} heap bytes per ${unit}.`;
  return [caveat, note?.replace(/\.?$/, '.'), allocation].filter(Boolean).join(' ');
}

/** One row a case: the time of kinevox by default and with what a user may opt into, and the default's ratios. */
export function summaryRows(results: CaseResult[], titles: Record<string, string> = {}): string[][] {
  const rows = results.map((result) => {
    const ratio = (rival: Timing) => formatRatio(speedup(result, rival));
    const [{ nanoseconds }] = having(result, 'kinevox');
    return [
      titles[result.name] ?? result.name,
      `${formatTime(nanoseconds)} per ${result.unit}`,
      having(result, 'optIn')
        .map((timing) => formatTime(timing.nanoseconds))
        .join(', '),
      having(result, 'js').map(ratio).join(', '),
      having(result, 'peer')
        .map((rival) => `${ratio(rival)} ${rival.label}`)
        .join(', '),
    ];
  });
  const all = [['Job', 'kinevox', 'With an arena or `reuse`', 'Against tuned JS', 'Against a peer'], ...rows];
  return all.map((row) => row.filter((_, column) => rows.some((other) => other[column] !== '')));
}
