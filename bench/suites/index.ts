import type { Case } from '../harness/case.js';

// Minecraft

// Points

// Beatmaps

// Voxel storage

// Rays

export const cases: Case[] = [
  // Minecraft
  //
  // Points
  //
  // Beatmaps
  //
  // Voxel storage
  //
  // Rays
];
