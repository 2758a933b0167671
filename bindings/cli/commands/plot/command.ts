import type { Command } from 'commander';
import { integerParser } from '../../flags.js';
import { addCurveArguments } from '../../sources/curves/arguments.js';

const EXAMPLES = `
Examples:
  kinevox plot '[[0,0],[1,1,"easeOutBack"]]' -o back.svg
  kinevox plot ExpertStandard.dat --track ring --property scale -o ring.svg`;

const [MIN_SIDE, MAX_SIDE] = [200, 8192];

export function addPlotCommand(program: Command): void {
  const parsePixels = integerParser(MIN_SIDE, MAX_SIDE);
  addCurveArguments(program.command('plot').description('draw a point definition or a track as an SVG'))
    .option('--title <text>', 'the heading (default: the name of the curve)')
    .option('--width <pixels>', 'the width of the picture (default: 720)', parsePixels)
    .option('--height <pixels>', 'the height of the picture (default: 400)', parsePixels)
    .addHelpText('after', EXAMPLES)
    .action(async (source, flags) => (await import('./run.js')).runPlot(source, flags));
}
