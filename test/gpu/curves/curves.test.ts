import fc from 'fast-check';
import { compileTracks } from 'kinevox/animation';
import { GpuCurves } from 'kinevox/gpu';
import { Arena, compileCurves } from 'kinevox/points';
import { describe, expect } from 'vitest';
import { anyTrack, corpusTracks, requestsFor, track } from '../../animation/tracks/inputs.js';
import { gap, magnitudeOf, sampleTrack } from '../../animation/tracks/reference.js';
import { anyCurve, around, EASING_NAMES } from '../../points/arbitraries.js';
import { definitionsOf, timesOf } from '../../points/corpus.js';
import { WIDTHS } from '../../points/reference.js';
import { guarded, shared } from '../../support/arrays.js';
import { hasCorpus, listCorpus } from '../../support/corpus.js';
import { thrownBy } from '../../support/errors.js';
import { gpuTest } from '../../support/gpu.js';

const pairsOf = (sources, timesFor) => {
  const pairs = sources.flatMap((source, id) => [...timesFor(source)].map((time) => [id, time]));
  return [Uint32Array.from(pairs, ([id]) => id), Float32Array.from(pairs, ([, time]) => time)];
};

/** Holds each sample on the device to WASM's, within 1e-4 of that sample's magnitude or of 1. */
async function expectAgreement(gpuCurves, curves, ids, times) {
  const [actual, expected] = [await gpuCurves.sample(ids, times), curves.sample(ids, times)];
  expect(actual).toHaveLength(4 * ids.length);
  for (let i = 0; i < ids.length; i++) {
    const [ours, theirs] = [actual, expected].map((all) => all.subarray(4 * i, 4 * i + 4));
    if (gap(ours, theirs) <= 1e-4 * Math.max(1, gap(theirs, []))) continue;
    expect([...ours], `curve ${ids[i]} at ${times[i]}`).toEqual([...theirs]);
  }
}

const expectOnDevice = (device, curves, requests) =>
  expectAgreement(new GpuCurves(device, curves), curves, ...requests);
const first = (gpuCurves, count) => gpuCurves.sample(Uint32Array.from(Array(count).keys()), new Float32Array(count));

gpuTest('random Heck curves agree with WASM, on and next to every key and at times that are not finite', (device) => {
  const sources = fc.sample(anyCurve, 200);
  const timesFor = ({ kind, points }) => [
    ...timesOf({ kind, points }),
    ...points.flatMap((key) => around(key[WIDTHS[kind]])),
    ...[-Infinity, Infinity, NaN],
  ];
  return expectOnDevice(device, compileCurves(sources), pairsOf(sources, timesFor));
});

gpuTest('every easing agrees with WASM on lines, arcs, splines and HSV', (device) => {
  const sources = EASING_NAMES.flatMap((easing) => [
    {
      kind: 'linear',
      points: [
        [0, 0],
        [1, 1, easing],
      ],
    },
    {
      kind: 'rotation',
      points: [
        [0, 0, 0, 0],
        [10, 179, 0, 1, easing],
      ],
    },
    {
      kind: 'rotation',
      points: [
        [0, 0, 0, 0],
        [10, 20, 5, 1, easing],
      ],
    },
    {
      kind: 'vec3',
      points: [
        [0, 1, 2, 0],
        [3, -1, 0, 1, easing, 'splineCatmullRom'],
        [0, 0, 5, 2],
      ],
    },
    {
      kind: 'vec4',
      points: [
        [1, 0, 0, 1, 0],
        [2, 0, 0.1, 0, 1, easing, 'lerpHSV'],
      ],
    },
  ]);
  const times = Array.from({ length: 102 }, (_, step) => step / 101);
  return expectOnDevice(
    device,
    compileCurves(sources),
    pairsOf(sources, () => times),
  );
});

gpuTest('a jump at time 0 happens there, though its bound is a denormal', async (device) => {
  const curves = compileCurves([
    {
      kind: 'linear',
      points: [
        [3, 0],
        [7, 0],
      ],
    },
  ]);
  const out = await new GpuCurves(device, curves).sample(new Uint32Array(3), Float32Array.of(-1e-30, -0, 0));
  expect([out[0], out[4], out[8]]).toEqual([3, 7, 7]);
});

