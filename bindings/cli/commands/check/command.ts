import type { Command } from 'commander';
import { difficultyOption, MAP_HELP } from '../../sources/maps/arguments.js';

export function addCheckCommand(program: Command): void {
  program
    .command('check')
    .description('list what the game would drop or ignore in a map; exit status 1 on errors')
    .argument('<map>', MAP_HELP)
    .addOption(difficultyOption())
    .option('--all', 'list every place, not only the first few of each problem')
    .option('--stats', 'also count definitions, keys and events')
    .option('--strict', 'exit with status 1 on warnings too')
    .option('--json', 'print the report as JSON, with every place and the counts')
    .addHelpText('after', '\nExample:\n  kinevox check my-map.zip --difficulty ExpertPlus')
    .action(async (map, flags) => (await import('./run.js')).runCheck(map, flags));
}
