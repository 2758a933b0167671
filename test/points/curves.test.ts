import { Arena, Curves, compileCurves, KinevoxError } from 'kinevox/points';
import { describe, expect, test } from 'vitest';
import { detached, guarded, shared } from '../support/arrays.js';
import { thrownBy } from '../support/errors.js';
import { gpuTest, throughGpu } from '../support/gpu.js';

const SOURCES = [
  {
    kind: 'linear',
    points: [
      [0, 0],
      [8, 1],
    ],
  },
  {
    kind: 'vec3',
    points: [
      [0, 0, 0, 0],
      [4, 8, 12, 1, 'easeInQuad'],
    ],
  },
  { kind: 'vec4', points: [1, 2, 3, 4] },
];
const IDS = Uint32Array.of(1, 0, 2);
const TIMES = Float32Array.of(0.5, 0.25, 9);
const SAMPLES = Float32Array.of(1, 2, 3, 0, 2, 0, 0, 0, 1, 2, 3, 4);

describe('compileCurves', () => {
  test('takes an empty list', () => {
    const curves = compileCurves([]);
    expect(curves).toBeInstanceOf(Curves);
    expect([curves.count, curves.sampleAll(0).length]).toEqual([0, 0]);
    expect(curves.sample(new Uint32Array(0), new Float32Array(0))).toHaveLength(0);
    expect(() => curves.sample(new Uint32Array(1), new Float32Array(1))).toThrow(RangeError);
  });

  test.each([
    ['an object', { turn: [0, 90, 0] }],
    ['a Map', new Map([['turn', [0, 90, 0]]])],
  ])('reads a name in %s anew for each kind', (_, definitions) => {
    const sources = ['vec3', 'rotation', 'vec3'].map((kind) => ({ kind, points: 'turn' }));
    const half = Math.fround(Math.SQRT1_2);
    expect([...compileCurves(sources, { definitions }).sampleAll(0)]).toEqual([
      0,
      90,
      0,
      0,
      0,
      half,
      0,
      half,
      0,
      90,
      0,
      0,
    ]);
  });

  test('places a fault of a named definition in that definition', () => {
    const definitions = { fade: [[0, 0], [1]] };
    expect(
      thrownBy(() => compileCurves([SOURCES[0], { kind: 'linear', points: 'fade' }], { definitions })),
    ).toMatchObject({
      code: 'wrong-count',
      index: 1,
      path: 'definitions.fade[1]',
      message: 'curve 1, key 1: expected 2 numbers for a linear key (the last is its time), got 1',
    });
  });

  test('stores points once however many curves share them', () => {
    const points = Array.from({ length: 1000 }, (_, key) => [key, key]);
    const arena = new Arena(200_000);
    const curves = compileCurves(Array(1000).fill({ kind: 'linear', points }), { arena });
    expect(curves.sample(Uint32Array.of(999), Float32Array.of(765.5))[0]).toBe(765.5);
  });

  test('does not follow later changes to the points', () => {
    const points = [['baseCombo', [1, 'opAdd'], 0]];
    const curves = compileCurves([{ kind: 'linear', points }]);
    points[0][1][0] = 100;
    curves.setBase('baseCombo', [5]);
    expect(curves.sampleAll(0)[0]).toBe(6);
  });

  test.each([
    [[{}], TypeError, 'curves must be an array'],
    [[[null]], TypeError, 'curves[0] must be an object'],
    [[[{ kind: 'vec2', points: [0, 0] }]], RangeError, 'curves[0].kind must be one of'],
    [[Array(16_000_001)], RangeError, 'curves.length must be'],
    [[SOURCES, null], TypeError, 'options must be an object'],
    [[SOURCES, { arena: {} }], TypeError, 'arena must be an Arena'],
    [[SOURCES, { definitions: [] }], TypeError, 'definitions must be an object'],
    [[SOURCES, { arena: new Arena(64) }], RangeError, 'The arena is full'],
  ])('refuses wrong arguments %#', (args, Type, message) => {
    const error = thrownBy(() => compileCurves(...args));
    expect(error).toBeInstanceOf(Type);
    expect(error.message).toContain(message);
  });
});

