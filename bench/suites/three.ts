import { Arena, type Crowd } from 'kinevox/animation';
import { mat4 } from 'wgpu-matrix';
import type { Frames } from '../baselines/three/frames.js';
import type { Case, Contender, Environment, Workload } from '../harness/case.js';
import { generatedHumanoid, HUMANOID_JOINTS, humanoidFrames } from '../inputs/humanoid.js';
import { ORDINARY_ARRAYS } from '../inputs/rigs.js';

/** Room for the rig, and for the texture's last row. */
const SPARE_BYTES = 8 * 2 ** 20;
const CHARACTERS_IN_A_ROW = 32;
/** Browsers round their clock to 0.1 ms, so a run is the mean of several frames. */
const FRAMES_IN_A_RUN = 8;

function placementsOf(count: number): Float32Array {
  const placements = new Float32Array(16 * count);
  for (let i = 0; i < count; i++) {
    const place = mat4.translation([i % CHARACTERS_IN_A_ROW, 0, -Math.floor(i / CHARACTERS_IN_A_ROW)]);
    placements.set(mat4.rotateY(place, i), 16 * i);
  }
  return placements;
}

/** Frames that follow each other at once would fill the GPU's queue, and so be timed at the GPU's pace. */
function millisecondsPerFrame({ draw, finish }: Frames, crowds: Crowd[]): number {
  let sum = 0;
  for (const crowd of crowds) {
    const start = performance.now();
    draw(crowd);
    sum += performance.now() - start;
    finish();
  }
  return sum / crowds.length;
}

async function frameWorkload(count: number, environment: Environment): Promise<Workload | undefined> {
  const three = await environment.threeFrames?.();
  if (three === undefined) return undefined;
  const { name, options } = generatedHumanoid();
  const placements = placementsOf(count);
  const crowds = humanoidFrames(count, FRAMES_IN_A_RUN, ORDINARY_ARRAYS).map((crowd) => ({ ...crowd, placements }));
  const arena = new Arena(SPARE_BYTES + 64 * count * (HUMANOID_JOINTS + 1));
  const rivals: [Pick<Contender, 'role' | 'name'>, Frames][] = [
    [{ role: 'kinevox' }, three.crowdFramesOf(options, count)],
    [{ role: 'optIn' }, three.crowdFramesOf(options, count, arena)],
    [{ role: 'peer', name: 'three.js' }, three.skinnedFramesOf(options, crowds[0])],
  ];
  return {
    items: count,
    batches: 1,
    isSelfTimed: true,
    tolerance: 1e-4,
    contenders: rivals.map(([who, frames]) => ({
      ...who,
      run: () => millisecondsPerFrame(frames, crowds),
      output: frames.output,
    })),
    note: name,
    dispose() {
      for (const [, frames] of rivals) frames.dispose();
    },
  };
}

export const cases: Case[] = [
  {
    name: 'three/frame',
    description:
      'A whole frame in `WebGLRenderer`, until `render` returns: an `InstancedCrowd` of 1,000 characters of 53 joints, against as many `SkinnedMesh`es with mixers.',
    caveat:
      'Both pose and upload every joint, and draw one triangle of each character on 8 by 8 pixels. The GPU finishes each frame before the next starts, and that wait is not counted.',
    unit: 'character',
    size: 1000,
    checkSize: 200,
    targets: { peer: 30 },
    prepare: frameWorkload,
  },
];
