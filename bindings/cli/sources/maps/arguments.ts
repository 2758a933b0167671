// What the commands that read maps declare alike.
import { Option } from 'commander';

export const MAP_HELP = 'a difficulty file, a map folder or a map zip; - is standard input';

export function difficultyOption(): Option {
  return new Option('-d, --difficulty <name>', 'one difficulty of a map, such as ExpertPlus or HardLawless.dat');
}
