import { Arena, type Crowd, Rig } from 'kinevox/animation';
import { GpuRig } from 'kinevox/gpu';
import { createGpuFrames } from '../baselines/rigs/gpu-frames.js';
import { createJsPoser } from '../baselines/rigs/poser.js';
import { createThreePoser } from '../baselines/rigs/three.js';
import { batchesFor, type Case, type Contender, type Environment, type Workload } from '../harness/case.js';
import { timePass } from '../harness/timestamps.js';
import { HUMANOID_JOINTS, humanoid, humanoidFrames } from '../inputs/humanoid.js';
import { type Arrays, crowdFrames, ORDINARY_ARRAYS, type SkinnedRig } from '../inputs/rigs.js';
import { walker } from '../inputs/walker.js';

const JOINTS = 19;
const CHARACTER_FLOATS = 16 * JOINTS;
const TARGETS = { js: 4, peer: 30 };
const TOLERANCE = 1e-4;
/** Room for the rig and the crowd's frames. */
const SPARE_BYTES = 8 * 2 ** 20;
/** Of a larger crowd, so many are compared, evenly spread. three.js is left out there: it would take gigabytes. */
const CHECKED_CHARACTERS = 1000;
const GPU_CHECKED_CHARACTERS = 32;

/** A rig, and the way to make frames of a crowd of it. */
interface Cast {
  name: string;
  options: SkinnedRig;
  framesOf(count: number, frames: number, arrays: Arrays): Crowd[];
}

async function walkers(environment: Environment, isBlended: boolean): Promise<Cast> {
  return {
    ...(await walker(environment)),
    framesOf: (count, frames, arrays) => crowdFrames(count, frames, isBlended, arrays),
  };
}

async function humanoids(environment: Environment, isLayered: boolean): Promise<Cast> {
  const { name, options, spine } = await humanoid(environment);
  const upperBody = isLayered ? new Rig(options).subtreeMask(spine) : undefined;
  return { name, options, framesOf: (count, frames, arrays) => humanoidFrames(count, frames, arrays, upperBody) };
}

function takeChecked(out: Float32Array, count: number): Float32Array {
  const floats = out.length / count;
  const checked = new Float32Array(Math.min(count, CHECKED_CHARACTERS) * floats);
  const stride = Math.floor(out.length / checked.length);
  for (let at = 0; at < checked.length; at += floats) checked.set(out.subarray(at * stride, at * stride + floats), at);
  // Contenders share `out`, and the next must not pass with this one's result.
  out.fill(0);
  return checked;
}

async function crowdWorkload(
  items: number,
  { name, options, framesOf }: Cast,
  environment: Environment,
): Promise<Workload> {
  const count = items / options.joints.length;
  const batches = batchesFor(items);
  const arena = new Arena(SPARE_BYTES + 64 * items);
  const arenaFrames = framesOf(count, batches, arena);
  const frames = framesOf(count, batches, ORDINARY_ARRAYS);
  const arenaOut = arena.f32(16 * items);
  const out = new Float32Array(16 * items);
  const arenaRig = new Rig({ ...options, arena });
  const rig = new Rig(options);
  const poseInJs = createJsPoser(options, out);
  const output = () => takeChecked(out, count);
  const contenders: Contender[] = [
    { role: 'kinevox', run: (batch) => rig.pose(frames[batch], out), output },
    {
      role: 'optIn',
      run: (batch) => arenaRig.pose(arenaFrames[batch], arenaOut),
      output: () => takeChecked(arenaOut, count),
    },
    { role: 'js', run: (batch) => poseInJs(frames[batch]), output },
    { role: 'copy', run: () => out.set(arenaOut) },
  ];
  const three = count > CHECKED_CHARACTERS ? undefined : await environment.peer<typeof import('three')>('three');
  if (three !== undefined) {
    const poseInThree = createThreePoser(three, options, count, out);
    contenders.push({ role: 'peer', name: 'three.js', run: (batch) => poseInThree(frames[batch]), output });
  }
  return { items, batches, contenders, tolerance: TOLERANCE, note: name };
}

