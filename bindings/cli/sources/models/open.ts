import { isSavedScene, readVoxelModel, type VoxelModel, VoxelScene } from '../../../voxel/index.js';
import { aboutFile, UsageError, warn } from '../../failure.js';
import { inputName, readInput } from '../../io/input.js';
import { MAX_MODEL_BYTES, type ModelFlags } from './arguments.js';

export interface OpenedScene {
  scene: VoxelScene;
  frameCount: number;
  /** The chosen frame. Absent for a saved scene. */
  model?: VoxelModel;
  /** The model's clusters, each a grid of `scene`. */
  parts?: VoxelModel[];
}

const MAX_PARTS = 1024;

function expectFrame(frame: number, frameCount: number): void {
  if (frame >= frameCount) throw new UsageError(`--frame must be from 0 to ${frameCount - 1}, got ${frame}`);
}

/** The library's errors name its option. */
function withFlagName<Result>(read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    if (error instanceof Error) error.message = error.message.replace('raise maxBytes', 'raise --max-bytes');
    throw error;
  }
}

export function openScene(path: string, { frame, storage, maxBytes }: ModelFlags): Promise<OpenedScene> {
  return aboutFile(inputName(path), async () => {
    const bytes = await readInput(path, MAX_MODEL_BYTES);
    if (isSavedScene(bytes)) {
      expectFrame(frame, 1);
      if (storage !== undefined) throw new UsageError('a saved scene keeps its own storage; leave out --storage');
      return { scene: withFlagName(() => VoxelScene.load(bytes, { maxBytes })), frameCount: 1 };
    }
    const animation = withFlagName(() => readVoxelModel(bytes, { maxBytes }));
    const { frameCount, warnings } = animation;
    for (const warning of warnings) warn(`${inputName(path)}: ${warning}`);
    expectFrame(frame, frameCount);
    const model = animation.frame(frame);
    const parts = model.split({ maxParts: MAX_PARTS });
    const scene = new VoxelScene();
    try {
      for (const part of parts) withFlagName(() => scene.addModel(part, { storage: storage ?? 'sparse' }));
    } catch (error) {
      // The library's advice is for programmers.
      if ((error as { code?: string }).code !== 'scene-too-large') throw error;
      throw new Error(
        `the model is too large, or spread too widely, for a scene: ${(error as Error).message.split(': ')[0]}`,
      );
    }
    return { scene, frameCount, model, parts };
  });
}
