// Replacing and editing the chunks of a pool that is already filled.
import { type OwnedChunk, type Storage, type Triple, VoxelScene } from 'kinevox/voxel';
import type { Case, Contender, Workload } from '../harness/case.js';
import { seededRandom } from '../harness/random.js';
import { terrainChunk, withVoxel } from '../inputs/voxel-chunks.js';
import { join, onlySlot, PYRAMID_POOL, terrain, VSID } from './voxel-pools.js';

const MOVES = 32;

/** A full pool whose chunks are replaced in turn, as when the point moves along x. */
function turnover(poolDims: Triple, chunks: OwnedChunk[], steps: number): Pick<Contender, 'run' | 'output'> {
  const grid = new VoxelScene().addGrid({ vsid: 4, poolDims });
  const [sideX, sideY, sideZ] = poolDims;
  const slots = sideX * sideY * sideZ;
  const indexOf = (turn: number): Triple => [
    Math.floor(turn / (sideY * sideZ)),
    turn % sideY,
    Math.floor(turn / sideY) % sideZ,
  ];
  let turn = 0;
  for (; turn < slots; turn++) grid.refreshChunk(indexOf(turn), chunks[turn % chunks.length]);
  return {
    run() {
      for (let step = 0; step < steps; step++, turn++) {
        grid.evictChunk(indexOf(turn - slots));
        grid.refreshChunk(indexOf(turn), chunks[step % chunks.length]);
      }
    },
    output: () => grid.getChunk(indexOf(turn - 1))?.colors ?? [],
  };
}

/** Each batch takes the voxel of the batch before away, and adds its own. */
function moveOneVoxel(storage: Storage): Workload {
  const chunk = terrainChunk(VSID, 0);
  const random = seededRandom(1);
  const voxels = Array.from({ length: MOVES }, () =>
    Int32Array.of(VSID * random(), VSID * random(), 80 + 20 * random()),
  );
  const color = Uint32Array.of(0xff8000);
  const chunks = voxels.map((voxel) => withVoxel(chunk, VSID, voxel, color[0]));
  const scenes = [new VoxelScene(), new VoxelScene()];
  const [edited, refreshed] = scenes.map((scene) => scene.addGrid({ vsid: VSID, poolDims: [1, 1, 1], storage }));
  // Where a tree's parts lie depends on its past, so a sparse chunk is compared as it reads back.
  const wordsOf = (scene: VoxelScene) =>
    storage === 'dense' ? onlySlot(scene) : join(...Object.values(scene.grids[0].getChunk([0, 0, 0]) ?? {}));
  edited.refreshChunk([0, 0, 0], chunks[0]);
  let last = 0;
  const move = (batch: number) => {
    edited.clearVoxels(voxels[last]);
    edited.setVoxels(voxels[batch], color);
    last = batch;
  };
  return {
    items: 1,
    batches: MOVES,
    contenders: [
      { role: 'kinevox', run: move, output: () => wordsOf(scenes[0]) },
      {
        role: 'peer',
        name: 'refreshChunk of the finished chunk',
        run: (batch) => refreshed.refreshChunk([0, 0, 0], chunks[batch]),
        output: () => wordsOf(scenes[1]),
      },
    ],
  };
}

export const cases: Case[] = [
  {
    name: 'voxel/refresh-evict',
    description:
      'Evicting a chunk and refreshing the next in a full pool of 65,536 slots at vsid 4. Both pools take the same steps, but only the small one fits in cache.',
    unit: 'chunk',
    size: 1024,
    targets: { variant: 0.75 },
    prepare(size) {
      const chunks = terrain(256, 4);
      const contenders: Contender[] = [
        { role: 'kinevox', ...turnover(PYRAMID_POOL, chunks, size) },
        { role: 'variant', name: 'kinevox with a pool of 64 slots', ...turnover([4, 4, 4], chunks, size) },
      ];
      return { items: size, batches: 1, contenders };
    },
  },
  {
    name: 'voxel/edit',
    description: 'Removing one voxel of a 128 x 128 x 256 terrain chunk and adding another, with all its mips.',
    unit: 'move',
    size: 1,
    prepare: () => moveOneVoxel('dense'),
  },
  {
    name: 'voxel/sparse-edit',
    description: 'The same in a sparse grid.',
    unit: 'move',
    size: 1,
    prepare: () => moveOneVoxel('sparse'),
  },
];