async function gpuWorkload(items: number, environment: Environment): Promise<Workload | undefined> {
  const adapter = await environment.device();
  if (adapter === undefined) return undefined;
  const { device } = adapter;
  const count = items / JOINTS;
  const batches = batchesFor(items);
  const { name, options } = await walker(environment);
  const frames = crowdFrames(count, batches, false, ORDINARY_ARRAYS);
  const rig = new Rig(options);
  const gpuRig = new GpuRig(device, rig);
  const out = new Float32Array(count * CHARACTER_FLOATS);
  const gpuFrames = createGpuFrames(device, rig, gpuRig, out, 4 * GPU_CHECKED_CHARACTERS * CHARACTER_FLOATS);
  const frameBy = (pose: (crowd: Crowd) => Promise<ArrayBuffer>) => {
    let checked = new ArrayBuffer(0);
    return {
      async run(batch: number) {
        checked = await pose(frames[batch]);
      },
      output: () => new Float32Array(checked),
    };
  };
  const passTime = await timePass(device, (encoder, timestampWrites) =>
    gpuRig.pose(frames[0], encoder, { timestampWrites }),
  );
  const timing =
    passTime === undefined
      ? 'no timestamp queries'
      : `the pass takes ${(passTime / 1e6).toFixed(3)} ms by timestamp queries`;
  return {
    items,
    batches,
    tolerance: TOLERANCE,
    contenders: [
      { role: 'kinevox', ...frameBy(gpuFrames.poseOnGpu) },
      { role: 'peer', name: 'Rig.pose and writeBuffer', ...frameBy(gpuFrames.poseAndUpload) },
    ],
    note: `${name}, on ${adapter.name}; ${timing}`,
    dispose: gpuFrames.destroy,
  };
}

export const cases: Case[] = [
  {
    name: 'animation/crowd',
    description: 'Skinning matrices for 1,000 characters of 19 joints, each at its own looping time.',
    unit: 'joint',
    size: 1000 * JOINTS,
    targets: TARGETS,
    prepare: async (size, environment) => crowdWorkload(size, await walkers(environment, false), environment),
  },
  {
    name: 'animation/crowd-blend',
    description: 'Skinning matrices for 1,000 characters of 19 joints, each a blend of two clips.',
    unit: 'joint',
    size: 1000 * JOINTS,
    targets: TARGETS,
    prepare: async (size, environment) => crowdWorkload(size, await walkers(environment, true), environment),
  },
  {
    name: 'animation/humanoid',
    description: 'Skinning matrices for 1,000 humanoids of 53 joints, each playing one of eight clips.',
    unit: 'joint',
    size: 1000 * HUMANOID_JOINTS,
    targets: TARGETS,
    prepare: async (size, environment) => crowdWorkload(size, await humanoids(environment, false), environment),
  },
  {
    name: 'animation/humanoid-layers',
    description: 'The same humanoids, each with three blended clips, a fourth on its upper body, and an additive one.',
    unit: 'joint',
    size: 1000 * HUMANOID_JOINTS,
    targets: { js: TARGETS.js, peer: 60 },
    prepare: async (size, environment) => crowdWorkload(size, await humanoids(environment, true), environment),
  },
  {
    name: 'animation/crowd-large',
    description: 'Skinning matrices for 100,000 characters of 19 joints, 122 MB a frame.',
    unit: 'joint',
    size: 100_000 * JOINTS,
    targets: { js: TARGETS.js },
    prepare: async (size, environment) => crowdWorkload(size, await walkers(environment, false), environment),
  },
  {
    name: 'animation/crowd-wgsl',
    description: '`GpuRig` on 1,000 characters of 19 joints, from the call until the device has finished.',
    unit: 'joint',
    size: 1000 * JOINTS,
    prepare: gpuWorkload,
  },
];
