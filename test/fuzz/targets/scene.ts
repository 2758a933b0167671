// The input is the description alone, sealed again, since the checksum would stop every mutation of a whole file.
import { KinevoxError, VoxelScene } from 'kinevox/voxel';
import { blocksOf, seal } from '../../voxel/saving/reference.js';
import { sampleScene } from '../../voxel/saving/sample-scene.js';
import type { FuzzTarget } from '../target.js';

const [description, ...chunks] = blocksOf(sampleScene().save());
const RAY = Float64Array.of(1, 1, 0, Infinity, 0, 0, 1, 0);

export default {
  format: 'json',
  seeds: () => [new Uint8Array(description)],
  run(input) {
    try {
      const scene = VoxelScene.load(seal('\x89KVS', [input, ...chunks]));
      return [scene.raycast(RAY).t, VoxelScene.load(scene.save()).grids.length];
    } catch (error) {
      throw error.code === 'scene-too-large' ? new KinevoxError(error.code, error.message) : error;
    }
  },
} satisfies FuzzTarget;