gpuTest('random tracks, a long one and a cubic through zero agree with WASM', (device) => {
  const times = Array.from({ length: 2000 }, (_, key) => key / 30);
  const flip = [0, 0, 0, 0, 0, 0.6, 0, 0.8, 0, 0, 0, 0, 0, 0, 0, 0, 0, -0.6, 0, -0.8, 0, 0, 0, 0];
  const tracks = [
    ...fc.sample(anyTrack, 200),
    track('linear', times, times.map(Math.sin)),
    track('quaternion', [0, 1], flip, 'CUBICSPLINE'),
  ];
  return expectOnDevice(device, compileTracks(tracks), requestsFor(tracks));
});

describe('sync', () => {
  const filler = (seed) => ({ kind: 'linear', points: Array.from({ length: 40 }, (_, key) => [seed, key]) });
  const sources = [
    {
      kind: 'vec3',
      points: [
        ['baseHeadPosition', 0],
        [1, 1, 1, 1, 'splineCatmullRom'],
      ],
    },
    filler(1),
    { kind: 'linear', points: ['baseEnergy.s2'] },
    { kind: 'linear', points: ['baseHeadPosition.y'] },
    filler(2),
  ];
  const requests = pairsOf(sources, () => [0, 0.3, 1]);

  gpuTest('uploads only the curves that a base has changed, to each copy on its own', async (device) => {
    const curves = compileCurves(sources);
    curves.setBase('baseEnergy', [1]);
    const [early, late] = [new GpuCurves(device, curves), new GpuCurves(device, curves)];
    expect(early.sync()).toBe(0);
    curves.setBase('baseCombo', [5]);
    expect(early.sync()).toBe(0);
    curves.setBase('baseHeadPosition', [4, 5, 6]);
    // Sampling in WASM first must not hide the change.
    curves.sampleAll(0);
    expect([early.sync(), early.sync()]).toEqual([5 * 48, 0]);
    curves.advance(0);
    curves.setBase('baseEnergy', [0]);
    curves.advance(0.25);
    expect(early.sync()).toBe(48);
    expect(late.sync()).toBe(6 * 48);
    for (const copy of [early, late]) {
      const out = await first(copy, 4);
      expect([out[0], out[8], out[12]]).toEqual([4, 0.5, 5]);
      await expectAgreement(copy, curves, ...requests);
    }
  });

  gpuTest('sample syncs, and sees its inputs and the bases as they are at the call', async (device) => {
    const curves = compileCurves(sources, { arena: new Arena(1 << 16) });
    const gpuCurves = new GpuCurves(device, curves);
    const ids = Uint32Array.of(3);
    const pending = [1, 2].map((y) => {
      curves.setBase('baseHeadPosition', [0, y, 0]);
      return gpuCurves.sample(ids, Float32Array.of(0));
    });
    ids[0] = 0;
    expect((await Promise.all(pending)).map(([y]) => y)).toEqual([1, 2]);
  });

  gpuTest('the copy outlives the arena of its curves', async (device) => {
    const arena = new Arena(1 << 16);
    const curves = compileCurves(sources, { arena });
    const gpuCurves = new GpuCurves(device, curves);
    arena.reset();
    arena.u8(1 << 16).fill(255);
    expect((await first(gpuCurves, 2))[4]).toBe(1);
    expect(thrownBy(() => new GpuCurves(device, curves)).code).toBe('arena-reset');
  });
});

const ramp = () => compileTracks([track('linear', [0, 2 ** 20], [0, 2 ** 20])]);

gpuTest('sample fills the front of out, over several dispatches, from shared memory too', async (device) => {
  const gpuCurves = new GpuCurves(device, ramp());
  for (const count of [0, 1, 65, 2 ** 18 + 3]) {
    const times = shared(Float32Array, Float32Array.from(Array(count).keys()));
    const out = count < 100 ? guarded(Float32Array, 4 * count + 8) : { array: new Float32Array(4 * count + 8) };
    const filled = await gpuCurves.sample(new Uint32Array(count), times, out.array);
    expect([filled.length, filled.byteOffset, filled.buffer === out.array.buffer]).toEqual([
      4 * count,
      out.array.byteOffset,
      true,
    ]);
    expect(times.findIndex((time, i) => !(Math.abs(filled[4 * i] - time) < 0.25))).toBe(-1);
    out.expectIntact?.(4 * count);
  }
});

