import type { Storage } from 'kinevox/voxel';
import { agreement, createRapierSweeper, loadRapier, RAPIER, toRapier } from '../baselines/rapier.js';
import { type AabbSweep, createPeerSweeper } from '../baselines/voxel-aabb-sweep.js';
import { createJsSweeper } from '../baselines/voxel-sweeps.js';
import { batchesFor, type Case, type Contender, type Environment, type Workload } from '../harness/case.js';
import { playedMap } from '../inputs/maps.js';
import { MAP_SIDE, PLAYER_SIDES, playerSweeps, SWEEP_NUMBERS } from '../inputs/players.js';

/** Rapier's results are held against ours for so many boxes. */
const COMPARED = 1000;

async function sweepWorkload(
  storage: Storage,
  side: number,
  size: number,
  environment: Environment,
): Promise<Workload> {
  const { name, up, sceneIn } = await playedMap(environment);
  const dense = sceneIn('dense');
  const scene = storage === 'dense' ? dense : sceneIn(storage);
  const batches = batchesFor(4 * size);
  const all = playerSweeps(dense, up, size * batches, side);
  const length = size * SWEEP_NUMBERS;
  const sweeps = Array.from({ length: batches }, (_, batch) => all.subarray(batch * length, (batch + 1) * length));
  const [ours, theirs] = [scene.sweepBoxes(sweeps[0]), scene.sweepBoxes(sweeps[0])];
  const outputOf = (hits: typeof ours) => () => [...hits.t, ...hits.normal];
  const sweepInJs = createJsSweeper(dense);
  const contenders: Contender[] = [
    { role: 'kinevox', run: (batch) => scene.sweepBoxes(sweeps[batch], ours), output: outputOf(ours) },
    { role: 'js', run: (batch) => sweepInJs(sweeps[batch], theirs), output: outputOf(theirs) },
  ];
  // The peer gives no colour, so the harness compares none.
  sweepInJs(sweeps[0], theirs);
  if (`${theirs.color}${theirs.cell}` !== `${ours.color}${ours.cell}`) throw new Error('Tuned JS finds other voxels');
  const peer = await environment.peer<{ default: AabbSweep }>('voxel-aabb-sweep');
  if (peer !== undefined) {
    const sweepByPeer = createPeerSweeper(peer.default, dense.grids[0]);
    const run = (batch: number) => sweepByPeer(sweeps[batch], theirs);
    contenders.push({ role: 'peer', name: 'voxel-aabb-sweep', run, output: outputOf(theirs) });
  }
  const hitShare = scene.sweepBoxes(all).grid.filter((id) => id >= 0).length / (size * batches);
  const notes = [`${Math.round(100 * hitShare)}% of the boxes hit, on ${name}`];
  const rapier = side === MAP_SIDE ? await loadRapier(environment) : undefined;
  const map = rapier && toRapier(rapier, dense.grids[0]);
  if (map !== undefined) {
    const sweepInRapier = createRapierSweeper(map, PLAYER_SIDES);
    contenders.push({
      role: 'peer',
      name: RAPIER,
      isApproximate: true,
      run: (batch) => sweepInRapier(sweeps[batch], theirs.t),
    });
    sweepInRapier(sweeps[0].subarray(0, COMPARED * SWEEP_NUMBERS), theirs.t);
    notes.push(agreement(ours.t.subarray(0, COMPARED), theirs.t, 1, 0.001));
  }
  return {
    items: size,
    batches,
    contenders,
    tolerance: 1e-6,
    note: notes.join('. '),
    dispose: () => map?.world.free(),
  };
}

const CROWDED_SIDE = 48;
const TARGETS = { js: 2, peer: 10 };

const works: Omit<Case, 'unit' | 'size'>[] = [
  {
    name: 'voxel/sweeps',
    description:
      'One tick of players who walk or fall on a dense map of 512 x 512 columns. Tuned JS handles only short moves in one grid that is not posed, voxel-aabb-sweep reads a flat bitmap, and neither peer finds a colour.',
    sweep: true,
    targets: TARGETS,
    prepare: (size, environment) => sweepWorkload('dense', MAP_SIDE, size, environment),
  },
  {
    name: 'voxel/sweeps-sparse',
    description: 'The same in a sparse grid. Tuned JS still reads a dense one.',
    targets: TARGETS,
    prepare: (size, environment) => sweepWorkload('sparse', MAP_SIDE, size, environment),
  },
  {
    name: 'voxel/sweeps-crowded',
    description: 'The same on 40 x 40 columns of the dense map, which stay in cache.',
    prepare: (size, environment) => sweepWorkload('dense', CROWDED_SIDE, size, environment),
  },
];

export const cases: Case[] = works.map((work) => ({ ...work, unit: 'box', size: 10_000 }));
