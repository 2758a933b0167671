import type { Case } from '../harness/case.js';
import { cases as animation } from './animation.js';
import { cases as beatmap } from './beatmap.js';
import { cases as beatmapLoad } from './beatmap-load.js';
import { cases as lpvec3 } from './lpvec3.js';
import { cases as minecraft } from './minecraft.js';
import { cases as packets } from './packets.js';
import { cases as points } from './points.js';
import { cases as processes } from './processes.js';
import { cases as staging } from './staging.js';
import { cases as three } from './three.js';
import { cases as voxelBodies } from './voxel-bodies.js';
import { cases as voxelBuild } from './voxel-build.js';
import { cases as collision } from './voxel-collision.js';
import { cases as voxelLoading } from './voxel-loading.js';
import { cases as voxelRays } from './voxel-rays.js';
import { cases as voxelUpdates } from './voxel-updates.js';

export const cases: Case[] = [
  ...lpvec3,
  ...staging,
  ...packets,
  ...processes,
  ...minecraft,
  ...points,
  ...animation,
  ...three,
  ...beatmap,
  ...beatmapLoad,
  ...voxelBuild,
  ...voxelUpdates,
  ...voxelRays,
  ...collision,
  ...voxelBodies,
  ...voxelLoading,
];

export function caseNamed(name: string): Case {
  const found = cases.find((candidate) => candidate.name === name);
  if (found === undefined) throw new RangeError(`No benchmark case is named ${name}`);
  return found;
}
