import { deepStrictEqual } from 'node:assert';
import { decodeLpVec3s, LpVec3 } from 'kinevox/lpvec3';
import { referenceEncode } from '../../lpvec3/reference.js';
import type { FuzzTarget } from '../target.js';

const seed = (count: number, size: (i: number) => number) =>
  Uint8Array.from(
    Array.from({ length: count }, (_, i) => referenceEncode([size(i), -size(i) / 3, size(i) / 7])).flat(),
  );

export default {
  format: 'bytes',
  seeds: () => [
    seed(3, (i) => i),
    seed(60, (i) => i % 6),
    seed(40, (i) => 2 ** (i - 5)),
    seed(700, (i) => Math.sin(i)),
  ],
  run(input, arena) {
    const { values, count } = decodeLpVec3s(input);
    const oneByOne = new Float64Array(3 * count);
    for (let at = 0, offset = 0; offset < input.length; at += 3) {
      const { value, size } = LpVec3.decode(input, offset);
      oneByOne.set([value.x, value.y, value.z], at);
      offset += size;
    }
    deepStrictEqual(values, oneByOne);
    const bytes = arena.u8(input.length);
    bytes.set(input);
    deepStrictEqual(decodeLpVec3s(bytes, { out: arena.f32(3 * count) }).values, Float32Array.from(values));
    return decodeLpVec3s(bytes, { out: arena.f64(4 * count), stride: 4 }).values.join();
  },
} satisfies FuzzTarget;
