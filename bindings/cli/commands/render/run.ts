import { type Camera, type DebugView, frameBox, type PictureSize, type PointLight } from '../../../voxel/index.js';
import { aboutFile } from '../../failure.js';
import { inputName } from '../../io/input.js';
import { writeOutput } from '../../io/output.js';
import { printable } from '../../io/text.js';
import type { ModelFlags } from '../../sources/models/arguments.js';
import { type OpenedScene, openScene } from '../../sources/models/open.js';
import { type Backend, draw } from './draw.js';

export interface RenderFlags extends ModelFlags {
  output: string;
  size: PictureSize;
  azimuth?: number;
  elevation?: number;
  position?: number[];
  target?: number[];
  fov?: number;
  sun?: number[];
  light?: PointLight[];
  night?: boolean;
  fog?: number;
  lod?: number;
  supersample: number;
  shadows: boolean;
  ambientOcclusion: boolean;
  debug?: DebugView;
  backend: Backend;
}

const NIGHT_SKY = { zenith: 0x0c1428, horizon: 0x283450, ground: 0x141a28, intensity: 2 };

function cameraFor({ scene, model }: OpenedScene, flags: RenderFlags): Camera {
  const { size, azimuth, elevation, fov, position, target } = flags;
  const cells = model?.bounds;
  const box = cells ? { min: cells.min, max: cells.max.map((last) => last + 1) } : scene.findBounds();
  if (box === undefined) throw new Error('There is nothing to draw: the model has no visible voxel');
  const { up } = scene;
  const framed = frameBox(box, { up, fov, azimuth, elevation, aspect: size.width / size.height });
  return { ...framed, position: position ?? framed.position, target: target ?? framed.target };
}

export async function runRender(file: string, flags: RenderFlags): Promise<void> {
  const { output, size, supersample, shadows, ambientOcclusion, debug } = flags;
  const opened = await openScene(file, flags);
  const options = {
    ...size,
    camera: await aboutFile(inputName(file), () => cameraFor(opened, flags)),
    sun: { direction: flags.sun, intensity: flags.night ? 0 : 1 },
    sky: flags.night ? NIGHT_SKY : undefined,
    lights: flags.light,
    fog: flags.fog === undefined ? undefined : { distance: flags.fog },
    lodDistance: flags.lod,
    supersample,
    shadows,
    ambientOcclusion,
    debug,
  };
  let drawnBy = '';
  await writeOutput(output, async () => {
    const drawing = await draw(opened.scene, options, flags.backend);
    drawnBy = drawing.drawnBy;
    return drawing.png;
  });
  const report = output === '-' ? process.stderr : process.stdout;
  report.write(`${printable(`Wrote ${output}, ${size.width}x${size.height}, with ${drawnBy}`)}\n`);
}