describe('sample', () => {
  const curves = compileCurves(SOURCES);

  test('returns an array of its own without out', () => {
    const first = curves.sample(IDS, TIMES);
    curves.sample(IDS, new Float32Array(3));
    expect(first).toEqual(SAMPLES);
    expect(first.buffer.byteLength).toBe(first.byteLength);
  });

  test('works on shared buffers and on arrays of another arena', () => {
    const out = shared(Float32Array, Array(12).fill(0));
    expect([...curves.sample(shared(Uint32Array, IDS), shared(Float32Array, TIMES), out)]).toEqual([...SAMPLES]);
    const other = new Arena(4096);
    const arrays = [
      guarded(Uint32Array, IDS, other),
      guarded(Float32Array, TIMES, other),
      guarded(Float32Array, 12, other),
    ];
    const inArena = compileCurves(SOURCES, { arena: new Arena(4096) });
    expect(inArena.sample(...arrays.map(({ array }) => array))).toEqual(SAMPLES);
    arrays[2].expectIntact();
  });

  test.each([0, 5, 15, 16, 4095, 4096, 9000, 9002])('refuses a bad id at %i before it writes anything', (index) => {
    for (const id of [3, 2 ** 31, 2 ** 32 - 1]) {
      const ids = new Uint32Array(9003);
      ids[index] = id;
      const out = new Float32Array(4 * ids.length).fill(7);
      const error = thrownBy(() => curves.sample(ids, new Float32Array(ids.length), out));
      expect(error).toBeInstanceOf(RangeError);
      expect(error).toMatchObject({ code: 'id-out-of-range', index, message: expect.stringContaining(`got ${id}`) });
      expect(out.every((value) => value === 7)).toBe(true);
    }
  });

  const block = new Float32Array(12);
  test.each([
    [[[0], TIMES], TypeError, 'ids must be a Uint32Array'],
    [[IDS, new Float64Array(3)], TypeError, 'times must be a Float32Array'],
    [[IDS, new Float32Array(2)], RangeError, 'times.length must be 3'],
    [[IDS, TIMES, []], TypeError, 'out must be a Float32Array'],
    [[IDS, TIMES, new Float32Array(11)], RangeError, 'item 2 does not fit'],
    [[IDS, block.subarray(9), block], RangeError, 'out must not overlap times'],
    [[new Uint32Array(block.buffer, 0, 3), TIMES, block], RangeError, 'out must not overlap ids'],
    [[detached(Uint32Array), new Float32Array(0)], TypeError, 'detached'],
    [[IDS, TIMES, detached(Float32Array)], TypeError, 'detached'],
  ])('refuses wrong arguments %#', (args, Type, message) => {
    const error = thrownBy(() => curves.sample(...args));
    expect(error).toBeInstanceOf(Type);
    expect(error.message).toContain(message);
  });
});

describe('sampleAll', () => {
  test.each([1, 2, 3, 255, 258, 4099])('gives each of %i curves its own place', (count) => {
    const arena = new Arena(1 << 21);
    const sources = Array.from({ length: count }, (_, id) => ({
      kind: 'linear',
      points: [
        [id, 0],
        [id + 1, 1],
      ],
    }));
    const curves = compileCurves(sources, { arena });
    for (const place of [undefined, arena]) {
      const out = guarded(Float32Array, 4 * count + 4, place);
      const samples = curves.sampleAll(0.5, out.array).subarray(0, 4 * count);
      expect([...samples]).toEqual(sources.flatMap((_, id) => [id + 0.5, 0, 0, 0]));
      out.expectIntact(4 * count);
    }
  });

  test('refuses a time that is no number and a short out', () => {
    expect(() => compileCurves(SOURCES).sampleAll('0')).toThrow('time must be a number');
    expect(() => compileCurves(SOURCES).sampleAll(0, new Float32Array(8))).toThrow('out must hold at least 12');
  });
});

describe('memory', () => {
  test('curves throw once their arena is reset', () => {
    const arena = new Arena(4096);
    const curves = compileCurves(SOURCES, { arena });
    arena.reset();
    const uses = [() => curves.sample(IDS, TIMES), () => curves.sampleAll(0), () => curves.advance(0)];
    for (const use of [...uses, () => curves.setBase('baseCombo', [1])]) {
      expect(thrownBy(use)).toBeInstanceOf(KinevoxError);
      expect(thrownBy(use).code).toBe('arena-reset');
    }
  });

  test('curves keep their bases after others have pushed them out of WASM memory', () => {
    const curves = compileCurves([{ kind: 'linear', points: ['baseCombo'] }]);
    curves.setBase('baseCombo', [42]);
    expect(curves.sampleAll(0)[0]).toBe(42);
    const crowd = Array(300_000).fill(SOURCES[0]);
    for (let i = 0; i < 6; i++) expect(compileCurves(crowd).sample(IDS, TIMES)[0]).toBe(4);
    expect(curves.sampleAll(0)[0]).toBe(42);
  });
});

gpuTest('samples go to writeBuffer as they are', async (device) => {
  const arena = new Arena(4096);
  const curves = compileCurves(SOURCES, { arena });
  expect(await throughGpu(device, curves.sample(IDS, TIMES, arena.f32(12)))).toEqual(SAMPLES);
  expect(await throughGpu(device, curves.sample(IDS, TIMES))).toEqual(SAMPLES);
});
