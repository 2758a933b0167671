import { FAULT_CUT, FAULT_LONG_VARINT } from '../../assembly/lpvec3/layout.js';
import * as layout from '../../assembly/packets/layout.js';
import { KinevoxError } from '../core/errors.js';
import type { EntityBatch, ReplayBatch } from './batch.js';

/** A malformed or unfinished frame. `offset` is the stream offset of its first byte. */
export class PacketError extends KinevoxError {
  declare readonly offset: number;
  /** The rows before the fault that no earlier batch had. They belong to the caller. A replay's have `timeMs`. */
  declare readonly batch: EntityBatch & Partial<ReplayBatch>;

  constructor(code: string, message: string, offset: number, batch: EntityBatch) {
    super(code, message, { offset });
    // Not enumerable, so that logging the error does not print every column.
    Object.defineProperty(this, 'batch', { value: batch });
  }
}

/** By kind. */
const PACKET_NAMES = [
  'a Set Entity Velocity packet',
  'a Spawn Entity packet',
  'an Interact packet',
  'a Set Compression packet',
  'a packet that ends its state',
];

const HINT = 'are the protocol, state and compression right?';

/** The code for a fault of the kernel, and the rest of a sentence about the frame. */
export function describeFault(fault: number, cells: Int32Array): [code: string, problem: string] {
  const packet = PACKET_NAMES[cells[layout.CELL_KIND / 4]] ?? 'a packet';
  const size = cells[layout.CELL_PACKET_BYTES / 4] >>> 0;
  switch (fault) {
    case FAULT_CUT:
      return ['packet-too-short', `holds ${packet} that ends inside a field; ${HINT}`];
    case FAULT_LONG_VARINT:
      return ['varint-too-long', `holds ${packet} with a VarInt of over 5 bytes`];
    case layout.FAULT_TRAILING_BYTES:
      return ['trailing-bytes', `holds ${packet} with bytes after its last field; ${HINT}`];
    case layout.FAULT_BAD_FIELD:
      return ['invalid-field', `holds ${packet} with an unknown action or hand`];
    case layout.FAULT_EMPTY_FRAME:
      return ['empty-frame', 'has a length of 0'];
    case layout.FAULT_LONG_FRAME:
      return ['frame-too-long', 'has a length of over 3 bytes; is the stream still encrypted?'];
    case layout.FAULT_LONG_PACKET:
      return ['packet-too-long', `declares a packet of ${size} bytes; the limit is ${layout.MAX_PACKET_BYTES}`];
    case layout.FAULT_BELOW_THRESHOLD:
      return [
        'below-threshold',
        `is compressed at ${size} bytes, below the threshold of ${cells[layout.CELL_THRESHOLD / 4]}`,
      ];
    default:
      return ['invalid-compression', `does not hold a valid zlib stream of the ${size} bytes that it declares`];
  }
}
