import { drawChart } from '../../../points/authoring/chart.js';
import { traceCurve } from '../../../points/authoring/trace.js';
import { UsageError } from '../../failure.js';
import { writeOutput } from '../../io/output.js';
import type { CurveFlags } from '../../sources/curves/arguments.js';
import { openCurve } from '../../sources/curves/open.js';

interface PlotFlags extends CurveFlags {
  title?: string;
  width: number;
  height: number;
}

export async function runPlot(source: string, flags: PlotFlags): Promise<void> {
  const { width, height, output } = flags;
  if (/\.(png|jpe?g|pdf)$/i.test(output ?? ''))
    throw new UsageError(`a plot is an SVG, so ${output} should end in .svg`);
  const { kind, from, to, title, timeLabel, writtenAt, keyTimes } = await openCurve(source, flags);
  if (to === from) throw new UsageError(`--to must lie after the start at ${from}`);
  const curves = traceCurve({ kind, valueAt: writtenAt, keyTimes: keyTimes(from, to), from, to, steps: width });
  await writeOutput(output, drawChart({ ...curves, title: flags.title ?? title, timeLabel, width, height }));
}
