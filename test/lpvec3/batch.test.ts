import fc from 'fast-check';
import { Arena, decodeLpVec3s, encodeLpVec3s } from 'kinevox/lpvec3';
import { expect, test } from 'vitest';
import { seededRandom } from '../../bench/harness/random.js';
import { FEW_VECTORS, PIECE_VECTORS, SMALL_VECTORS } from '../../bindings/lpvec3/kernel.js';
import { guarded } from '../support/arrays.js';
import { hex, referenceDecode, referenceEncode, referenceValue, vectors, wildVectors, wireBytes } from './reference.js';

const arenas = [new Arena(1 << 22), new Arena(1 << 22)];
const place = fc.constantFrom(undefined, ...arenas);
const layout = fc.record({
  Type: fc.constantFrom(Float64Array, Float32Array),
  stride: fc.constantFrom(3, 4),
  from: place,
  to: place,
});
const lists = (item) => fc.array(item, { maxLength: 90, size: 'max' });
const sameBytes = (a, b) => Buffer.from(a.slice().buffer).equals(Buffer.from(b.slice().buffer));

function checkEncode(list, rules, { Type, stride, from, to }) {
  for (const arena of arenas) arena.reset();
  const padded = list.flatMap((vector) => [...vector, Number.NaN].slice(0, stride));
  const expected = list.flatMap((vector) => referenceEncode([...Type.from(vector)], rules));
  const xyz = guarded(Type, padded, from).array;
  const out = guarded(Uint8Array, expected.length + (list.length % 3), to);
  expect(hex(encodeLpVec3s(xyz, { out: out.array, stride, rules }))).toBe(hex(expected));
  out.expectIntact(expected.length);
  expect(hex(encodeLpVec3s(xyz, { stride, rules }))).toBe(hex(expected));
}

function checkDecode(encoded, count, { Type, stride, from, to }) {
  for (const arena of arenas) arena.reset();
  const wanted = encoded.slice(0, count);
  const expected = wanted.flatMap((bytes) => [...referenceDecode(bytes), 0].slice(0, stride));
  const bytes = guarded(Uint8Array, encoded.flat(), from).array;
  const out = guarded(Type, expected.length + (encoded.length % 9), to);
  const result = decodeLpVec3s(bytes, { out: out.array, stride, count });
  expect([result.count, result.bytesRead]).toEqual([wanted.length, wanted.flat().length]);
  expect(sameBytes(result.values, Type.from(expected))).toBe(true);
  out.expectIntact(expected.length);
  const { values } = decodeLpVec3s(bytes, { stride, count });
  expect(sameBytes(values, Float64Array.from(expected))).toBe(true);
  expect(values.buffer.byteLength).toBe(values.byteLength);
}

test('encodes as the reference does under the game rules', () => {
  fc.assert(fc.property(lists(wildVectors), layout, (list, shape) => checkEncode(list, 'game', shape)));
});

test('encodes as the reference does under the strict rules', () => {
  // The largest magnitude, as an f32, rounds out of range.
  const inRange = vectors.filter((vector) => !vector.some((value) => Math.abs(Math.fround(value)) >= 2 ** 34));
  fc.assert(fc.property(lists(inRange), layout, (list, shape) => checkEncode(list, 'strict', shape)));
});

test('decodes any well-formed bytes as the reference does, all or a count', () => {
  const code = fc.oneof(fc.nat(32767), fc.constantFrom(0, 16383, 32766, 32767));
  const scale = fc.oneof(fc.nat(4), fc.nat(4), fc.nat(600), fc.nat(2 ** 34 - 1));
  const raw = fc.tuple(fc.tuple(code, code, code), scale).map((fields) => wireBytes(...fields));
  const encoded = fc.oneof(
    vectors.map((vector) => referenceEncode(vector)),
    raw.filter((bytes) => bytes[0] !== 0),
  );
  const check = (list, count, shape) =>
    checkDecode(list, count === null ? undefined : count % (list.length + 1), shape);
  fc.assert(fc.property(lists(encoded), fc.option(fc.nat(), { freq: 2 }), layout, check), { numRuns: 200 });
});

