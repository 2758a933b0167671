import type { Command } from 'commander';
import { PLOT_SIZE } from '../../../points/authoring/plot-size.js';
import { integerParser } from '../../flags.js';
import { addCurveArguments } from '../../sources/curves/arguments.js';

const EXAMPLES = `
Examples:
  kinevox plot '[[0,0],[1,1,"easeOutBack"]]' -o back.svg
  kinevox plot ExpertStandard.dat --track ring --property scale -o ring.svg`;

export function addPlotCommand(program: Command): void {
  const parsePixels = integerParser(PLOT_SIZE.min, PLOT_SIZE.max);
  addCurveArguments(program.command('plot').description('draw a point definition or a track as an SVG'))
    .option('--title <text>', 'the heading (default: the name of the curve)')
    .option('--width <pixels>', 'the width of the picture', parsePixels, PLOT_SIZE.width)
    .option('--height <pixels>', 'the height of the picture', parsePixels, PLOT_SIZE.height)
    .addHelpText('after', EXAMPLES)
    .action(async (source, flags) => (await import('./run.js')).runPlot(source, flags));
}
