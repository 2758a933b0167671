// Walkers on a map, and instances that move.
import { type MovedBoxes, type Storage, type Triple, VoxelScene } from 'kinevox/voxel';
import { agreement, createRapierCrowd, createRapierMover, loadRapier, RAPIER, toRapier } from '../baselines/rapier.js';
import { createJsMover } from '../baselines/voxel-mover.js';
import { batchesFor, type Case, type Contender, type Environment, type Workload } from '../harness/case.js';
import { crowdFrames } from '../inputs/instances.js';
import { playedMap } from '../inputs/maps.js';
import { PLAYER_SIDES, STEP_HEIGHT, SWEEP_NUMBERS, walkerTicks } from '../inputs/players.js';
import { concatenate } from '../inputs/slices.js';

/** Rapier's results are held against ours for so many walkers. */
const COMPARED = 1000;

async function walkerWorkload(storage: Storage, size: number, environment: Environment): Promise<Workload> {
  const { name, up, sceneIn } = await playedMap(environment);
  const dense = sceneIn('dense');
  const scene = storage === 'dense' ? dense : sceneIn(storage);
  const ticks = walkerTicks(dense, up, size, batchesFor(4 * size));
  const options = { stepHeight: STEP_HEIGHT, up: [0, 0, up] };
  const [ours, theirs] = [0, 1].map(() => scene.moveBoxes(ticks[0], undefined, options));
  const outputOf = (moved: MovedBoxes) => () => concatenate(Float64Array, [moved.position, moved.ground, moved.normal]);
  const moveInJs = createJsMover(dense, up, STEP_HEIGHT);
  const contenders: Contender[] = [
    { role: 'kinevox', run: (batch) => scene.moveBoxes(ticks[batch], ours, options), output: outputOf(ours) },
    { role: 'js', run: (batch) => moveInJs(ticks[batch], theirs), output: outputOf(theirs) },
  ];
  const standing = ours.ground.filter((id) => id >= 0).length / size;
  const notes = [`${Math.round(100 * standing)}% are on the ground, on ${name}`];
  const rapier = await loadRapier(environment);
  const map = rapier && toRapier(rapier, dense.grids[0]);
  if (map !== undefined) {
    const moveInRapier = createRapierMover(map, PLAYER_SIDES, up, STEP_HEIGHT);
    const run = (batch: number) => moveInRapier(ticks[batch], theirs.position, theirs.ground);
    contenders.push({ role: 'peer', name: RAPIER, isApproximate: true, run });
    moveInRapier(ticks[0].subarray(0, COMPARED * SWEEP_NUMBERS), theirs.position, theirs.ground);
    notes.push(agreement(ours.position.subarray(0, 3 * COMPARED), theirs.position, 3, 0.05));
  }
  const dispose = () => map?.world.free();
  return { items: size, batches: ticks.length, contenders, tolerance: 1e-9, note: notes.join('. '), dispose };
}

const FIGURE_SIDES: Triple = [4, 4, 8];

async function instanceWorkload(size: number, environment: Environment): Promise<Workload> {
  const scene = new VoxelScene();
  const figure = scene.addGrid({ vsid: 4, poolDims: [2, 2, 2], storage: 'sparse' });
  figure.fillBox(
    FIGURE_SIDES.map((side) => -side / 2),
    FIGURE_SIDES.map((side) => side / 2 - 1),
    0xc08040,
  );
  figure.layers = 0;
  const instances = Array.from({ length: size }, () => scene.addInstance(figure));
  const frames = crowdFrames(size);
  const hits = scene.raycast(frames[0].ray);
  const run = (batch: number) => {
    scene.setPoses(instances, frames[batch]);
    scene.raycast(frames[batch].ray, hits);
  };
  const contenders: Contender[] = [{ role: 'kinevox', run, output: () => [hits.grid[0] - instances[0].id, hits.t[0]] }];
  const rapier = await loadRapier(environment);
  const crowd = rapier && createRapierCrowd(rapier, size, FIGURE_SIDES);
  if (crowd !== undefined) {
    let hit: number[] = [];
    const runInRapier = (batch: number) => {
      const { positions, rotations, ray } = frames[batch];
      hit = crowd.move(positions, rotations, ray);
    };
    contenders.push({ role: 'peer', name: RAPIER, run: runInRapier, output: () => hit });
  }
  return { items: size, batches: frames.length, contenders, tolerance: 1e-5, dispose: crowd?.free };
}

const WALKERS = {
  unit: 'walker',
  size: 10_000,
  targets: { js: 2, peer: 20 },
  caveat:
    "Rapier's character controller takes any shape, works in f32 and keeps a gap. Tuned JS reads a dense grid, takes only narrow boxes in one grid that is not posed, and pushes none out. The ratio to it differs widely between runs, and kinevox loses some of them.",
};

export const cases: Case[] = [
  {
    ...WALKERS,
    name: 'voxel/walkers',
    description: 'One tick of players who walk, climb steps, jump and fall on a dense map of 512 x 512 columns.',
    prepare: (size, environment) => walkerWorkload('dense', size, environment),
  },
  {
    ...WALKERS,
    name: 'voxel/walkers-sparse',
    description: 'The same in a sparse grid.',
    prepare: (size, environment) => walkerWorkload('sparse', size, environment),
  },
  {
    name: 'voxel/moving-instances',
    description: 'Moving and turning every instance of a crowd, and casting the next ray.',
    unit: 'instance',
    size: 10_000,
    targets: { peer: 1 },
    caveat: 'Rapier moves cuboids without rigid bodies, and takes the step that its queries need.',
    prepare: instanceWorkload,
  },
];