test.each([FEW_VECTORS, PIECE_VECTORS, SMALL_VECTORS])(
  'works on both sides of the change of path at %i vectors',
  (threshold) => {
    // The decoder goes by bytes: a zero vector has one, and one up to 3 has six.
    const kinds = [wildVectors, fc.constant([0, 0, 0]), fc.constant([0.25, -3, 1])];
    const lengths = [threshold, threshold + 1, 6 * threshold, 6 * threshold + 1];
    for (const list of kinds.flatMap((kind) => lengths.map((length) => fc.sample(kind, length)))) {
      const encoded = list.map((vector) => referenceEncode(vector));
      for (const shape of fc.sample(layout, 4)) {
        checkEncode(list, 'game', shape);
        checkDecode(encoded, undefined, shape);
      }
    }
  },
);

test('works across blocks and pieces', () => {
  const random = seededRandom(3);
  const count = PIECE_VECTORS + 301;
  const tame = Array.from({ length: count }, () => [0, 1, 2].map(() => 9 * random() ** 4 - 0.5));
  const lengthy = [
    fc.sample(wildVectors, count),
    tame,
    Array(count).fill([0, 0, 0]),
    Array(count).fill([1e10, -3e9, 7]),
  ];
  // A piece of four f64 a vector fills its half of the window to the last byte.
  const widest = lengthy.map(() => ({ Type: Float64Array, stride: 4 }));
  for (const [i, shape] of [...widest, ...fc.sample(layout, 8)].entries()) {
    const list = lengthy[i % 4];
    const encoded = list.map((vector) => referenceEncode(vector));
    checkEncode(list, 'game', shape);
    checkDecode(encoded, undefined, shape);
  }
});

test('decoding without a division is exact for every code, in f32 for every short scale too', () => {
  const codes = Array.from({ length: 32768 }, (_, code) => [code, 32767 - code, (code * 5) % 32768]);
  const flat = Int32Array.from(codes.flat());
  const narrow = Uint8Array.from(codes.flatMap((three) => wireBytes(three, 1)));
  const wide = Uint8Array.from(codes.flatMap((three) => wireBytes(three, 4)));
  const singles = new Float32Array(flat.length);
  let wrong = 0;
  for (let scale = 1; scale <= 511; scale++) {
    const [bytes, size] = scale < 4 ? [narrow, 6] : [wide, 7];
    for (let at = 0; at < bytes.length; at += size) {
      bytes[at] = (bytes[at] & ~3) | (scale & 3);
      if (size === 7) bytes[at + 6] = scale >> 2;
    }
    decodeLpVec3s(bytes, { out: singles });
    // In f64 the scale is the last factor, as in the rule, so a few scales stand for all.
    const doubles = scale % 102 === 1 ? decodeLpVec3s(bytes).values : undefined;
    wrong += countWrong(flat, scale, singles, doubles);
  }
  expect(wrong).toBe(0);
});

function countWrong(codes, scale, singles, doubles) {
  const exactly = referenceValue;
  let wrong = 0;
  for (let i = 0; i < codes.length; i++) {
    const value = exactly(codes[i], scale);
    if (singles[i] !== Math.fround(value) || (doubles !== undefined && doubles[i] !== value)) wrong++;
  }
  return wrong;
}

test('encoding with a reciprocal is exact at and beside ties', () => {
  const random = seededRandom(5);
  const list = Array.from({ length: 30000 }, (_, i) => {
    const scale = 1 + Math.floor(random() ** 3 * 200);
    const tie = ((Math.floor(random() * 32766) + 0.5) / 16383 - 1) * scale;
    const vector = [0, 0, 0];
    vector[i % 3] = tie + (i % 5 === 0 ? 0 : (random() - 0.5) * scale * 2 ** (-24 - 30 * random()));
    vector[(i + 1) % 3] = scale;
    return vector;
  });
  checkEncode(list, 'game', { Type: Float64Array, stride: 3 });
});
