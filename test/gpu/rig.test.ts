import fc from 'fast-check';
import { expect } from 'vitest';
import { Arena, Rig } from '../../bindings/animation/index.js';

import { runLength } from '../../bindings/animation/rig/job.js';
import { GpuRig } from '../../bindings/gpu/rig/index.js';
import {
  at,
  chain,
  channel,
  crowdShapes,
  MANY_BANDS,
  MANY_SECTIONS,
  randomCrowd,
  randomRig,
  rigShapes,
} from '../animation/rig/random-rigs.js';
import { referencePose, worstError } from '../animation/rig/reference.js';
import { shared } from '../support/arrays.js';
import { thrownBy } from '../support/errors.js';
import { gpuTest, readBuffer } from '../support/gpu.js';

const TOLERANCE = 1e-5;

/** One joint, whose x is the time. */
const slider = (arena) =>
  new Rig({ ...chain(1, [{ channels: [channel(0, 'translation', [0, 64], [0, 0, 0, 64, 0, 0])] }]), arena });
const xsIn = (bytes) => Array.from(new Float32Array(bytes).filter((_, i) => i % 16 === 12));

/** The device, with some of its members replaced. */
function altered(device, members) {
  const get = (_, key) => members[key] ?? (typeof device[key] === 'function' ? device[key].bind(device) : device[key]);
  return new Proxy({}, { get });
}

gpuTest('random rigs match the reference and WASM', async (device) => {
  const check = async (rigShape, crowdShapes) => {
    const options = randomRig(rigShape);
    const rig = new Rig(options);
    const gpuRig = new GpuRig(device, rig);
    for (const crowdShape of crowdShapes) {
      const crowd = randomCrowd(options, crowdShape);
      const matrices = await gpuRig.read(crowd);
      expect(worstError(matrices, referencePose(options, crowd))).toBeLessThan(TOLERANCE);
      expect(worstError(matrices, rig.pose(crowd))).toBeLessThan(TOLERANCE);
    }
    gpuRig.destroy();
  };
  await fc.assert(fc.asyncProperty(rigShapes, fc.tuple(crowdShapes, crowdShapes), check), { numRuns: 25 });
  await check({ ...MANY_BANDS, hasExtras: true }, [{ seed: 1, count: 70, loop: true, layers: 2 }]);
  await check(MANY_SECTIONS, [{ seed: 1, count: 9, layers: 3 }]);
});

gpuTest('a crowd of several runs matches WASM, from an arena or from shared memory', async (device) => {
  const arena = new Arena(2 ** 20);
  const options = randomRig({ ...MANY_BANDS, nodeCount: 3, maxKeys: 6 });
  const rig = new Rig({ ...options, arena });
  const crowd = randomCrowd(options, { seed: 2, count: 1203, loop: true, layers: 2, turns: 1, isPlaced: true });
  expect(runLength(crowd)).toBeLessThan(1203);
  const { times } = crowd;
  crowd.times = arena.f32(times.length);
  crowd.times.set(times);
  crowd.blend[1].times = shared(Float32Array, crowd.blend[1].times);
  const matrices = new Float32Array(await readBuffer(device, new GpuRig(device, rig).pose(crowd)));
  expect(worstError(matrices, rig.pose(crowd))).toBeLessThan(TOLERANCE);
  expect(crowd.times.every((time, i) => time === times[i])).toBe(true);
});

gpuTest('a spline through zero, and a chain of 2,000 nodes, match WASM', async (device) => {
  const [flat, q] = [
    [0, 0, 0, 0],
    [0, 0.6, 0, 0.8],
  ];
  const values = [flat, q, flat, flat, q.map((value) => -value), flat].flat();
  const options = chain(2000, [{ channels: [channel(0, 'rotation', [0, 1], values, 'CUBICSPLINE')] }]);
  options.translations.fill(0.5);
  const rig = new Rig(options);
  const crowd = at(0.25, 0.5);
  expect(worstError(await new GpuRig(device, rig).read(crowd), rig.pose(crowd))).toBeLessThan(1e-4);
});

gpuTest('the buffer stays until a crowd outgrows it, and `read` leaves it alone', async (device) => {
  const gpuRig = new GpuRig(device, slider());
  const first = gpuRig.pose(at(1, 2, 3));
  expect(gpuRig.pose(at(4, 5))).toBe(first);
  expect(gpuRig.pose(at())).toBe(first);
  expect(xsIn((await gpuRig.read(at(9))).buffer)).toEqual([9]);
  expect(await gpuRig.read(at())).toHaveLength(0);
  expect(xsIn(await readBuffer(device, first))).toEqual([4, 5, 3]);
  const second = gpuRig.pose(at(6, 7, 8, 9));
  expect(second).not.toBe(first);
  expect(xsIn(await readBuffer(device, second))).toEqual([6, 7, 8, 9, 0, 0]);
});

