import { type Command, Option } from 'commander';
import type { Storage } from '../../../voxel/index.js';
import { integerParser, parsePositive } from '../../flags.js';

export const MAX_MODEL_BYTES = 2 ** 31 - 1;

export interface ModelFlags {
  frame: number;
  storage?: Storage;
  maxBytes?: number;
}

export function addModelArguments(command: Command): Command {
  return command
    .argument(
      '<file>',
      'a MagicaVoxel .vox file, an Ace of Spades or Voxlap .vxl map, or a saved scene; - is standard input',
    )
    .option('--frame <n>', 'the frame of an animation', integerParser(0, 2 ** 31 - 1), 0)
    .option('--max-bytes <n>', 'the most memory that the file may unpack to (default: 512 MiB)', parsePositive)
    .addOption(new Option('--storage <kind>', "of a model's grids (default: sparse)").choices(['sparse', 'dense']));
}
