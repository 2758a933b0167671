import type { Case } from '../harness/case.js';

// Minecraft

// Points
import { cases as points } from './points.js';

// Beatmaps

// Voxel storage

// Rays

export const cases: Case[] = [
  // Minecraft
  //
  // Points
  ...points,
  // Beatmaps
  //
  // Voxel storage
  //
  // Rays
];
