import { type Command, InvalidArgumentError, Option } from 'commander';
import { parseFinite } from '../../flags.js';
import { difficultyOption, MAP_HELP } from '../../sources/maps/arguments.js';

function parseTolerance(text: string): number {
  const value = parseFinite(text);
  if (value < 0) throw new InvalidArgumentError('Expected a number of 0 or more.');
  return value;
}

export function addOptimizeCommand(program: Command): void {
  program
    .command('optimize')
    .description('remove the animation keys that a map can do without; on request, its spacing and spare digits too')
    .argument('<map>', MAP_HELP)
    .option('-o, --output <path>', 'where the result goes: a .dat file, a folder or a zip')
    .option('--force', 'replace files that are already in the folder that -o names')
    .addOption(new Option('--in-place', 'overwrite the input').conflicts('output'))
    .addOption(new Option('--dry-run', 'only report what would be saved').conflicts(['output', 'inPlace']))
    .option('--tolerance <distance>', 'how far a value may move at any time (default: 0.001)', parseTolerance)
    .option('--angle-tolerance <degrees>', 'the same for rotations (default: as --tolerance)', parseTolerance)
    .option('--minify', 'also remove space, comments and trailing commas')
    .option('--round', 'also drop digits, within the same tolerance')
    .addOption(difficultyOption())
    .option('--json', 'print the report as JSON')
    .addHelpText('after', '\nExample:\n  kinevox optimize ExpertStandard.dat -o small.dat --minify --round')
    .action(async (map, flags) => (await import('./run.js')).runOptimize(map, flags));
}
