// The two things that the world view can show.
import {
  type Camera,
  ChunkStreamer,
  frameBox,
  type Grid,
  type PictureOptions,
  type Vector,
  type VoxelBounds,
  type VoxelModel,
  VoxelScene,
} from 'kinevox/voxel';
import { Fleet } from './fleet.js';
import { TERRAIN_UP, TERRAIN_VSID, terrainChunk, toZ } from './terrain.js';

export interface Stage {
  title: string;
  scene: VoxelScene;
  /** Where the camera starts, and the light. */
  picture: PictureOptions & { camera: Required<Camera> };
  /** The radius of a dig, in voxels. */
  brush: number;
  fleet?: Fleet;
  frames?: { count: number; show(frame: number): void };
  /** Loads the chunks around a point for about so many milliseconds. */
  stream?(focus: Vector, milliseconds: number): void;
}

/** Room to build around a model, in voxels. */
const MARGIN = 8;

export function terrainStage(): Stage {
  const scene = new VoxelScene();
  const ground = scene.addGrid({ vsid: TERRAIN_VSID, poolDims: [16, 16, 1] });
  // Without a `save` option the streamer keeps edited chunks, so a hole is still there after a long flight.
  const streamer = new ChunkStreamer(ground, {
    source: terrainChunk,
    bytesPerUpdate: 1e6,
    bounds: { min: [-Infinity, -Infinity, 0], max: [Infinity, Infinity, 0] },
  });
  return {
    title: 'Endless terrain',
    scene,
    picture: {
      camera: { position: [-185, -125, toZ(132)], target: [25, 5, toZ(80)], up: TERRAIN_UP, fov: 48 },
      sun: { direction: [-0.8, 0.25, -0.55] },
      // The sea seems to go on past the last chunk.
      sky: { zenith: 0x3c82e0, horizon: 0xcfe4f6, ground: 0x5a8cc0, intensity: 1.15 },
      fog: { distance: 900 },
    },
    brush: 5,
    fleet: new Fleet(scene),
    stream(focus, milliseconds) {
      const end = performance.now() + milliseconds;
      do {
        const { missing, failed } = streamer.update(focus);
        if (failed.length > 0) throw failed[0].error;
        if (missing === 0) return;
      } while (performance.now() < end);
    },
  };
}

const longestSide = ({ min, max }: VoxelBounds) => Math.max(...max.map((last, axis) => last - min[axis] + 1));

/** All of the model, unless its parts lie so far apart that they would be specks: then the largest part. */
function boxToShow(model: VoxelModel): VoxelBounds {
  if (!model.bounds) return { min: [-16, -16, 0], max: [15, 15, 31] };
  const [largest] = model
    .split()
    .flatMap(({ bounds }) => bounds ?? [])
    .sort((a, b) => longestSide(b) - longestSide(a));
  return longestSide(model.bounds) > 20 * longestSide(largest) ? largest : model.bounds;
}

export function modelStage(title: string, model: VoxelModel, aspect: number): Stage {
  const scene = new VoxelScene();
  // A map fills its pool exactly, so any margin would double the pool along each axis.
  const margin = model.format === 'vox' ? MARGIN : 0;
  const grids: Grid[] = [];
  function showFrame(frame: number): void {
    for (const grid of grids.splice(0)) scene.removeGrid(grid);
    for (const part of model.frame(frame).split()) grids.push(scene.addModel(part, { margin }));
  }
  showFrame(0);

  const { min, max } = boxToShow(model);
  const camera = frameBox({ min, max: max.map((last) => last + 1) }, { up: model.up, aspect });
  return {
    title,
    scene,
    // A wider view than the one that just fits leaves room for the panels.
    picture: { camera: { ...camera, fov: camera.fov * 1.18 } },
    brush: Math.min(MARGIN, Math.floor(longestSide({ min, max }) / 30)),
    frames: { count: model.frameCount, show: showFrame },
  };
}