gpuTest('poses that wait in encoders each keep their own crowd', async (device) => {
  const gpuRig = new GpuRig(device, slider());
  const copies = device.createBuffer({ size: 64 * 12, usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.COPY_SRC });
  for (const start of [0, 20]) {
    const encoders = [0, 1, 2, 3].map(() => device.createCommandEncoder());
    const times = Array.from({ length: 12 }, (_, i) => start + i);
    for (const [i, time] of times.entries()) {
      // One of the crowds outgrows the buffer that earlier poses still need.
      const crowd = time === 25 ? at(time, 0, 0) : at(time);
      encoders[i % 4].copyBufferToBuffer(gpuRig.pose(crowd, encoders[i % 4]), 0, copies, 64 * i, 64);
      gpuRig.pose(at(63));
    }
    device.queue.submit(encoders.map((encoder) => encoder.finish()));
    expect(xsIn(await readBuffer(device, copies))).toEqual(times);
  }
});

/** `settle` waits until a `GpuRig` on `watched` has read back which of its buffers are free again. */
function watchReadBacks(device) {
  const reads = [];
  const createBuffer = (descriptor) => {
    const buffer = device.createBuffer(descriptor);
    const mapAsync = buffer.mapAsync.bind(buffer);
    const watchedMap = (mode) => reads[reads.push(mapAsync(mode)) - 1];
    return Object.defineProperty(buffer, 'mapAsync', { value: watchedMap });
  };
  return { watched: altered(device, { createBuffer }), settle: () => Promise.all(reads) };
}

gpuTest('an encoder keeps its crowd however many others come and go before it is submitted', async (device) => {
  const { watched, settle } = watchReadBacks(device);
  const gpuRig = new GpuRig(watched, slider());
  const copies = device.createBuffer({ size: 64 * 320, usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.COPY_SRC });
  const times = Array.from({ length: 320 }, (_, i) => i / 8);
  const late = [];
  for (const [i, time] of times.entries()) {
    const encoder = device.createCommandEncoder();
    encoder.copyBufferToBuffer(gpuRig.pose(at(time), encoder), 0, copies, 64 * i, 64);
    if (i % 8 === 7) device.queue.submit([encoder.finish()]);
    else late.push(encoder.finish());
    if (i % 32 === 0) await settle();
  }
  device.queue.submit(late.reverse());
  expect(xsIn(await readBuffer(device, copies))).toEqual(times);
});

gpuTest('a frame uploads only clips and times, and uses its buffers again', async (device) => {
  const { watched, settle } = watchReadBacks(device);
  let [uploaded, made] = [0, 0];
  const writeBuffer = (buffer, offset, data) => {
    if (buffer.label === 'kinevox crowd') uploaded += data.byteLength;
    device.queue.writeBuffer(buffer, offset, data);
  };
  const createBuffer = (descriptor) => {
    if (descriptor.usage & GPUBufferUsage.STORAGE) made++;
    return watched.createBuffer(descriptor);
  };
  const queue = { writeBuffer, submit: (commands) => device.queue.submit(commands) };
  const gpuRig = new GpuRig(altered(device, { queue, createBuffer }), slider());
  for (let frame = 0; frame < 60; frame++) {
    uploaded = 0;
    const encoder = device.createCommandEncoder();
    gpuRig.pose({ ...at(...Array(100).keys()), loop: true }, encoder);
    device.queue.submit([encoder.finish()]);
    await settle();
  }
  expect(uploaded).toBe(60 + 100 * 8);
  expect(made).toBeLessThan(20);
});

gpuTest('two crowds of one frame go to buffers of their own', async (device) => {
  const gpuRig = new GpuRig(device, slider());
  const buffer = (usage = GPUBufferUsage.STORAGE) =>
    device.createBuffer({ size: 192, usage: usage | GPUBufferUsage.COPY_SRC });
  const [first, second] = [buffer(), buffer()];
  const encoder = device.createCommandEncoder();
  expect(gpuRig.pose(at(1, 2), encoder, { out: first })).toBe(first);
  gpuRig.pose(at(3, 4, 5), encoder, { out: second });
  device.queue.submit([encoder.finish()]);
  const pose = (out) => () => gpuRig.pose(at(6, 7, 8, 9), undefined, { out });
  expect(thrownBy(pose(first))).toMatchObject({ code: 'out-too-small', index: 3 });
  expect(pose(buffer(0))).toThrow('out.usage must be one with STORAGE');
  expect(pose(new Float32Array(64))).toThrow('out must be a GPUBuffer, got Float32Array');
  gpuRig.destroy();
  expect([xsIn(await readBuffer(device, first)), xsIn(await readBuffer(device, second))]).toEqual([
    [1, 2, 0],
    [3, 4, 5],
  ]);
});

gpuTest('much work is submitted in parts', async (device) => {
  const rig = new Rig({
    ...chain(100, [{ channels: [channel(0, 'translation', [0, 1000], [0, 0, 0, 1000, 0, 0])] }]),
    joints: Int32Array.of(99),
  });
  const crowd = at(...Array(270).keys());
  const turns = Array(64).fill({
    node: 99,
    rotations: Float32Array.from({ length: 4 * 270 }, (_, i) => Number(i % 4 === 3)),
  });
  let submits = 0;
  const submit = (commands) => {
    submits++;
    device.queue.submit(commands);
  };
  const gpuRig = new GpuRig(
    altered(device, { queue: { submit, writeBuffer: device.queue.writeBuffer.bind(device.queue) } }),
    rig,
  );
  const matrices = new Float32Array(await readBuffer(device, gpuRig.pose({ ...crowd, turns })));
  expect(submits).toBe(2);
  expect(worstError(matrices, rig.pose(crowd))).toBeLessThan(TOLERANCE);
});

