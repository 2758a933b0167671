// As scene.ts, for the description of a streamed grid. A streamer then makes the edits that wait.
import { KinevoxError, VoxelScene } from 'kinevox/voxel';
import { blocksOf, seal } from '../../voxel/saving/reference.js';
import { streamedScene, streamerFor } from '../../voxel/saving/streamed-scene.js';
import type { FuzzTarget } from '../target.js';

const [description, ...blocks] = blocksOf(streamedScene().scene.save());

export default {
  format: 'json',
  seeds: () => [new Uint8Array(description)],
  run(input) {
    try {
      const scene = VoxelScene.load(seal('\x89KVS', [input, ...blocks], 2));
      for (const grid of scene.grids) streamerFor(grid, () => undefined).update([]);
      return VoxelScene.load(scene.save()).grids.length;
    } catch (error) {
      const isRefusal = error.code === 'scene-too-large' || error.message.startsWith('bounds must hold');
      throw isRefusal ? new KinevoxError('refused', error.message) : error;
    }
  },
} satisfies FuzzTarget;
