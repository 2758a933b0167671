import { GpuScene } from 'kinevox/gpu';
import { type Camera, createHits, type Grid, type Hits, readVox, type Storage, VoxelScene } from 'kinevox/voxel';
import { createDenseCaster, type FastVoxelRaycast } from '../baselines/dense-raycast.js';
import { createViewCaster, RESULT_WORDS } from '../baselines/gpu-views.js';
import { agreement, createRapierCaster, loadRapier, RAPIER, toRapier } from '../baselines/rapier.js';
import { createJsMarcher } from '../baselines/voxel-rays.js';
import { batchesFor, type Case, type Contender, type Environment, type Workload } from '../harness/case.js';
import { concatenate } from '../inputs/slices.js';
import {
  addCastle,
  CASTLE_BOX,
  modelCamera,
  RAY_NUMBERS,
  raysInto,
  terrainCamera,
  terrainScene,
  type VoxelBox,
  viewRays,
} from '../inputs/voxel-rays.js';

const MODEL_TARGETS = { js: 1.5 };
const SPARSE_TARGETS = { peer: 1.5 };
const DENSE_KERNEL = 'our dense kernel';
const VIEWS = 4;
/** Rapier's results are held against ours for so many rays. */
const COMPARED = 1000;

interface Model {
  scene: VoxelScene;
  grid: Grid;
  box: VoxelBox;
}

/** A scene in either store, and where to look at it from. */
interface Sight {
  sceneIn(storage: Storage): VoxelScene;
  cameraAt(turn: number): Camera;
}

const TERRAIN: Sight = { sceneIn: terrainScene, cameraAt: terrainCamera };

function castle(storage: Storage): Model {
  const scene = new VoxelScene();
  return { scene, grid: addCastle(scene, storage), box: CASTLE_BOX };
}

/** Undefined without the corpus. */
async function monument(environment: Environment): Promise<((storage: Storage) => Model) | undefined> {
  const bytes = (await environment.corpus('models')).get('monu10.vox');
  const model = bytes && readVox(bytes);
  const box = model?.bounds;
  if (model === undefined || box === undefined) return undefined;
  return (storage) => {
    const scene = new VoxelScene();
    return { scene, grid: scene.addModel(model, { storage }), box };
  };
}

function batchesInto(box: VoxelBox, size: number): Float32Array[] {
  const batches = batchesFor(size);
  const length = size * RAY_NUMBERS;
  const all = raysInto(box, new Float32Array(batches * length), 1);
  return Array.from({ length: batches }, (_, batch) => all.subarray(batch * length, (batch + 1) * length));
}

function viewsOf({ cameraAt }: Sight, size: number): Float32Array<ArrayBuffer>[] {
  return Array.from({ length: VIEWS }, (_, view) => viewRays(cameraAt(0.4 + 1.5 * view), Math.sqrt(size)));
}

function hitNote(scene: VoxelScene, rays: Float32Array[]): string {
  const hits = rays.reduce((sum, batch) => sum + scene.raycast(batch).grid.filter((id) => id >= 0).length, 0);
  return `${Math.round((100 * hits * RAY_NUMBERS) / (rays.length * rays[0].length))}% of the rays hit`;
}

/** Colours go by halves, so that the tolerance for t cannot hide a wrong one. */
function flatten({ grid, t, cell, normal, color }: Hits): Float64Array {
  const parts = [grid, t, cell, normal, color.map((value) => value >> 12), color.map((value) => value & 0xfff)];
  return concatenate(Float64Array, parts);
}

async function modelWorkload({ scene, grid, box }: Model, size: number, environment: Environment): Promise<Workload> {
  const rays = batchesInto(box, size);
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
  const notes = [hitNote(scene, rays)];
  const rapier = await loadRapier(environment);
  const model = rapier && toRapier(rapier, grid);
  if (model !== undefined) {
    const castInRapier = createRapierCaster(model);
    contenders.push({
      role: 'peer',
      name: RAPIER,
      isApproximate: true,
      run: (batch) => castInRapier(rays[batch], theirs.t),
    });
    const compared = rays[0].subarray(0, COMPARED * RAY_NUMBERS);
    castInRapier(compared, theirs.t);
    notes.push(agreement(scene.raycast(compared).t, theirs.t, 1, 0.001));
  }
  const dispose = () => model?.world.free();
  return { items: size, batches: rays.length, contenders, tolerance: 1e-6, note: notes.join('. '), dispose };
}

function storesWorkload(sparse: VoxelScene, dense: VoxelScene, rays: Float32Array[]): Workload {
  const items = rays[0].length / RAY_NUMBERS;
  const castIn = (scene: VoxelScene) => {
    const hits = createHits(items);
    return { run: (batch: number) => scene.raycast(rays[batch], hits), output: () => flatten(hits) };
  };
  const contenders: Contender[] = [
    { role: 'kinevox', ...castIn(sparse) },
    { role: 'peer', name: DENSE_KERNEL, ...castIn(dense) },
  ];
  return { items, batches: rays.length, contenders, note: hitNote(sparse, rays) };
}

