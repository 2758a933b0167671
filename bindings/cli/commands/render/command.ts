import { type Command, InvalidArgumentError, Option } from 'commander';
import type { PointLight } from '../../../voxel/index.js';
import { integerParser, parseFinite, parsePositive } from '../../flags.js';
import { addModelArguments } from '../../sources/models/arguments.js';

const EXAMPLES = `
Examples:
  kinevox render castle.vox -o castle.png
  kinevox render map.vxl -o map.png --size 1920x1080 --position 256,600,-40 --target 256,256,60 --fog 400
  kinevox render castle.vox -o night.png --night --light 0,-15,12,40,ffd080 --light 14,0,20
  kinevox render match.mcpr -o match.png --time 1:30 --follow Alex
  kinevox render castle.vox -o steps.png --debug steps --backend wasm`;

const MAX_SIDE = 8192;

function parseSize(text: string): { width: number; height: number } {
  const sides = text.split(/x/i);
  if (sides.length > 2) throw new InvalidArgumentError('Expected WIDTHxHEIGHT, such as 1280x720.');
  const [width, height = width] = sides.map(integerParser(1, MAX_SIDE));
  return { width, height };
}

function parseVector(text: string): number[] {
  const parts = text.split(',');
  if (parts.length !== 3) throw new InvalidArgumentError('Expected three numbers, such as 10,-20,5.');
  return parts.map(parseFinite);
}

/** Seconds, from such as 90, 1:30.5 or 1:02:03. */
function parseTime(text: string): number {
  if (!/^(\d+(:[0-5]?\d){0,2})(\.\d+)?$/.test(text))
    throw new InvalidArgumentError('Expected seconds, such as 90.5, or a clock, such as 1:30.');
  return text.split(':').reduce((sum, part) => 60 * sum + Number(part), 0);
}

const LIGHT_FORM = 'x,y,z[,range[,RRGGBB[,intensity]]]';

function addLight(text: string, lights: PointLight[] = []): PointLight[] {
  const parts = text.split(',');
  const [range, color, intensity] = parts.slice(3);
  if (parts.length < 3 || parts.length > 6 || !/^#?[\da-f]{6}$/i.test(color ?? 'ffffff')) {
    throw new InvalidArgumentError(`Expected ${LIGHT_FORM}, such as 10,-20,5 or 10,-20,5,40,ffd080,2.`);
  }
  const light: PointLight = { position: parts.slice(0, 3).map(parseFinite) };
  if (range !== undefined) light.range = parsePositive(range);
  if (color !== undefined) light.color = Number.parseInt(color.slice(-6), 16);
  if (intensity !== undefined) light.intensity = parsePositive(intensity);
  return [...lights, light];
}

export function addRenderCommand(program: Command): void {
  const orbit = (flag: string, help: string) => new Option(flag, help).argParser(parseFinite).conflicts('position');
  const description = 'draw a .vox model, a .vxl map, a saved scene or a Minecraft replay as a PNG';
  addModelArguments(program.command('render').description(description))
    .requiredOption('-o, --output <file>', 'the PNG to write, or - for standard output')
    .addOption(
      new Option('--size <WxH>', 'in pixels').argParser(parseSize).default({ width: 1024, height: 768 }, '1024x768'),
    )
    .option(
      '--time <seconds>',
      'the moment of an .mcpr or .tmcpr replay, such as 90 or 1:30 (default: its middle)',
      parseTime,
    )
    .option('--follow <player>', 'the name or entity id to look at in a replay (default: who recorded it)')
    .option('--protocol <version>', 'of a replay that does not name its own, such as 774 or 1.21.11')
    .addOption(orbit('--azimuth <degrees>', 'turn the camera around the model; 0 is the front (default: 35)'))
    .addOption(orbit('--elevation <degrees>', 'raise the camera above the horizon (default: 28, or 38 in a replay)'))
    .option('--position <x,y,z>', "place the camera, in the file's coordinates", parseVector)
    .option('--target <x,y,z>', 'the point to look at (default: the middle of the model)', parseVector)
    .option('--fov <degrees>', 'the vertical field of view (default: 40)', parsePositive)
    .option('--sun <x,y,z>', 'the direction towards the sun', parseVector)
    .option('--light <light>', `add a point light, as ${LIGHT_FORM}; may be repeated`, addLight)
    .option('--night', 'put out the sun and darken the sky, for lights and glowing voxels')
    .option('--fog <voxels>', 'the distance at which fog hides half', parsePositive)
    .option('--lod <voxels>', 'draw mip m from this distance times 2^m; 0 keeps full detail', parseFinite)
    .option('--supersample <n>', 'average n x n rays a pixel', integerParser(1, 4), 2)
    .option('--no-shadows', 'leave out shadows')
    .option('--no-ambient-occlusion', 'do not darken corners')
    .addOption(new Option('--debug <view>', 'show how the rays ran').choices(['steps', 'mips', 'chunks']))
    .addOption(new Option('--backend <name>', 'what draws').choices(['auto', 'webgpu', 'wasm']).default('auto'))
    .addHelpText('after', EXAMPLES)
    .action(async (file, flags) => (await import('./run.js')).runRender(file, flags));
}
