import type { Case } from '../harness/case.js';

// Minecraft
import { cases as lpvec3 } from './lpvec3.js';
import { cases as packets } from './packets.js';

// Points
import { cases as points } from './points.js';

// Beatmaps
import { cases as beatmap } from './beatmap.js';

// Voxel storage
import { cases as voxelBuild } from './voxel-build.js';

// Rays
import { cases as voxelRays } from './voxel-rays.js';

export const cases: Case[] = [
  // Minecraft
  ...lpvec3,
  ...packets,
  // Points
  ...points,
  // Beatmaps
  ...beatmap,
  // Voxel storage
  ...voxelBuild,
  // Rays
  ...voxelRays,
];
