import { type Command, Option } from 'commander';
import { integerParser, parsePositive } from '../../flags.js';
import { addCurveArguments, MAX_ROWS } from '../../sources/curves/arguments.js';

const EXAMPLES = `
Examples:
  kinevox sample '[[0,0],[1,1,"easeOutBack"]]' --step 0.1
  kinevox sample ExpertStandard.dat --track ring --property scale -o ring.csv`;

export function addSampleCommand(program: Command): void {
  addCurveArguments(program.command('sample').description('print the values of a point definition or a track'))
    .option('--count <rows>', 'how many evenly spaced samples (default: 21)', integerParser(1, MAX_ROWS))
    .addOption(new Option('--step <time>', 'the time between samples').argParser(parsePositive).conflicts('count'))
    .option('--quaternions', 'print rotations as quaternions, not as Euler degrees')
    .addOption(
      new Option('--format <format>', 'default: by the ending of the output, or a table').choices([
        'table',
        'csv',
        'json',
      ]),
    )
    .addOption(new Option('--json', 'the same as --format json').conflicts('format'))
    .addHelpText('after', EXAMPLES)
    .action(async (source, flags) => (await import('./run.js')).runSample(source, flags));
}
