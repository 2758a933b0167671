import { Command } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { addCheckCommand } from './commands/check/command.js';
import { addInspectCommand } from './commands/inspect/command.js';
import { addLpVec3Command } from './commands/lpvec3/command.js';
import { addOptimizeCommand } from './commands/optimize/command.js';
import { addPacketsCommand } from './commands/packets/command.js';
import { addPlotCommand } from './commands/plot/command.js';
import { addRenderCommand } from './commands/render/command.js';
import { addSampleCommand } from './commands/sample/command.js';
import { addViewCommand } from './commands/view/command.js';
import { EXIT_USAGE } from './failure.js';
import { print } from './io/output.js';
import { printable } from './io/text.js';

/** Command files only declare their arguments, and import their work when run, so that each starts quickly. */
export function createProgram(): Command {
  const program = new Command('kinevox')
    .description('Minecraft packets and replays, Beat Saber (Heck) animation and voxel scenes')
    .version(manifest.version)
    .configureOutput({
      writeOut: print,
      outputError: (text, write) => write(text.replace(/^error: /, 'kinevox: ').replace(/.+/g, printable)),
    })
    .exitOverride((error) => process.exit(error.exitCode === 0 ? 0 : EXIT_USAGE));

  // Minecraft
  addLpVec3Command(program);
  addPacketsCommand(program);

  // Beat Saber
  addCheckCommand(program);
  addSampleCommand(program);
  addPlotCommand(program);
  addOptimizeCommand(program);

  // Voxels
  addRenderCommand(program);
  addInspectCommand(program);

  // Browser
  addViewCommand(program);

  return program;
}
