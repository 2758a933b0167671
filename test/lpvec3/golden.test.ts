import { decodeLpVec3s, encodeLpVec3s, KinevoxError, LpVec3 } from 'kinevox/lpvec3';
import { describe, expect, test } from 'vitest';
import golden from '../fixtures/lpvec3.json';
import { hasCorpus, readCorpus } from '../support/corpus.js';
import { thrownBy } from '../support/errors.js';
import { hex, unhex } from './reference.js';

/** Enough vectors on each side that a batch goes through SIMD. */
const NEIGHBOURS = 21;
const BEFORE = 'f1ff0000ffff'.repeat(NEIGHBOURS);
const around = (vector) =>
  Array(NEIGHBOURS)
    .fill([1, 0, -1])
    .flat()
    .concat(vector, Array(3 * NEIGHBOURS).fill(0));
const aroundHex = (text) => BEFORE + text + '00'.repeat(NEIGHBOURS);

function expectDecoded(text, decoded) {
  const expected = decoded.map(Number);
  const { value, size } = LpVec3.decode(unhex(text));
  expect([value.x, value.y, value.z, size]).toEqual([...expected, text.length / 2]);
  expect([...decodeLpVec3s(unhex(text)).values]).toEqual(expected);
  for (const Type of [Float64Array, Float32Array]) {
    const { values } = decodeLpVec3s(unhex(aroundHex(text)), { out: new Type(200) });
    expect(values).toEqual(Type.from(around(expected)));
  }
}

function expectEncoded(input, rules, text) {
  const vector = input.map(Number);
  expect(hex(new LpVec3(...vector).encode({ rules }))).toBe(text);
  expect(hex(encodeLpVec3s(Float64Array.from(vector), { rules }))).toBe(text);
  expect(hex(encodeLpVec3s(Float64Array.from(around(vector)), { rules }))).toBe(aroundHex(text));
}

describe('golden vectors', () => {
  test('encode under the game rules', () => {
    for (const { input, hex: text } of golden.cases) expectEncoded(input, 'game', text);
  });

  test('encode under the strict rules, or are refused', () => {
    for (const { input, hex: text, mcproto } of golden.cases) {
      if (mcproto?.error === undefined) {
        expectEncoded(input, 'strict', mcproto?.hex ?? text);
        continue;
      }
      const vector = input.map(Number);
      expect(thrownBy(() => new LpVec3(...vector).encode()).code).toBe('out-of-range');
      expect(thrownBy(() => encodeLpVec3s(Float64Array.from(vector)))).toMatchObject({
        code: 'out-of-range',
        index: 0,
      });
      expect(thrownBy(() => encodeLpVec3s(Float64Array.from(around(vector)))).index).toBe(NEIGHBOURS);
    }
  });

  test('decode, and encode again', () => {
    for (const { hex: text, decoded, reencodedHex } of golden.cases) {
      expectDecoded(text, decoded);
      expectEncoded(decoded, 'game', reencodedHex ?? text);
    }
  });

  test.each(golden.malformed)('odd bytes: $what', ({ hex: text, vanilla }) => {
    if (vanilla.error === undefined) {
      expect(LpVec3.decode(unhex(text)).size).toBe(vanilla.size);
      expectDecoded(text.slice(0, 2 * vanilla.size), vanilla.decoded);
      return;
    }
    const alone = thrownBy(() => LpVec3.decode(unhex(text)));
    expect(alone).toBeInstanceOf(KinevoxError);
    expect(alone).toMatchObject({ code: vanilla.error, offset: 0 });
    const inBatch = thrownBy(() => decodeLpVec3s(unhex(BEFORE + text), { count: NEIGHBOURS + 1 }));
    expect(inBatch).toMatchObject({ code: vanilla.error, offset: 6 * NEIGHBOURS, index: NEIGHBOURS });
  });
});

test.skipIf(!hasCorpus)('values from the real game decode, and their inputs encode', () => {
  const { values } = JSON.parse(readCorpus('packets.json'));
  expect(values.length).toBeGreaterThan(0);
  for (const { hex: text, decoded, input } of values) {
    expectDecoded(text, decoded);
    if (input !== undefined) expectEncoded(input, 'game', text);
  }
});
