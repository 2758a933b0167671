import { GpuScene } from 'kinevox/gpu';
import { createHits, type Grid, type Hits, readVox, VoxelScene } from 'kinevox/voxel';
import { createDenseCaster, type FastVoxelRaycast } from '../baselines/dense-raycast.js';
import { createViewCaster, RESULT_WORDS } from '../baselines/gpu-views.js';
import { createJsMarcher } from '../baselines/voxel-rays.js';
import { batchesFor, type Case, type Contender, type Environment, type Workload } from '../harness/case.js';
import {
  addCastle,
  CASTLE_BOX,
  RAY_NUMBERS,
  raysInto,
  terrainScene,
  terrainView,
  type VoxelBox,
} from '../inputs/voxel-rays.js';

const MODEL_TARGETS = { js: 1.5, peer: 6 };
const TERRAIN_VIEWS = 4;

/** Colours go by halves, so that the tolerance for t cannot hide a wrong one. */
function flatten({ grid, t, cell, normal, color }: Hits): Float64Array {
  const parts = [grid, t, cell, normal, color.map((value) => value >> 12), color.map((value) => value & 0xfff)];
  const all = new Float64Array(parts.reduce((sum, part) => sum + part.length, 0));
  let at = 0;
  for (const part of parts) {
    all.set(part, at);
    at += part.length;
  }
  return all;
}

async function modelWorkload(
  scene: VoxelScene,
  grid: Grid,
  box: VoxelBox,
  size: number,
  environment: Environment,
): Promise<Workload> {
  const batches = batchesFor(size);
  const length = size * RAY_NUMBERS;
  const all = raysInto(box, new Float32Array(batches * length), 1);
  const rays = Array.from({ length: batches }, (_, batch) => all.subarray(batch * length, (batch + 1) * length));
  const [ours, theirs] = [createHits(size), createHits(size)];
  const marchInJs = createJsMarcher(scene);
  const contenders: Contender[] = [
    { role: 'kinevox', run: (batch) => scene.raycast(rays[batch], ours), output: () => flatten(ours) },
    { role: 'js', run: (batch) => marchInJs(rays[batch], theirs), output: () => flatten(theirs) },
  ];
  const peer = await environment.peer<{ default: FastVoxelRaycast }>('fast-voxel-raycast');
  if (peer !== undefined) {
    const caster = createDenseCaster(peer.default, grid, box, size);
    let last = rays[0];
    const run = (batch: number) => {
      last = rays[batch];
      caster.cast(last);
    };
    const output = () => {
      caster.finish(last, theirs);
      return flatten(theirs);
    };
    contenders.push({ role: 'peer', name: 'fast-voxel-raycast', run, output });
  }
  const hitShare = scene.raycast(all).grid.filter((id) => id >= 0).length / (batches * size);
  return { items: size, batches, contenders, tolerance: 1e-6, note: `${Math.round(100 * hitShare)}% of the rays hit` };
}

async function terrainWorkload(size: number, environment: Environment): Promise<Workload | undefined> {
  const adapter = await environment.device();
  if (adapter === undefined) return undefined;
  const side = Math.sqrt(size);
  const gpuScene = new GpuScene(adapter.device, terrainScene());
  gpuScene.sync();
  const views = Array.from({ length: TERRAIN_VIEWS }, (_, view) => terrainView(side, 0.4 + 1.5 * view));
  const casters = [true, false].map((skipping) => createViewCaster(adapter.device, gpuScene, views, side, skipping));
  const isSteps = (index: number) => index % RESULT_WORDS === RESULT_WORDS - 1;
  const stepsPerRay: string[] = [];
  for (const { cast, results } of casters) {
    let steps = 0;
    for (const view of views.keys()) {
      await cast(view);
      steps += results.reduce((sum, word, index) => (isSteps(index) ? sum + word : sum), 0);
    }
    stepsPerRay.push((steps / (TERRAIN_VIEWS * size)).toFixed(1));
  }
  const [skipping, plain] = casters.map(({ cast, results }) => ({
    run: cast,
    output: () => results.filter((_, index) => !isSteps(index)),
  }));
  return {
    items: size,
    batches: TERRAIN_VIEWS,
    contenders: [
      { role: 'kinevox', ...skipping },
      { role: 'peer', name: 'the same kernel without skipping', ...plain },
    ],
    note: `${stepsPerRay[0]} steps per ray against ${stepsPerRay[1]}, on ${adapter.name}`,
    dispose() {
      for (const resource of [...casters, gpuScene]) resource.destroy();
    },
  };
}

export const cases: Case[] = [
  {
    name: 'voxel/rays',
    description: 'Rays of length 256 from all sides into a generated model of 128 voxels a side',
    unit: 'ray',
    size: 65536,
    sweep: true,
    targets: MODEL_TARGETS,
    prepare(size, environment) {
      const scene = new VoxelScene();
      return modelWorkload(scene, addCastle(scene), CASTLE_BOX, size, environment);
    },
  },
  {
    name: 'voxel/rays-real',
    description: 'Rays of length 256 from all sides into monu10.vox',
    unit: 'ray',
    size: 65536,
    targets: MODEL_TARGETS,
    async prepare(size, environment) {
      const bytes = (await environment.corpus('models')).get('monu10.vox');
      const model = bytes && readVox(bytes);
      if (model?.bounds === undefined) return undefined;
      const scene = new VoxelScene();
      return modelWorkload(scene, scene.addModel(model), model.bounds, size, environment);
    },
  },
  {
    name: 'voxel/rays-wgsl',
    description: 'Pictures of 256 x 256 rays over a 512 x 512 terrain on WebGPU, without LOD, read back',
    unit: 'ray',
    size: 65536,
    targets: { peer: 3 },
    prepare: terrainWorkload,
  },
];
