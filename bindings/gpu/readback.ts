import { KinevoxError } from '../core/errors.js';
import { BUFFER_COPY_DST, BUFFER_MAP_READ, MAP_READ } from './flags.js';

const ERROR_FILTERS = ['validation', 'out-of-memory', 'internal'] as const;

/**
 * Submits what `encode` records, and hands `read` the `size` bytes that it copied to `result`. A device that fails
 * leaves zeros there, which would pass for an answer, so its errors are caught and thrown.
 */
export async function submitAndRead(
  device: GPUDevice,
  size: number,
  encode: (encoder: GPUCommandEncoder, result: GPUBuffer) => (GPUBuffer | GPUTexture)[],
  read: (bytes: ArrayBuffer) => void,
): Promise<void> {
  for (const filter of ERROR_FILTERS) device.pushErrorScope(filter);
  const result = device.createBuffer({ label: 'kinevox result', size, usage: BUFFER_COPY_DST | BUFFER_MAP_READ });
  let scopes: Promise<GPUError | null>[];
  try {
    const encoder = device.createCommandEncoder();
    const temporaries = encode(encoder, result);
    device.queue.submit([encoder.finish()]);
    for (const resource of temporaries) resource.destroy();
  } finally {
    scopes = ERROR_FILTERS.map(() => device.popErrorScope().catch(() => null));
  }
  try {
    const [mapping] = await Promise.allSettled([result.mapAsync(MAP_READ)]);
    const error = (await Promise.all(scopes)).find(Boolean);
    if (error) throw new KinevoxError('gpu-failed', `The GPU refused the work: ${error.message}`, { cause: error });
    if (mapping.status === 'rejected') {
      const advice = 'The device is lost; request another, and make this object anew on it from the same data';
      throw new KinevoxError('device-lost', advice, { cause: mapping.reason });
    }
    read(result.getMappedRange());
  } finally {
    result.destroy();
  }
}
