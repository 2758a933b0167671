import type { Command } from 'commander';
import { integerParser } from '../../flags.js';

export const MAX_MODEL_BYTES = 2 ** 31 - 1;

export interface ModelFlags {
  frame: number;
}

export function addModelArguments(command: Command): Command {
  return command
    .argument('<file>', 'a MagicaVoxel .vox file, or an Ace of Spades or Voxlap .vxl map; - is standard input')
    .option('--frame <n>', 'the frame of an animation', integerParser(0, 2 ** 31 - 1), 0);
}
