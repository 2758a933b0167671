import { gpuSceneSize } from '../../../gpu/index.js';
import { poolSize, type VoxelBounds } from '../../../voxel/index.js';
import { writeOutput } from '../../io/output.js';
import { formatBytes, formatCount, jsonText, table } from '../../io/text.js';
import type { ModelFlags } from '../../sources/models/arguments.js';
import { type OpenedScene, openScene } from '../../sources/models/open.js';
import { isReplayName } from '../../sources/replays/files.js';

const AXES = 'xyz';

/** A model has inclusive cells; a saved scene, whose grids have poses, has a box in the world. */
function factsOf({ scene, frameCount, model, parts }: OpenedScene) {
  const { bytes, occupancyPages, refusal } = gpuSceneSize(scene);
  const grids = scene.grids.map((grid, at) => {
    const { id, vsid, poolDims, storage, chunkCount, materials } = grid;
    const poolBytes = poolSize(grid).bytes;
    return {
      id,
      bounds: parts?.[at].bounds,
      vsid,
      poolDims,
      storage,
      chunkCount,
      poolBytes,
      materials: materials.size,
    };
  });
  return {
    format: model?.format ?? 'kvs',
    up: model?.up ?? scene.up ?? null,
    frameCount,
    voxelCount: model?.voxelCount,
    bounds: (model ? model.bounds : scene.findBounds()) ?? null,
    grids,
    instanceCount: scene.instances.length,
    gpu: { bytes, occupancyPages, refusal: refusal ?? null },
  };
}

function boundsText(bounds: VoxelBounds | null | undefined): string {
  const corner = (point: number[]) => `(${point.map((value) => Number(value.toFixed(3))).join(', ')})`;
  return bounds ? `${corner(bounds.min)} to ${corner(bounds.max)}` : 'none';
}

function upText(up: number[] | null): string {
  if (up === null) return '';
  const axis = up.findIndex((value) => value !== 0);
  if (up.some((value, other) => other !== axis && value !== 0)) return `, (${up.join(', ')}) points up`;
  return `, ${AXES[axis]} points ${up[axis] > 0 ? 'up' : 'down'}`;
}

function textOf(facts: ReturnType<typeof factsOf>): string {
  const { format, up, frameCount, voxelCount, bounds, grids, instanceCount, gpu } = facts;
  const size = bounds ? `, ${bounds.max.map((last, axis) => last - bounds.min[axis] + 1).join(' x ')}` : '';
  const content =
    voxelCount === undefined
      ? [
          ['Instances', formatCount(instanceCount)],
          ['World bounds', boundsText(bounds)],
        ]
      : [
          ['Frames', formatCount(frameCount)],
          ['Voxels', formatCount(voxelCount)],
          ['Bounds', boundsText(bounds) + size],
        ];
  const summary = table([
    ['Format', `.${format}${upText(up)}`],
    ...content,
    ['GPU bytes', `${formatCount(gpu.bytes)} (${formatBytes(gpu.bytes)})`],
    ['Default limits', gpu.refusal ?? `fits, in ${gpu.occupancyPages} of 4 occupancy pages`],
  ]);
  const header = ['Grid', 'Storage', 'vsid', 'Chunks', 'Pool', 'Pool bytes', 'Materials'];
  const rows = grids.map((grid) => [
    ...[grid.id, grid.storage, grid.vsid, formatCount(grid.chunkCount), grid.poolDims.join(' x ')].map(String),
    formatBytes(grid.poolBytes),
    formatCount(grid.materials),
    ...(grid.bounds ? [boundsText(grid.bounds)] : []),
  ]);
  if (voxelCount !== undefined) header.push('Bounds');
  return rows.length === 0 ? summary : `${summary}\n${table([header, ...rows])}`;
}

export async function runInspect(file: string, flags: ModelFlags & { json?: true }): Promise<void> {
  if (isReplayName(file)) throw new Error(`${file}: inspect reads voxel files; kinevox packets summarises a replay`);
  const facts = factsOf(await openScene(file, flags));
  await writeOutput(undefined, flags.json ? `${jsonText(facts, 2)}\n` : textOf(facts));
}
