import { decodeLpVec3s, encodeLpVec3s } from 'kinevox/lpvec3';
import type { Case, Contender, Workload } from '../harness/case.js';
import { writing } from '../harness/writing.js';
import { velocities } from '../inputs/minecraft.js';

const SIZE = 65536;
const PAGE = 4096;
/** Close together around the place of the staging window within a page, where bindings/core/copies.ts takes its detour. */
const OFFSETS = [8, 16, 32, 40, 48, 56, 64, 72, 80, 88, 96, 112, 128, 1024, 2048, 4080, 4088];

/** The same call on an array at the start of its buffer, and at each offset. */
function sweep(contenderAt: (doubles: Float64Array) => Contender): Workload {
  const at = (offset: number) => contenderAt(new Float64Array(new ArrayBuffer(24 * SIZE + PAGE), offset, 3 * SIZE));
  const moved = OFFSETS.map((offset) => ({
    ...at(offset),
    role: 'variant' as const,
    name: `kinevox, ${offset} bytes on`,
  }));
  return { items: SIZE, batches: 1, contenders: [at(0), ...moved] };
}

export const cases: Case[] = [
  {
    name: 'staging/out',
    description: 'Decodes LpVec3 into an ordinary array that starts at each of several offsets in its buffer.',
    unit: 'vector',
    size: SIZE,
    prepare() {
      const bytes = encodeLpVec3s(velocities(SIZE));
      return sweep((out) => writing('kinevox', out, () => decodeLpVec3s(bytes, { out }).values.length));
    },
  },
  {
    name: 'staging/in',
    description: 'Encodes LpVec3 from an ordinary array that starts at each of several offsets in its buffer.',
    unit: 'vector',
    size: SIZE,
    prepare() {
      const [given, out] = [velocities(SIZE), new Uint8Array(7 * SIZE)];
      return sweep((xyz) => {
        xyz.set(given);
        return writing('kinevox', out, () => encodeLpVec3s(xyz, { out }).length);
      });
    },
  },
];
