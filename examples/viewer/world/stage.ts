// The two things that the world view can show.
import {
  type Camera,
  ChunkStreamer,
  frameBox,
  type PictureOptions,
  type Vector,
  type VoxelModel,
  VoxelScene,
} from 'kinevox/voxel';
import { Fleet } from './fleet.js';
import { TERRAIN_UP, TERRAIN_VSID, terrainChunk, toZ } from './terrain.js';

export interface Stage {
  scene: VoxelScene;
  /** Where the camera starts, and the light. */
  picture: PictureOptions & { camera: Required<Camera> };
  /** The radius of a dig, in voxels. */
  brush: number;
  fleet?: Fleet;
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
    scene,
    picture: {
      camera: { position: [-185, -125, toZ(132)], target: [25, 5, toZ(80)], up: TERRAIN_UP, fov: 48 },
      sun: { direction: [-0.8, 0.25, -0.55], intensity: 1.1 },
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

export function modelStage(model: VoxelModel, aspect: number): Stage {
  const scene = new VoxelScene();
  for (const part of model.split()) scene.addModel(part, { margin: model.format === 'vox' ? MARGIN : 0 });
  const { min, max } = model.bounds ?? { min: [0, 0, 0], max: [0, 0, 0] };
  const longest = Math.max(...max.map((last, axis) => last - min[axis]));
  return {
    scene,
    picture: { camera: frameBox({ min, max: max.map((last) => last + 1) }, { up: model.up, aspect }) },
    brush: Math.min(MARGIN, Math.floor(longest / 30)),
  };
}
