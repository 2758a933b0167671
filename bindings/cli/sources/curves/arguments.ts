// How `sample` and `plot` are told which curve to look at.
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Kind } from '../../../points/index.js';
import { parseFinite, parsePositive } from '../../flags.js';
import { difficultyOption, MAP_HELP } from '../maps/arguments.js';

export const MAX_ROWS = 1_000_000;

export interface CurveFlags {
  definition?: string;
  kind?: Kind;
  track?: string;
  vivify?: string;
  property?: string;
  pathAt?: number;
  difficulty?: string;
  bpm?: number;
  base?: [name: string, values: number[]][];
  from?: number;
  to?: number;
  output?: string;
}

function addBase(text: string, earlier: CurveFlags['base'] = []): CurveFlags['base'] {
  const [name, values, ...rest] = text.split('=');
  if (values === undefined || rest.length > 0) throw new InvalidArgumentError('Expected NAME=NUMBER,NUMBER,...');
  return [...earlier, [name, values.split(',').map(parseFinite)]];
}

export function addCurveArguments(command: Command): Command {
  const events = ['track', 'vivify'];
  return command
    .argument('<source>', `points as JSON, a file of them, or ${MAP_HELP}`)
    .addOption(new Option('--definition <name>', "a map's definition, by its name or JSON path").conflicts(events))
    .addOption(
      new Option('--kind <kind>', 'how to read points (default: as the map uses them, or by their count of values)')
        .choices(['linear', 'vec3', 'vec4', 'rotation'] satisfies Kind[])
        .conflicts([...events, 'property']),
    )
    .option('--track <name>', 'a track of the map, over beats')
    .addOption(
      new Option('--vivify <target>', 'a Vivify material, animator or "global", over beats').conflicts('track'),
    )
    .option('-p, --property <name>', 'the property of the track or target; for points, it decides their kind')
    .option('--path-at <beat>', "the track's path at this beat, over an object's life", parseFinite)
    .addOption(difficultyOption())
    .option('--bpm <bpm>', "the song's BPM, for maps with tempo changes (default: from Info.dat)", parsePositive)
    .option('--base <name=values>', 'the value of a base, as in baseHeadPosition=0,1.7,0; repeatable', addBase)
    .option('--from <time>', 'where to start (default: with the animation)', parseFinite)
    .option('--to <time>', 'where to end (default: with the animation)', parseFinite)
    .option('-o, --output <file>', 'write to a file, not to standard output');
}
