// The stages of a model and of a saved scene.
import {
  frameBox,
  type Grid,
  isSavedScene,
  readVoxelModel,
  type VoxelBounds,
  type VoxelModel,
  VoxelScene,
} from 'kinevox/voxel';
import { vec3n } from 'wgpu-matrix';
import type { Stage } from './stage.js';
import type { Triple } from './viewpoint.js';

type Box = { min: readonly number[]; max: readonly number[] };

/** Room to build around a model, in voxels. */
const MARGIN = 64;
const CHUNK_HEIGHT = 256;
const MAX_BRUSH = 8;
/** A wider view than the one that just fits leaves room for the panels. */
const FOV_SLACK = 1.18;
const EMPTY_BOX: Box = { min: [-16, -16, 0], max: [16, 16, 32] };
const NOTHING_VISIBLE = 'The file has no visible voxels.';

const longestSide = ({ min, max }: Box) => Math.max(...max.map((far, axis) => far - min[axis]));
const boxOf = (cells: VoxelBounds | undefined): Box =>
  cells ? { min: cells.min, max: cells.max.map((last) => last + 1) } : EMPTY_BOX;

/** A scene that lies in `whole`, with the camera starting on `shown`. */
function boxedStage(scene: VoxelScene, whole: Box, shown: Box): Stage {
  const voxelSize = scene.grids.at(0)?.pose.voxelSize ?? 1;
  return {
    scene,
    picture: () => ({}),
    isLandscape: false,
    brush: Math.min(MAX_BRUSH, Math.floor(longestSide(shown) / voxelSize / 30)),
    home(aspect) {
      const camera = frameBox(shown, { up: scene.up, aspect });
      return { ...camera, fov: camera.fov * FOV_SLACK };
    },
    confine(view) {
      const reach = longestSide(whole) + view.startDistance;
      const clamp = (at: number, axis: number) =>
        Math.min(whole.max[axis] + reach, Math.max(whole.min[axis] - reach, at));
      view.target = view.target.map(clamp) as Triple;
    },
    edit: (grid, change) => change(grid),
    toSave: () => ({ scene }),
  };
}

/** The whole, unless its parts lie so far apart that they would be specks: then the largest part. */
function boxToShow(whole: Box, parts: Box[]): Box {
  const [largest = whole] = parts.sort((a, b) => longestSide(b) - longestSide(a));
  return longestSide(whole) > 20 * longestSide(largest) ? largest : whole;
}

function modelStage(model: VoxelModel): Stage {
  if (!model.bounds && model.frameCount === 1) throw new Error(NOTHING_VISIBLE);
  const scene = new VoxelScene();
  scene.up = model.up;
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
  const whole = boxOf(model.bounds);
  return {
    ...boxedStage(
      scene,
      whole,
      boxToShow(
        whole,
        model.split().map(({ bounds }) => boxOf(bounds)),
      ),
    ),
    frames,
    isLandscape: model.format === 'vxl',
    edit(grid, change) {
      change(grid);
      edits.push({ frame: frames.current, part: parts.indexOf(grid), change });
    },
    toSave: () => ({
      scene,
      notice: frames.count > 1 ? 'The file holds only the frame that is shown.' : undefined,
      editsLeftOut: edits.filter(({ frame }) => frame !== frames.current).length,
    }),
  };
}

/** Roughly where the chunks of each grid lie. A scene with instances has no parts, since one grid may be everywhere. */
function boxesOfGrids(scene: VoxelScene): Box[] {
  const grids = scene.grids.filter(({ layers }) => layers !== 0);
  if (grids.length < 2 || scene.instances.length > 0) return [];
  return grids.flatMap((grid) => {
    const cells = { min: [Infinity, Infinity, Infinity], max: [-Infinity, -Infinity, -Infinity] };
    for (const index of grid.chunkIndices()) {
      for (const axis of [0, 1, 2]) {
        const side = axis === 2 ? CHUNK_HEIGHT : grid.vsid;
        cells.min[axis] = Math.min(cells.min[axis], index[axis] * side);
        cells.max[axis] = Math.max(cells.max[axis], (index[axis] + 1) * side);
      }
    }
    if (grid.chunkCount === 0) return [];
    const [a, b] = [grid.gridToWorld(cells.min), grid.gridToWorld(cells.max)];
    return { min: vec3n.min(a, b), max: vec3n.max(a, b) };
  });
}

function stageOf(bytes: Uint8Array): { stage: Stage; warnings: readonly string[] } {
  if (!isSavedScene(bytes)) {
    const model = readVoxelModel(bytes);
    return { stage: modelStage(model), warnings: model.warnings };
  }
  const scene = VoxelScene.load(bytes);
  const bounds = scene.findBounds();
  if (!bounds) throw new Error(NOTHING_VISIBLE);
  return { stage: boxedStage(scene, bounds, boxToShow(bounds, boxesOfGrids(scene))), warnings: [] };
}

export function readStage(bytes: Uint8Array): ReturnType<typeof stageOf> {
  try {
    return stageOf(bytes);
  } catch (error) {
    // The library's advice is for programmers.
    if (error instanceof Error)
      error.message = error.message.replace(': raise maxBytes', ', which is too much for the viewer');
    throw error;
  }
}
