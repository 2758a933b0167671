import { Arena, decodeLpVec3s, encodeLpVec3s } from 'kinevox/lpvec3';
import { expect } from 'vitest';
import { gpuTest, throughGpu } from '../support/gpu.js';
import { referenceDecode, referenceEncode } from './reference.js';

gpuTest('decoded vectors go to writeBuffer as they are, laid out as array<vec3f>', async (device) => {
  const list = Array.from({ length: 50 }, (_, i) => [i / 7, -i / 50, (i % 3) / 3]);
  const expected = Float32Array.from(list.flatMap((vector) => [...referenceDecode(referenceEncode(vector)), 0]));
  const bytes = encodeLpVec3s(Float64Array.from(list.flat()));
  for (const out of [new Arena(4096).f32(400), new Float32Array(400)]) {
    expect(await throughGpu(device, decodeLpVec3s(bytes, { out, stride: 4 }).values)).toEqual(expected);
  }
});
