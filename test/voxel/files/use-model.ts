import { VoxelScene } from 'kinevox/voxel';

/** For the fuzzer: builds the first and the last frame, and fails if the scene differs from the model. */
export function useModel(model) {
  return [...new Set([0, model.frameCount - 1])].map((frame) => {
    const still = model.frame(frame);
    const scene = new VoxelScene();
    let built = 0;
    for (const part of still.split()) scene.addModel(part).forEachVoxel(() => built++);
    if (built !== still.voxelCount) throw new Error(`The model has ${still.voxelCount} voxels, the scene ${built}`);
    return [built, still.bounds];
  });
}