gpuTest('gaps between keys that a GPU may take for zero, and the largest, match WASM', async (device) => {
  for (const [start, gap] of [
    [0, 2 ** -140],
    [-(2 ** -127), 2 ** -126],
    [2 ** -120, 2 ** -130],
    [-(2 ** 59), 2 ** 60],
  ]) {
    const rig = new Rig(
      chain(1, [{ channels: [channel(0, 'translation', [start, start + gap], [0, 0, 0, 1, 0, 0])] }]),
    );
    const crowd = at(...[-1, 0, 0.25, 0.5, 1, 2].map((share) => start + share * gap));
    const expected = [0, 0, 0.25, 0.5, 1, 1];
    expect(xsIn(rig.pose(crowd).buffer)).toEqual(expected);
    expect(worstError(xsIn((await new GpuRig(device, rig).read(crowd)).buffer), expected, 1)).toBeLessThan(1e-6);
  }
});

gpuTest('bad crowds and arguments are refused, and the buffer keeps its matrices', async (device) => {
  const arena = new Arena(2 ** 16);
  const gpuRig = new GpuRig(device, slider(arena));
  const buffer = gpuRig.pose(at(1, 2));
  expect(thrownBy(() => gpuRig.pose(at(3, NaN, 4)))).toMatchObject({ code: 'not-finite', index: 1 });
  const blend = [{ ...at(3), weights: Float32Array.of(1), mask: Float32Array.of(2) }];
  expect(thrownBy(() => gpuRig.pose({ ...at(3), blend })).code).toBe('bad-mask');
  const badClip = { ...at(3), clips: Uint32Array.of(1) };
  await expect(gpuRig.read(badClip)).rejects.toMatchObject({ code: 'clip-out-of-range', index: 0 });
  expect(() => gpuRig.pose(at(3), {})).toThrow('encoder must be a GPUCommandEncoder, got Object');
  expect(() => new GpuRig(device, {})).toThrow('rig must be a Rig, got Object');
  expect(() => new GpuRig(undefined, slider())).toThrow('device must be a GPUDevice, got undefined');
  expect(gpuRig.pose(at())).toBe(buffer);
  expect(xsIn(await readBuffer(device, buffer))).toEqual([1, 2]);
  arena.reset();
  expect(thrownBy(() => gpuRig.pose(at(3))).code).toBe('arena-reset');
  gpuRig.destroy();
  gpuRig.destroy();
  expect(thrownBy(() => gpuRig.pose(at(3))).code).toBe('destroyed');
});

gpuTest("a rig or a crowd past the device's limits is refused", async (device) => {
  expect(new GpuRig(device, new Rig(chain(19))).maxCharacters).toBe(110_376);
  const limits = { maxStorageBufferBindingSize: 2048, maxBufferSize: 4096, maxComputeWorkgroupsPerDimension: 9 };
  const small = altered(device, { limits });
  expect(thrownBy(() => new GpuRig(small, new Rig(chain(19)))).code).toBe('rig-too-large');
  const gpuRig = new GpuRig(small, slider());
  gpuRig.pose(at(...Array(20).keys()));
  expect(xsIn(await readBuffer(device, gpuRig.pose(at(...Array(32).keys()))))).toEqual([...Array(32).keys()]);
  expect(thrownBy(() => gpuRig.pose(at(...Array(33).keys())))).toMatchObject({
    code: 'crowd-too-large',
    message: expect.stringContaining('33 characters, and the device has room for 32'),
  });
  const turns = Array(8).fill({ node: 0, rotations: new Float32Array(80).fill(1) });
  expect(() => gpuRig.pose({ ...at(...Array(20).keys()), turns })).toThrow("The crowd's arrays take");
});

gpuTest('the pass writes timestamps', async (_, gpu) => {
  const adapter = await gpu.requestAdapter();
  if (!adapter.features.has('timestamp-query')) return console.warn('Not tested: this adapter has no timestamps');
  const device = await adapter.requestDevice({ requiredFeatures: ['timestamp-query'] });
  const querySet = device.createQuerySet({ type: 'timestamp', count: 2 });
  const resolved = device.createBuffer({ size: 16, usage: GPUBufferUsage.QUERY_RESOLVE | GPUBufferUsage.COPY_SRC });
  const encoder = device.createCommandEncoder();
  const timestampWrites = { querySet, beginningOfPassWriteIndex: 0, endOfPassWriteIndex: 1 };
  new GpuRig(device, slider()).pose(at(1), encoder, { timestampWrites });
  encoder.resolveQuerySet(querySet, 0, 2, resolved, 0);
  device.queue.submit([encoder.finish()]);
  const stamps = new BigUint64Array(await readBuffer(device, resolved));
  device.destroy();
  expect(stamps.includes(0n)).toBe(false);
});
