import { extname } from 'node:path';
import type { MapCurve } from '../../../beatmap/index.js';
import { UsageError } from '../../failure.js';
import { writeOutput } from '../../io/output.js';
import { csvLine, formatCount, printable, table } from '../../io/text.js';
import { type CurveFlags, MAX_ROWS } from '../../sources/curves/arguments.js';
import { openCurve } from '../../sources/curves/open.js';

type Format = 'table' | 'csv' | 'json';

interface SampleFlags extends CurveFlags {
  count?: number;
  step?: number;
  quaternions?: boolean;
  format?: Format;
  json?: boolean;
}

const DEFAULT_ROWS = 21;
const TABLE_DECIMALS = 6;
const FORMATS_BY_ENDING: Record<string, Format | undefined> = { '.csv': 'csv', '.json': 'json' };

export async function runSample(source: string, flags: SampleFlags): Promise<void> {
  const curve = await openCurve(source, flags);
  if (flags.quaternions && curve.kind !== 'rotation') {
    throw new UsageError(
      `--quaternions needs a rotation, but this is read as ${curve.kind}; for points, give --kind rotation`,
    );
  }
  const names = flags.quaternions ? [...'xyzw'] : curve.components;
  const header = [curve.timeLabel, ...names];
  const rows = sampleTimes(curve, flags).map((time) => {
    const values = flags.quaternions ? curve.valueAt(time) : curve.writtenAt(time);
    return [time, ...names.map((_, index) => values?.[index])];
  });
  const implied = flags.json ? 'json' : FORMATS_BY_ENDING[extname(flags.output ?? '').toLowerCase()];
  await writeOutput(flags.output, formatRows(header, rows, flags.format ?? implied ?? 'table'));
}

function sampleTimes({ from, to }: MapCurve, { count = DEFAULT_ROWS, step }: SampleFlags): number[] {
  if (from === to) return [from];
  // Three steps of 0.1 must reach 0.3, and land on it: a jump there shows which side they fall on.
  const length = step === undefined ? count : Math.floor((to - from) / step + 1e-9) + 1;
  if (length > MAX_ROWS) throw new UsageError(`--step gives more than ${formatCount(MAX_ROWS)} rows`);
  const stride = step ?? (to - from) / Math.max(1, count - 1);
  const decimals = Math.min(Math.max(14 - Math.ceil(Math.log10(Math.max(-from, to))), 0), 100);
  return Array.from({ length }, (_, row) => {
    if (step === undefined && row > 0 && row === length - 1) return to;
    return row === 0 ? from : Number((from + row * stride).toFixed(decimals)) + 0;
  });
}

function formatRows(header: string[], rows: (number | undefined)[][], format: Format): string {
  if (format === 'csv') return [header, ...rows].map(csvLine).join('');
  if (format === 'json') {
    const objectOf = (row: (number | undefined)[]) =>
      Object.fromEntries(header.map((name, i) => [name, row[i] ?? null]));
    return `[\n${rows.map((row) => `  ${printable(JSON.stringify(objectOf(row)))}`).join(',\n')}\n]\n`;
  }
  const cell = (value: number | undefined) => (value === undefined ? '-' : `${Number(value.toFixed(TABLE_DECIMALS))}`);
  return table(
    [header, ...rows.map((row) => row.map(cell))],
    header.map(() => 'right'),
  );
}