gpuTest('wrong arguments are named, and nothing is written', async (device) => {
  expect(() => new GpuCurves({}, ramp())).toThrow('device must be a GPUDevice');
  expect(() => new GpuCurves(device, [])).toThrow('curves must be made by compileCurves or compileTracks');
  const gpuCurves = new GpuCurves(device, ramp());
  const out = guarded(Float32Array, 8);
  const sample = (ids, times) => expect(gpuCurves.sample(ids, times, out.array)).rejects;
  await sample(Uint32Array.of(0, 1), new Float32Array(2)).toMatchObject({ code: 'id-out-of-range', index: 1 });
  await sample(new Uint32Array(3), new Float32Array(3)).toMatchObject({ code: 'out-too-small' });
  await sample(new Uint32Array(2), new Float32Array(1)).toThrow('times.length must be 2');
  await sample([0], new Float32Array(1)).toThrow(TypeError);
  out.expectIntact(0);
  gpuCurves.destroy();
  gpuCurves.destroy();
  expect(thrownBy(() => gpuCurves.sync()).code).toBe('destroyed');
  await sample(new Uint32Array(1), new Float32Array(1)).toMatchObject({ code: 'destroyed' });
});

gpuTest('curves beyond the limits of a device are refused before anything is allocated', (device) => {
  const limits = { maxStorageBufferBindingSize: 64, maxBufferSize: device.limits.maxBufferSize };
  const error = thrownBy(() => new GpuCurves({ limits, createBuffer: expect.unreachable }, ramp()));
  expect(error).toMatchObject({ name: 'RangeError', code: 'curves-too-large' });
  expect(error.message).toContain("240 bytes, but the device's maxStorageBufferBindingSize is 64");
});

gpuTest('a lost device is an error, and the curves serve the next one', async (device, gpu) => {
  const lost = await (await gpu.requestAdapter()).requestDevice();
  const curves = compileTracks([track('linear', [0], [6])]);
  const gpuCurves = new GpuCurves(lost, curves);
  lost.destroy();
  await expect(first(gpuCurves, 1)).rejects.toMatchObject({ code: 'device-lost' });
  expect((await first(new GpuCurves(device, curves), 1))[0]).toBe(6);
});

gpuTest('gaps between two keys that a GPU may take for zero, and the largest, are blended', async (device) => {
  const spans = [
    [0, 2 ** -140],
    [-(2 ** -127), 2 ** -126],
    [2 ** -120, 2 ** -130],
    [2 ** 57, 2 ** 58],
  ];
  const curves = compileCurves(
    spans.map(([start, gap]) => ({
      kind: 'linear',
      points: [
        [0, start],
        [1, start + gap],
      ],
    })),
  );
  const shares = [-1, 0, 0.25, 0.5, 1, 1.5];
  const requests = pairsOf(spans, ([start, gap]) => shares.map((share) => start + share * gap));
  const values = curves.sample(...requests).filter((_, i) => i % 4 === 0);
  expect(Array.from(values)).toEqual(spans.flatMap(() => [0, 0, 0.25, 0.5, 1, 1]));
  await expectOnDevice(device, curves, requests);
});

describe.runIf(hasCorpus)('real files', () => {
  gpuTest('every curve of every map agrees with WASM', async (device) => {
    const sources = listCorpus('maps', '.dat').flatMap(definitionsOf);
    expect(sources.length).toBeGreaterThan(0);
    const bases = {
      baseHeadPosition: [0.2, 1.7, -0.3],
      baseHeadRotation: [10, 200, 30],
      baseNote0Color: [1, 0.5, 0, 1],
    };
    await expectOnDevice(device, compileCurves(sources, { bases }), pairsOf(sources, timesOf));
  });

  gpuTest('every channel of every glTF file agrees with the f64 reference', async (device) => {
    const tracks = (await Promise.all(listCorpus('gltf', '.gltf').map(corpusTracks))).flat();
    expect(tracks.length).toBeGreaterThan(0);
    const [ids, times] = requestsFor(tracks);
    const out = await new GpuCurves(device, compileTracks(tracks)).sample(ids, times);
    const isOff = (id, i) =>
      !(gap(out.subarray(4 * i), sampleTrack(tracks[id], times[i])) <= 1e-5 * magnitudeOf(tracks[id], times[i]));
    expect(ids.findIndex(isOff)).toBe(-1);
  });
});
