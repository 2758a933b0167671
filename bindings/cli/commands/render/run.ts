import { type Camera, type DebugView, frameBox, type PictureSize, type VoxelModel } from '../../../voxel/index.js';
import { aboutFile } from '../../failure.js';
import { inputName } from '../../io/input.js';
import { writeOutput } from '../../io/output.js';
import { printable } from '../../io/text.js';
import type { ModelFlags } from '../../sources/models/arguments.js';
import { loadModel } from '../../sources/models/open.js';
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
  fog?: number;
  lod?: number;
  supersample: number;
  shadows: boolean;
  ambientOcclusion: boolean;
  debug?: DebugView;
  backend: Backend;
}

function cameraFor(
  { bounds, up }: VoxelModel,
  { size, azimuth, elevation, fov, position, target }: RenderFlags,
): Camera {
  if (bounds === undefined) throw new Error('There is nothing to draw: the model has no visible voxel');
  const box = { min: bounds.min, max: bounds.max.map((last) => last + 1) };
  const framed = frameBox(box, { up, fov, azimuth, elevation, aspect: size.width / size.height });
  return { ...framed, position: position ?? framed.position, target: target ?? framed.target };
}

export async function runRender(file: string, flags: RenderFlags): Promise<void> {
  const { output, size, supersample, shadows, ambientOcclusion, debug } = flags;
  const { model, scene } = await loadModel(file, flags.frame);
  const options = {
    ...size,
    camera: await aboutFile(inputName(file), () => cameraFor(model, flags)),
    sun: { direction: flags.sun },
    fog: flags.fog === undefined ? undefined : { distance: flags.fog },
    lodDistance: flags.lod,
    supersample,
    shadows,
    ambientOcclusion,
    debug,
  };
  let drawnBy = '';
  await writeOutput(output, async () => {
    const drawing = await draw(scene, options, flags.backend);
    drawnBy = drawing.drawnBy;
    return drawing.png;
  });
  const report = output === '-' ? process.stderr : process.stdout;
  report.write(`${printable(`Wrote ${output}, ${size.width}x${size.height}, with ${drawnBy}`)}\n`);
}
