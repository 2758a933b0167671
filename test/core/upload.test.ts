import { Arena } from 'kinevox';
import { expect } from 'vitest';
import { gpuTest, throughGpu } from '../support/gpu.js';

gpuTest('an arena array reaches the GPU without its neighbours', async (device) => {
  const arena = new Arena(1024);
  arena.u32(5).fill(7);
  const values = arena.f32(3);
  values.set([1.5, -2, 1e30]);
  expect(await throughGpu(device, values)).toEqual(Float32Array.of(1.5, -2, 1e30));
});
