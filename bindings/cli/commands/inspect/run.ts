import { gpuSceneSize } from '../../../gpu/index.js';
import type { VoxelModel } from '../../../voxel/index.js';
import { writeOutput } from '../../io/output.js';
import { formatBytes, formatCount, table } from '../../io/text.js';
import type { ModelFlags } from '../../sources/models/arguments.js';
import { type LoadedModel, loadModel } from '../../sources/models/open.js';

function factsOf({ model, frameCount, parts, scene }: LoadedModel) {
  const { bytes, occupancyPages, refusal } = gpuSceneSize(scene);
  return {
    format: model.format,
    up: model.up,
    frameCount,
    voxelCount: model.voxelCount,
    bounds: model.bounds ?? null,
    grids: parts.map((part) => ({ bounds: part.bounds, ...part.plan() })),
    gpu: { bytes, occupancyPages, refusal: refusal ?? null },
  };
}

function boundsText(bounds: VoxelModel['bounds'] | null): string {
  return bounds ? `(${bounds.min.join(', ')}) to (${bounds.max.join(', ')})` : 'none';
}

function textOf({ format, up, frameCount, voxelCount, bounds, grids, gpu }: ReturnType<typeof factsOf>): string {
  const size = bounds ? `, ${bounds.max.map((last, axis) => last - bounds.min[axis] + 1).join(' x ')}` : '';
  const summary = table([
    ['Format', `.${format}, z points ${up[2] > 0 ? 'up' : 'down'}`],
    ['Frames', formatCount(frameCount)],
    ['Voxels', formatCount(voxelCount)],
    ['Bounds', boundsText(bounds) + size],
    ['GPU bytes', `${formatCount(gpu.bytes)} (${formatBytes(gpu.bytes)})`],
    ['Default limits', gpu.refusal ?? `fits, in ${gpu.occupancyPages} of 4 occupancy pages`],
  ]);
  const rows = grids.map((grid, id) => [
    String(id),
    boundsText(grid.bounds),
    String(grid.vsid),
    formatCount(grid.chunkCount),
    grid.poolDims.join(' x '),
    formatBytes(grid.poolBytes),
  ]);
  return rows.length === 0
    ? summary
    : `${summary}\n${table([['Grid', 'Bounds', 'vsid', 'Chunks', 'Pool', 'Pool bytes'], ...rows])}`;
}

export async function runInspect(file: string, { frame, json }: ModelFlags & { json?: true }): Promise<void> {
  const facts = factsOf(await loadModel(file, frame));
  await writeOutput(undefined, json ? `${JSON.stringify(facts, null, 2)}\n` : textOf(facts));
}
