// A server's usual call writes a handful of velocities. That takes no closure and no list of columns.
import { expectArray, expectDisjoint } from '../../core/arguments.js';
import { stagingHeap } from '../../core/heap.js';
import { WINDOW_BYTES, WINDOW_START } from '../../core/staging.js';
import { deliver } from '../../lpvec3/pieces.js';
import type { Floats } from '../../lpvec3/vectors.js';
import { kernel } from '../kernel.js';
import { expectThreshold, findDialect } from '../protocols/protocol.js';
import type { PacketWriteOptions } from './write-frames.js';

/** Up to this many, this is over 1.5 times as fast as the general path. */
const FEW_PACKETS = 64;
/** Up to this many packets, a loop is cheaper than `set`. */
const LOOPED_PACKETS = 4;
const IDS = WINDOW_START + WINDOW_BYTES / 2;
const VECTORS = IDS + 4 * FEW_PACKETS;

/** Undefined for any other call, and for one with a fault, which the general path then words. */
export function writeFewVelocities(
  entityIds: Int32Array,
  xyz: Floats,
  options: PacketWriteOptions,
): Uint8Array | undefined {
  const count = entityIds.length;
  const table = findDialect(options?.protocol)?.table;
  if (table?.setEntityVelocity === undefined || count > FEW_PACKETS || xyz.length !== 3 * count) return undefined;
  const { compressionThreshold = -1, bundle = false, out } = options;
  if (bundle !== false) return undefined;
  expectThreshold(compressionThreshold);
  if (out !== undefined) {
    expectArray('out', out, 'Uint8Array');
    expectDisjoint('out', out, 'entityIds', entityIds);
    expectDisjoint('out', out, 'xyz', xyz);
  }
  const heap = stagingHeap();
  const { i32, f64 } = heap;
  if (count > LOOPED_PACKETS) {
    i32.set(entityIds, IDS / 4);
    f64.set(xyz, VECTORS / 8);
  } else {
    for (let i = 0; i < count; i++) i32[IDS / 4 + i] = entityIds[i];
    for (let i = 0; i < 3 * count; i++) f64[VECTORS / 8 + i] = xyz[i];
  }
  const end = kernel(heap).writeVelocities(
    WINDOW_START,
    table.setEntityVelocity,
    compressionThreshold,
    table.velocityFormat === 'i16',
    count,
    Float64Array.BYTES_PER_ELEMENT,
    IDS,
    VECTORS,
  );
  return deliver(end - WINDOW_START, out);
}
