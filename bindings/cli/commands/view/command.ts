import { type Command, Option } from 'commander';
import { integerParser } from '../../flags.js';

export function addViewCommand(program: Command): void {
  program
    .command('view')
    .description('serve the browser viewer on 127.0.0.1, or write it to a folder')
    .argument(
      '[file]',
      'a .vox, .vxl, saved scene, .mcpr or .tmcpr replay, difficulty, map folder or map zip to show first; - is standard input',
    )
    .option('--port <number>', 'the port to listen on (default: a free one)', integerParser(0, 65535))
    .addOption(new Option('-o, --output <folder>', 'write a static site instead of serving').conflicts('port'))
    .option('--force', 'replace files that are already in the folder that -o names')
    .addHelpText('after', '\nExamples:\n  kinevox view castle.vox\n  kinevox view my-map\n  kinevox view -o site')
    .action(async (file, flags) => (await import('./run.js')).runView(file, flags));
}
