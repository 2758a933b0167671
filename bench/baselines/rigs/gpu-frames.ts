// Frames that end with a crowd's matrices on the GPU, by either way.
import type { Crowd, Rig } from 'kinevox/animation';
import type { GpuRig } from 'kinevox/gpu';
import { BUFFER_COPY_DST, BUFFER_COPY_SRC, BUFFER_MAP_READ, MAP_READ } from '../../../bindings/gpu/flags.js';
import { quantile } from '../../harness/measure.js';

const BUFFER_QUERY_RESOLVE = 0x200;
/** Timestamps are rounded to about 0.1 ms, so a pair spans as many passes as take this long. */
const SPAN_NANOSECONDS = 5e6;
const MAX_PASSES = 128;
const TIMED_ROUNDS = 3;

/** Submits `encoder`, and waits for the part of `source` that ends at `end` and fills `readable`. */
async function finish(
  device: GPUDevice,
  encoder: GPUCommandEncoder,
  source: GPUBuffer,
  end: number,
  readable: GPUBuffer,
) {
  encoder.copyBufferToBuffer(source, end - readable.size, readable, 0, readable.size);
  device.queue.submit([encoder.finish()]);
  await readable.mapAsync(MAP_READ);
  const bytes = readable.getMappedRange().slice(0);
  readable.unmap();
  return bytes;
}

/** Each frame reads its last `checkedBytes` back, which also shows that the device has finished. */
export function createGpuFrames(
  device: GPUDevice,
  rig: Rig,
  gpuRig: GpuRig,
  out: Float32Array<ArrayBuffer>,
  checkedBytes: number,
) {
  const readable = device.createBuffer({ size: checkedBytes, usage: BUFFER_COPY_DST | BUFFER_MAP_READ });
  const uploaded = device.createBuffer({ size: out.byteLength, usage: BUFFER_COPY_DST | BUFFER_COPY_SRC });
  return {
    poseOnGpu(crowd: Crowd): Promise<ArrayBuffer> {
      const encoder = device.createCommandEncoder();
      return finish(device, encoder, gpuRig.pose(crowd, encoder), out.byteLength, readable);
    },
    poseAndUpload(crowd: Crowd): Promise<ArrayBuffer> {
      device.queue.writeBuffer(uploaded, 0, rig.pose(crowd, out));
      return finish(device, device.createCommandEncoder(), uploaded, out.byteLength, readable);
    },
    destroy() {
      for (const resource of [readable, uploaded, gpuRig]) resource.destroy();
    },
  };
}

/** The median nanoseconds of one compute pass, or undefined on a device without timestamp queries. */
export async function timePass(device: GPUDevice, gpuRig: GpuRig, crowd: Crowd): Promise<number | undefined> {
  if (!device.features.has('timestamp-query')) return undefined;
  const querySet = device.createQuerySet({ type: 'timestamp', count: 2 });
  const resolved = device.createBuffer({ size: 16, usage: BUFFER_QUERY_RESOLVE | BUFFER_COPY_SRC });
  const readable = device.createBuffer({ size: 16, usage: BUFFER_COPY_DST | BUFFER_MAP_READ });
  const spanOf = async (passes: number) => {
    const encoder = device.createCommandEncoder();
    for (let pass = 1; pass <= passes; pass++) {
      const beginningOfPassWriteIndex = pass === 1 ? 0 : undefined;
      const endOfPassWriteIndex = pass === passes ? 1 : undefined;
      const timestampWrites = { querySet, beginningOfPassWriteIndex, endOfPassWriteIndex };
      gpuRig.pose(crowd, encoder, pass === 1 || pass === passes ? { timestampWrites } : {});
    }
    encoder.resolveQuerySet(querySet, 0, 2, resolved, 0);
    const [start, end] = new BigUint64Array(await finish(device, encoder, resolved, 16, readable));
    return Number(end - start);
  };
  let passes = 1;
  while (passes < MAX_PASSES && (await spanOf(passes)) < SPAN_NANOSECONDS) passes *= 2;
  const spans: number[] = [];
  for (let round = 0; round < TIMED_ROUNDS; round++) spans.push((await spanOf(passes)) / passes);
  for (const resource of [querySet, resolved, readable]) resource.destroy();
  return quantile(spans, 0.5);
}
