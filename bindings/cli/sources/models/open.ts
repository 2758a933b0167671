import { readVoxelModel, type VoxelModel, VoxelScene } from '../../../voxel/index.js';
import { aboutFile, UsageError, warn } from '../../failure.js';
import { inputName, readInput } from '../../io/input.js';
import { MAX_MODEL_BYTES } from './arguments.js';

export interface LoadedModel {
  /** The chosen frame. */
  model: VoxelModel;
  frameCount: number;
  /** Its clusters, each a grid of `scene`. */
  parts: VoxelModel[];
  scene: VoxelScene;
}

export function loadModel(path: string, frame: number): Promise<LoadedModel> {
  return aboutFile(inputName(path), async () => {
    const animation = readVoxelModel(await readInput(path, MAX_MODEL_BYTES));
    const { frameCount, warnings } = animation;
    for (const warning of warnings) warn(`${inputName(path)}: ${warning}`);
    if (frame >= frameCount) throw new UsageError(`--frame must be from 0 to ${frameCount - 1}, got ${frame}`);
    const model = animation.frame(frame);
    const parts = model.split();
    const scene = new VoxelScene();
    for (const part of parts) scene.addModel(part);
    return { model, frameCount, parts, scene };
  });
}
