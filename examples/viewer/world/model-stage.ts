import { frameBox, type Grid, type VoxelBounds, type VoxelModel, VoxelScene } from 'kinevox/voxel';
import type { Stage } from './stage.js';
import type { Triple } from './viewpoint.js';

/** Room to build around a model, in voxels. */
const MARGIN = 64;
const MAX_BRUSH = 8;
/** A wider view than the one that just fits leaves room for the panels. */
const FOV_SLACK = 1.18;
const EMPTY_BOX: VoxelBounds = { min: [-16, -16, 0], max: [15, 15, 31] };

const longestSide = ({ min, max }: VoxelBounds) => Math.max(...max.map((last, axis) => last - min[axis] + 1));

/** All of the model, unless its parts lie so far apart that they would be specks: then the largest part. */
function boxToShow(model: VoxelModel): VoxelBounds {
  if (!model.bounds) return EMPTY_BOX;
  const [largest] = model
    .split()
    .flatMap(({ bounds }) => bounds ?? [])
    .sort((a, b) => longestSide(b) - longestSide(a));
  return longestSide(model.bounds) > 20 * longestSide(largest) ? largest : model.bounds;
}

export function modelStage(model: VoxelModel): Stage {
  const scene = new VoxelScene();
  // The format of a map fixes its sides and its top.
  const margin = model.format === 'vox' ? MARGIN : 0;
  const parts: Grid[] = [];
  /** A frame is built from the file whenever it is shown, and then its edits are made again. */
  const edits: { frame: number; part: number; change(grid: Grid): void }[] = [];
  const frames = {
    count: model.frameCount,
    current: 0,
    show(shown: number) {
      for (const grid of parts.splice(0)) scene.removeGrid(grid);
      frames.current = shown;
      for (const part of model.frame(shown).split()) parts.push(scene.addModel(part, { margin, storage: 'sparse' }));
      for (const { frame, part, change } of edits) if (frame === shown) change(parts[part]);
    },
  };
  frames.show(0);

  const { min, max } = boxToShow(model);
  const whole = model.bounds ?? EMPTY_BOX;
  return {
    scene,
    frames,
    picture: () => ({}),
    isLandscape: model.format === 'vxl',
    brush: Math.min(MAX_BRUSH, Math.floor(longestSide({ min, max }) / 30)),
    home(aspect) {
      const camera = frameBox({ min, max: max.map((last) => last + 1) }, { up: model.up, aspect });
      return { ...camera, fov: camera.fov * FOV_SLACK };
    },
    confine(view) {
      const reach = longestSide(whole) + view.startDistance;
      const clamp = (at: number, axis: number) =>
        Math.min(whole.max[axis] + reach, Math.max(whole.min[axis] - reach, at));
      view.target = view.target.map(clamp) as Triple;
    },
    edit(grid, change) {
      change(grid);
      edits.push({ frame: frames.current, part: parts.indexOf(grid), change });
    },
  };
}
