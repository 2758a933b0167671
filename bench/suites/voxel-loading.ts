// Whole jobs that no other library does on the same data, so these have no rival.
import { readVoxelModel, type Storage, VoxelScene } from 'kinevox/voxel';
import type { Case, Environment, Workload } from '../harness/case.js';
import { seededRandom } from '../harness/random.js';
import { terrainScene } from '../inputs/voxel-rays.js';

const STORAGES: Storage[] = ['dense', 'sparse'];
const BATCHES = 4;
const CRATER_RADIUS = 8;

const alone = (items: number, batches: number, run: (batch: number) => void, output: () => number[]): Workload => ({
  items,
  batches,
  contenders: [{ role: 'kinevox', run, output }],
});

function scatter(storage: Storage, size: number): Workload {
  const [grid] = terrainScene(storage).grids;
  const random = seededRandom(3);
  const places = Array.from({ length: BATCHES }, () =>
    Int32Array.from({ length: 3 * size }, (_, at) => (at % 3 < 2 ? 512 * random() : 70 + 20 * random())),
  );
  const colors = Uint32Array.from({ length: size }, () => random() * 2 ** 24);
  const run = (batch: number) => {
    grid.clearVoxels(places[(batch + 1) % BATCHES]);
    grid.setVoxels(places[batch], colors);
  };
  return alone(2 * size, BATCHES, run, () => [...grid.getVoxels(places[0])]);
}

function craters(storage: Storage): Workload {
  const [grid] = terrainScene(storage).grids;
  const run = (batch: number) => {
    const center = [40 + 29 * batch, 470 - 27 * batch, 36];
    grid.fillSphere(center, CRATER_RADIUS, 0x806040);
    grid.clearSphere(center, CRATER_RADIUS);
  };
  return alone(2, 16, run, () => [grid.chunkCount]);
}

async function loading(name: string, environment: Environment): Promise<Workload | undefined> {
  const bytes = (await environment.corpus('models')).get(name);
  if (bytes === undefined) return undefined;
  const scene = new VoxelScene();
  const run = () => {
    for (const grid of scene.grids) scene.removeGrid(grid);
    scene.addModel(readVoxelModel(bytes), { storage: 'sparse' });
  };
  return alone(1, 1, run, () => [scene.grids[0].chunkCount]);
}

export const cases: Case[] = [
  ...STORAGES.flatMap((storage): Case[] => [
    {
      name: `voxel/scatter-${storage}`,
      description: `clearVoxels and setVoxels of 10,000 voxels each, scattered over a ${storage} 512 x 512 terrain.`,
      unit: 'voxel',
      size: 10_000,
      prepare: (size) => scatter(storage, size),
    },
    {
      name: `voxel/craters-${storage}`,
      description: `fillSphere and clearSphere of radius ${CRATER_RADIUS} in that terrain.`,
      unit: 'sphere',
      size: 1,
      prepare: () => craters(storage),
    },
  ]),
  ...['monu10.vox', 'aceofspades.vxl'].map(
    (name): Case => ({
      name: `voxel/load-${name.split('.')[1]}`,
      description: `From the bytes of ${name} to a sparse grid.`,
      unit: 'file',
      size: 1,
      prepare: (_, environment) => loading(name, environment),
    }),
  ),
];
