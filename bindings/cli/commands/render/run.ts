import {
  type Camera,
  type DebugView,
  type FrameOptions,
  frameBox,
  type PictureSize,
  type PointLight,
  type VoxelScene,
} from '../../../voxel/index.js';
import { aboutFile, UsageError } from '../../failure.js';
import { inputName } from '../../io/input.js';
import { printReport, writeOutput } from '../../io/output.js';
import { printable } from '../../io/text.js';
import type { ModelFlags } from '../../sources/models/arguments.js';
import { openScene } from '../../sources/models/open.js';
import { isReplayName } from '../../sources/replays/files.js';
import { type Backend, draw } from './draw.js';
import type { ReplayFlags } from './replay.js';

export interface RenderFlags extends ModelFlags, ReplayFlags {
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

async function openModel(file: string, flags: ModelFlags, framing: FrameOptions) {
  const { scene, model } = await openScene(file, flags);
  return aboutFile(inputName(file), () => {
    const cells = model?.bounds;
    const box = cells ? { min: cells.min, max: cells.max.map((last) => last + 1) } : scene.findBounds();
    if (box === undefined) throw new Error('There is nothing to draw: the model has no visible voxel');
    return { scene, camera: frameBox(box, { ...framing, up: scene.up }) };
  });
}

/** A recording is told by its name, or by a flag that only a recording takes. */
async function open(file: string, flags: RenderFlags): Promise<{ scene: VoxelScene; camera: Camera }> {
  const { size, azimuth, elevation, fov, time, follow, protocol } = flags;
  const framing = { fov, azimuth, elevation, aspect: size.width / size.height };
  const isReplay = isReplayName(file) || (time ?? follow ?? protocol) !== undefined;
  if (!isReplay) return openModel(file, flags, framing);
  if (flags.frame !== 0 || flags.storage !== undefined)
    throw new UsageError('A recording takes --time, and no --frame or --storage');
  // Its tables load only now.
  return (await import('./replay.js')).openMoment(file, flags, framing);
}

export async function runRender(file: string, flags: RenderFlags): Promise<void> {
  const { output, size, supersample, shadows, ambientOcclusion, debug } = flags;
  const { scene, camera } = await open(file, flags);
  const options = {
    ...size,
    camera: { ...camera, position: flags.position ?? camera.position, target: flags.target ?? camera.target },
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
    const drawing = await draw(scene, options, flags.backend);
    drawnBy = drawing.drawnBy;
    return drawing.png;
  });
  printReport(`${printable(`Wrote ${output}, ${size.width}x${size.height}, with ${drawnBy}`)}\n`, output);
}
