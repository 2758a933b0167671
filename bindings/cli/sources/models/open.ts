import { readFile } from 'node:fs/promises';
import { readVoxelModel, type VoxelModel, VoxelScene } from '../../../voxel/index.js';
import { aboutFile, UsageError } from '../../failure.js';
import { printable } from '../../io/text.js';

export interface LoadedModel {
  /** The chosen frame. */
  model: VoxelModel;
  frameCount: number;
  /** Its clusters, each a grid of `scene`. */
  parts: VoxelModel[];
  scene: VoxelScene;
}

export function loadModel(path: string, frame: number): Promise<LoadedModel> {
  return aboutFile(path, async () => {
    const animation = readVoxelModel(await readFile(path));
    const { frameCount, warnings } = animation;
    for (const warning of warnings) process.stderr.write(`kinevox: ${printable(`${path}: ${warning}`)}\n`);
    if (frame >= frameCount) throw new UsageError(`--frame must be from 0 to ${frameCount - 1}, got ${frame}`);
    const model = animation.frame(frame);
    const parts = model.split();
    const scene = new VoxelScene();
    for (const part of parts) scene.addModel(part);
    return { model, frameCount, parts, scene };
  });
}
