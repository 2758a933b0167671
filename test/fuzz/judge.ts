import { isDeepStrictEqual } from 'node:util';
import { Arena, KinevoxError } from 'kinevox';

const FENCE_BYTES = 48;
const FENCE_VALUE = 0xa5;

/** An arena that puts a fence on both sides of every array, right up to its first and last element. */
class FencedArena extends Arena {
  fences: Uint8Array[] = [];

  fenced(method: string, length: number) {
    const size = super[method](0).BYTES_PER_ELEMENT;
    const whole = super[method](length + (2 * FENCE_BYTES) / size);
    for (const offset of [0, whole.byteLength - FENCE_BYTES]) {
      this.fences.push(new Uint8Array(whole.buffer, whole.byteOffset + offset, FENCE_BYTES).fill(FENCE_VALUE));
    }
    return whole.subarray(FENCE_BYTES / size, FENCE_BYTES / size + length);
  }

  u8 = (length) => this.fenced('u8', length);
  u32 = (length) => this.fenced('u32', length);
  i32 = (length) => this.fenced('i32', length);
  f32 = (length) => this.fenced('f32', length);
  f64 = (length) => this.fenced('f64', length);
}

/** Runs inputs through a target, and throws at anything but a result or a KinevoxError. */
export async function createJudge(target, seeds: Uint8Array[]) {
  const arena = new FencedArena(2 ** 28);

  async function attempt(input: Uint8Array) {
    arena.reset();
    arena.fences = [];
    const outcome = await (async () => ({ result: await target.run(input.slice(), arena) }))().catch((error) => {
      if (error instanceof KinevoxError) return { refusal: error };
      throw error;
    });
    if (arena.fences.some((fence) => fence.some((byte) => byte !== FENCE_VALUE))) {
      throw new Error('A neighbour of an arena array was overwritten');
    }
    return outcome;
  }

  const expected = [];
  for (const seed of seeds) {
    const { result, refusal } = await attempt(seed);
    if (refusal) throw new Error(`A seed is not valid: ${refusal.message}`);
    expected.push(structuredClone(result));
  }

  /** Returns whether the input was accepted. A valid input follows it, to show that no damage stayed behind. */
  return async (input: Uint8Array, index: number) => {
    const { refusal } = await attempt(input);
    const next = index % seeds.length;
    if (!isDeepStrictEqual(structuredClone((await attempt(seeds[next])).result), expected[next])) {
      throw new Error(`Seed ${next} gave another result after this input`);
    }
    return refusal === undefined;
  };
}