function sparseModelWorkload(modelIn: (storage: Storage) => Model, size: number): Workload {
  const { scene, box } = modelIn('sparse');
  return storesWorkload(scene, modelIn('dense').scene, batchesInto(box, size));
}

/** Our traversal in `storage` against a rival: the dense one, or for that itself without skipping. */
async function viewWorkload(
  sight: Sight,
  storage: Storage,
  size: number,
  environment: Environment,
): Promise<Workload | undefined> {
  const adapter = await environment.device();
  if (adapter === undefined) return undefined;
  const stores: Storage[] = [storage, 'dense'];
  const gpuScenes = stores.map((each) => new GpuScene(adapter.device, sight.sceneIn(each)));
  const views = viewsOf(sight, size);
  const casters = gpuScenes.map((gpuScene, index) => {
    gpuScene.sync();
    const kernel = { storage: stores[index], skipping: index === 0 || storage === 'sparse' };
    return createViewCaster(adapter.device, gpuScene, views, Math.sqrt(size), kernel);
  });
  const isSteps = (index: number) => index % RESULT_WORDS === RESULT_WORDS - 1;
  const stepsPerRay: string[] = [];
  for (const { cast, results } of casters) {
    let steps = 0;
    for (const view of views.keys()) {
      await cast(view);
      steps += results.reduce((sum, word, index) => (isSteps(index) ? sum + word : sum), 0);
    }
    stepsPerRay.push((steps / (VIEWS * size)).toFixed(1));
  }
  const [ours, rival] = casters.map(({ cast, results }) => ({
    run: cast,
    output: () => results.filter((_, index) => !isSteps(index)),
  }));
  return {
    items: size,
    batches: VIEWS,
    contenders: [
      { role: 'kinevox', ...ours },
      { role: 'peer', name: storage === 'sparse' ? DENSE_KERNEL : 'the same kernel without skipping', ...rival },
    ],
    note: `${stepsPerRay[0]} steps per ray against ${stepsPerRay[1]}, on ${adapter.name}`,
    dispose() {
      for (const resource of [...casters, ...gpuScenes]) resource.destroy();
    },
  };
}

export const cases: Case[] = [
  {
    name: 'voxel/rays',
    description: 'Rays of length 256 from all sides into a generated model of 128 voxels a side.',
    unit: 'ray',
    size: 65536,
    sweep: true,
    targets: MODEL_TARGETS,
    prepare: (size, environment) => modelWorkload(castle('dense'), size, environment),
  },
  {
    name: 'voxel/rays-real',
    description: 'Rays of length 256 from all sides into monu10.vox.',
    unit: 'ray',
    size: 65536,
    targets: MODEL_TARGETS,
    async prepare(size, environment) {
      const modelIn = await monument(environment);
      return modelIn && modelWorkload(modelIn('dense'), size, environment);
    },
  },
  {
    name: 'voxel/rays-wgsl',
    description: 'Pictures of 256 x 256 rays over a 512 x 512 terrain on WebGPU, without LOD, read back.',
    unit: 'ray',
    size: 65536,
    targets: { peer: 3 },
    prepare: (size, environment) => viewWorkload(TERRAIN, 'dense', size, environment),
  },
  {
    name: 'voxel/sparse-rays',
    description: 'The rays and the model of voxel/rays, in a sparse grid.',
    unit: 'ray',
    size: 65536,
    targets: SPARSE_TARGETS,
    prepare: (size) => sparseModelWorkload(castle, size),
  },
  {
    name: 'voxel/sparse-rays-real',
    description: 'The rays of voxel/rays-real into monu10.vox, in a sparse grid.',
    unit: 'ray',
    size: 65536,
    targets: SPARSE_TARGETS,
    async prepare(size, environment) {
      const modelIn = await monument(environment);
      return modelIn && sparseModelWorkload(modelIn, size);
    },
  },
  {
    name: 'voxel/sparse-rays-terrain',
    description: 'Pictures of 256 x 256 rays over a sparse 512 x 512 terrain in WASM, without LOD.',
    unit: 'ray',
    size: 65536,
    targets: SPARSE_TARGETS,
    prepare: (size) => storesWorkload(terrainScene('sparse'), terrainScene('dense'), viewsOf(TERRAIN, size)),
  },
  {
    name: 'voxel/sparse-rays-wgsl',
    description: 'The pictures of voxel/rays-wgsl on WebGPU, in a sparse grid.',
    unit: 'ray',
    size: 65536,
    targets: SPARSE_TARGETS,
    prepare: (size, environment) => viewWorkload(TERRAIN, 'sparse', size, environment),
  },
  {
    name: 'voxel/sparse-rays-wgsl-real',
    description: 'Pictures of 256 x 256 rays of monu10.vox in a sparse grid on WebGPU, without LOD, read back.',
    unit: 'ray',
    size: 65536,
    targets: SPARSE_TARGETS,
    async prepare(size, environment) {
      const modelIn = await monument(environment);
      if (modelIn === undefined) return undefined;
      const { box } = modelIn('sparse');
      const sight: Sight = { sceneIn: (storage) => modelIn(storage).scene, cameraAt: (turn) => modelCamera(box, turn) };
      return viewWorkload(sight, 'sparse', size, environment);
    },
  },
];
