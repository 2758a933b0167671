import { type Command, Option } from 'commander';
import { integerParser } from '../../flags.js';

const MAX_INT32 = 2 ** 31 - 1;

function parseEntityIds(text: string, earlier: number[] = []): number[] {
  return [...earlier, ...text.split(',').map(integerParser(-MAX_INT32 - 1, MAX_INT32))];
}

export function addPacketsCommand(program: Command): void {
  program
    .command('packets')
    .description('summarise or export the velocities, the trajectories or the hits in a replay or a raw stream')
    .argument('<file>', 'an .mcpr, a .tmcpr or its folder, or a decrypted TCP stream; - is standard input')
    .option(
      '-p, --protocol <version>',
      "a protocol number, a release, or auto for a serverbound stream (default: the replay's own)",
    )
    .addOption(
      new Option('--state <state>', 'the state at the first byte (default: login for a replay, else play)').choices([
        'handshake',
        'login',
        'configuration',
        'play',
      ]),
    )
    .addOption(
      new Option('--direction <direction>', 'of a raw stream (default: clientbound)').choices([
        'clientbound',
        'serverbound',
      ]),
    )
    .option(
      '--compression-threshold <bytes>',
      'of a raw stream that does not announce it (default: no compression)',
      integerParser(-1, MAX_INT32),
    )
    .option(
      '--track',
      'follow every entity and name the players: the rows are then its states, and svg draws the paths from above',
    )
    .option(
      '--hits',
      'as --track, but the rows are the hits: who was hurt by whom, and which explosions pushed the player',
    )
    .option('--entity <ids>', 'only these entity ids, separated by commas; may be repeated', parseEntityIds)
    .addOption(
      new Option('--format <format>', "(default: by the output's extension, else summary)").choices([
        'summary',
        'csv',
        'jsonl',
        'svg',
      ]),
    )
    .addOption(new Option('--json', 'print the summary as JSON').conflicts('format'))
    .option('-o, --output <file>', 'write to a file')
    .addHelpText(
      'after',
      '\nExamples:\n  kinevox packets match.mcpr --entity 42 -o velocities.csv\n  kinevox packets match.mcpr --track -o paths.svg\n  kinevox packets match.mcpr --hits -o hits.csv',
    )
    .action(async (file, flags) => (await import('./run.js')).runPackets(file, flags));
}
