import type { Command } from 'commander';
import { addModelArguments } from '../../sources/models/arguments.js';

export function addInspectCommand(program: Command): void {
  addModelArguments(program.command('inspect').description("print a model's bounds, chunks, pool and GPU bytes"))
    .option('--json', 'print JSON')
    .addHelpText('after', '\nExample:\n  kinevox inspect castle.vox')
    .action(async (file, flags) => (await import('./run.js')).runInspect(file, flags));
}
