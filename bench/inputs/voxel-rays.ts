// Seeded scenes and rays for the ray benchmarks.
import {
  type Camera,
  frameBox,
  type Grid,
  packChunk,
  pixelRay,
  type Storage,
  type Triple,
  VoxelScene,
} from 'kinevox/voxel';
import { seededRandom } from '../harness/random.js';

export const RAY_NUMBERS = 8;
const MAX_DISTANCE = 256;
const TERRAIN_SIDE = 512;
const MODEL_SIDE = 128;
const VSID = 128;
const NEUTRAL_BRIGHTNESS = 0x80000000;

/** Inclusive. */
export interface VoxelBox {
  min: Triple;
  max: Triple;
}

export const CASTLE_BOX: VoxelBox = { min: [0, 0, 0], max: [MODEL_SIDE - 1, MODEL_SIDE - 1, MODEL_SIDE - 1] };

/** A model of 128 voxels a side: towers with windows and domes, thin columns and floating specks on a plinth. */
export function addCastle(scene: VoxelScene, storage: Storage): Grid {
  const random = seededRandom(7);
  const below = (limit: number) => Math.floor(random() * limit);
  const grid = scene.addGrid({ vsid: VSID, poolDims: [1, 1, 1], storage });
  grid.fillBox([0, 0, 0], [MODEL_SIDE - 1, MODEL_SIDE - 1, 3], below(2 ** 24));
  for (let tower = 0; tower < 14; tower++) {
    const radius = 5 + below(8);
    const [x, y, top] = [
      radius + below(MODEL_SIDE - 2 * radius),
      radius + below(MODEL_SIDE - 2 * radius),
      30 + below(86),
    ];
    grid.fillBox([x - radius, y - radius, 4], [x + radius, y + radius, top], below(2 ** 24));
    grid.fillSphere([x, y, top], radius, below(2 ** 24));
    for (let z = 8; z < top - 6; z += 12) {
      grid.clearBox([x - 2, y - radius, z], [x + 2, y + radius, z + 6]);
      grid.clearBox([x - radius, y - 2, z], [x + radius, y + 2, z + 6]);
    }
  }
  for (let detail = 0; detail < 60; detail++) {
    const [x, y, z] = [below(MODEL_SIDE), below(MODEL_SIDE), below(MODEL_SIDE)];
    grid.fillBox([x, y, detail % 2 ? z : 0], [x, y, z], below(2 ** 24));
  }
  return grid;
}

/** Rays from a sphere of radius 128 around a box, each aimed at some point of the box. */
export function raysInto({ min, max }: VoxelBox, rays: Float32Array, seed: number): Float32Array {
  const random = seededRandom(seed);
  for (let at = 0; at < rays.length; at += RAY_NUMBERS) {
    const [height, turn] = [2 * random() - 1, 2 * Math.PI * random()];
    const level = Math.sqrt(1 - height * height);
    const outward = [level * Math.cos(turn), level * Math.sin(turn), height];
    for (let axis = 0; axis < 3; axis++) {
      const side = max[axis] + 1 - min[axis];
      rays[at + axis] = min[axis] + side / 2 + MODEL_SIDE * outward[axis];
      rays[at + 4 + axis] = min[axis] + side * random() - rays[at + axis];
    }
    rays[at + 3] = MAX_DISTANCE;
  }
  return rays;
}

/** Hills of up to 70 voxels with scattered posts, 512 voxels a side. +z is up. */
export function terrainScene(storage: Storage): VoxelScene {
  const random = seededRandom(11);
  const scene = new VoxelScene();
  const chunks = TERRAIN_SIDE / VSID;
  const grid = scene.addGrid({ vsid: VSID, poolDims: [chunks, chunks, 1], storage });
  const dense = new Uint32Array(VSID * VSID * 256);
  for (let chunk = 0; chunk < chunks * chunks; chunk++) {
    const index: Triple = [chunk % chunks, Math.floor(chunk / chunks), 0];
    dense.fill(0);
    for (let column = 0; column < VSID * VSID; column++) {
      const x = index[0] * VSID + (column % VSID);
      const y = index[1] * VSID + Math.floor(column / VSID);
      const hills = 18 * Math.sin(x / 47) * Math.cos(y / 61) + 9 * Math.sin(x / 19 + y / 23);
      const height = Math.floor(36 + hills + 3 * Math.sin(x / 7) * Math.sin(y / 5) + (random() < 0.002 ? 6 : 0));
      dense.fill(NEUTRAL_BRIGHTNESS + Math.floor(random() * 2 ** 24), column * 256, column * 256 + height);
    }
    grid.refreshChunk(index, packChunk(dense, VSID));
  }
  return scene;
}

/** From above the terrain's edge towards its middle. `turn` is in radians. */
export function terrainCamera(turn: number): Camera {
  const middle = TERRAIN_SIDE / 2;
  const position = [middle + 240 * Math.cos(turn), middle + 240 * Math.sin(turn), 120];
  return { position, target: [middle, middle, 0], fov: 50 };
}

export function modelCamera({ min, max }: VoxelBox, turn: number): Camera {
  return frameBox({ min, max: max.map((last) => last + 1) }, { azimuth: (turn * 180) / Math.PI });
}

/** The rays of a square picture, row by row. */
export function viewRays(camera: Camera, side: number): Float32Array<ArrayBuffer> {
  const rays = new Float32Array(side * side * RAY_NUMBERS);
  for (let pixel = 0; pixel < side * side; pixel++) {
    const [x, y] = [(pixel % side) + 0.5, Math.floor(pixel / side) + 0.5];
    rays.set(pixelRay(camera, { width: side, height: side }, x, y), pixel * RAY_NUMBERS);
  }
  return rays;
}
