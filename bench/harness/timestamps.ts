// Times passes on the device itself.
import { BUFFER_COPY_DST, BUFFER_COPY_SRC, BUFFER_MAP_READ, MAP_READ } from '../../bindings/gpu/flags.js';
import { quantile } from './measure.js';

const BUFFER_QUERY_RESOLVE = 0x200;
/** Timestamps are rounded to about 0.1 ms, so a pair spans as many passes as take this long. */
const SPAN_NANOSECONDS = 5e6;
const MAX_PASSES = 128;
const TIMED_ROUNDS = 3;

/** Submits `encoder`, and waits for the part of `source` that ends at `end` and fills `readable`. */
export async function finish(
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

/** The median nanoseconds of the pass that `encode` records, or undefined on a device without timestamp queries. */
export async function timePass(
  device: GPUDevice,
  encode: (encoder: GPUCommandEncoder, timestampWrites?: GPUComputePassTimestampWrites) => unknown,
): Promise<number | undefined> {
  if (!device.features.has('timestamp-query')) return undefined;
  const querySet = device.createQuerySet({ type: 'timestamp', count: 2 });
  const resolved = device.createBuffer({ size: 16, usage: BUFFER_QUERY_RESOLVE | BUFFER_COPY_SRC });
  const readable = device.createBuffer({ size: 16, usage: BUFFER_COPY_DST | BUFFER_MAP_READ });
  const spanOf = async (passes: number) => {
    const encoder = device.createCommandEncoder();
    for (let pass = 1; pass <= passes; pass++) {
      const beginningOfPassWriteIndex = pass === 1 ? 0 : undefined;
      const endOfPassWriteIndex = pass === passes ? 1 : undefined;
      const isAtAnEnd = pass === 1 || pass === passes;
      encode(encoder, isAtAnEnd ? { querySet, beginningOfPassWriteIndex, endOfPassWriteIndex } : undefined);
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
