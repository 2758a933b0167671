import { UsageError } from '../../failure.js';
import { writeOutput } from '../../io/output.js';
import type { CurveFlags } from '../../sources/curves/arguments.js';
import { openCurve } from '../../sources/curves/open.js';

interface PlotFlags extends CurveFlags {
  title?: string;
  width?: number;
  height?: number;
}

export async function runPlot(source: string, flags: PlotFlags): Promise<void> {
  const { title, width, height, output = '-' } = flags;
  if (/\.(png|jpe?g|pdf)$/i.test(output)) throw new UsageError(`a plot is an SVG, so ${output} should end in .svg`);
  const { from, to, plot } = await openCurve(source, flags);
  if (to === from) throw new UsageError(`--to must lie after the start at ${from}`);
  await writeOutput(output, plot({ title, from, to, width, height }));
}
