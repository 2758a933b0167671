// The map on which players walk: a real one where there is a corpus.
import { readVxl, type Storage, VoxelScene } from 'kinevox/voxel';
import type { Environment } from '../harness/case.js';
import { terrainScene } from './voxel-rays.js';

export interface PlayedMap {
  name: string;
  /** 1 or -1 along z. */
  up: number;
  sceneIn(storage: Storage): VoxelScene;
}

export async function playedMap(environment: Environment): Promise<PlayedMap> {
  const bytes = (await environment.corpus('models')).get('aceofspades.vxl');
  if (bytes === undefined) return { name: 'generated terrain', up: 1, sceneIn: terrainScene };
  const model = readVxl(bytes);
  function sceneIn(storage: Storage): VoxelScene {
    const scene = new VoxelScene();
    scene.addModel(model, { storage, vsid: 128 });
    return scene;
  }
  return { name: 'aceofspades.vxl', up: model.up[2], sceneIn };
}
