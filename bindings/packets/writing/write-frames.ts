// What the three writers share: their options, and passing columns to a kernel a piece at a time.
import { expectArray, expectChoice, expectDisjoint, expectObject, type TypedArray } from '../../core/arguments.js';
import { align, type Heap, heapOf, stagingHeap } from '../../core/heap.js';
import { stageInput, WINDOW_BYTES, WINDOW_START } from '../../core/staging.js';
import { encodeInPieces } from '../../lpvec3/pieces.js';
import { kernel } from '../kernel.js';
import { dialectOf, expectThreshold, type Protocol } from '../protocols/protocol.js';

/** The options of the three writers of packets. */
export interface PacketWriteOptions<Out extends Uint8Array = Uint8Array> {
  protocol: Protocol;
  /** The connection's threshold. -1, the default, writes frames without compression framing. */
  compressionThreshold?: number;
  /** Wraps the packets in bundles of up to 4,096, which a client applies within one tick. Clientbound only. */
  bundle?: boolean;
  /** Receives the frames. */
  out?: Out;
}

export interface InputColumn {
  name: string;
  array: TypedArray;
  /** Elements per row. */
  width: number;
}

const WRITERS = {
  setEntityVelocity: 'writeVelocities',
  spawnEntity: 'writeSpawns',
  interact: 'writeInteractions',
} as const;

const MAX_BUNDLE_PACKETS = 4096;
/** Divides a bundle. Half of the window holds the frames of a piece, and the other half its columns. */
const PIECE_ROWS = 1024;

function stageColumns(heap: Heap, columns: InputColumn[], first: number, count: number): number[] {
  let nextSlot = WINDOW_START + WINDOW_BYTES / 2;
  return columns.map(({ array, width }) => {
    const slot = nextSlot;
    nextSlot += align(count * width * array.BYTES_PER_ELEMENT);
    return stageInput(heap, array, first * width, count * width, slot);
  });
}

/** `columns` are in the order of the kernel's parameters, which start with entity ids and vectors. */
export function writeFrames(
  packet: keyof typeof WRITERS,
  columns: InputColumn[],
  options: PacketWriteOptions,
  refuseRow?: (row: number, isOldLayout: boolean) => Error,
): Uint8Array {
  expectObject('options', options);
  const { protocol, compressionThreshold = -1, bundle = false, out } = options;
  const { table } = dialectOf(protocol);
  const id = table[packet];
  if (id === undefined) throw new RangeError(`protocol.${packet} must be an id to write that packet, got undefined`);
  expectThreshold(compressionThreshold);
  expectChoice('bundle', bundle, packet === 'interact' ? [false] : [true, false]);
  if (out !== undefined) expectArray('out', out, 'Uint8Array');
  const total = columns[0].array.length;
  for (const { name, array, width } of columns) {
    if (array.length !== total * width) {
      throw new RangeError(`${name}.length must be ${total * width} for ${total} entities, got ${array.length}`);
    }
    if (out !== undefined) expectDisjoint('out', out, name, array);
  }

  const vectors = columns[1].array;
  const heap = heapOf(vectors) ?? stagingHeap();
  const { writeDelimiter, [WRITERS[packet]]: write } = kernel(heap);
  const isOldLayout = packet === 'interact' ? table.interactFormat === 'action' : table.velocityFormat === 'i16';
  return encodeInPieces(heap, total, PIECE_ROWS, out, (first, count) => {
    const startsBundle = bundle && first % MAX_BUNDLE_PACKETS === 0;
    const start = startsBundle ? writeDelimiter(WINDOW_START, compressionThreshold) : WINDOW_START;
    const addresses = stageColumns(heap, columns, first, count);
    const end = write(start, id, compressionThreshold, isOldLayout, count, vectors.BYTES_PER_ELEMENT, ...addresses);
    if (end < 0) throw refuseRow?.(first + ~end, isOldLayout);
    const endsBundle = bundle && ((first + count) % MAX_BUNDLE_PACKETS === 0 || first + count === total);
    return (endsBundle ? writeDelimiter(end, compressionThreshold) : end) - WINDOW_START;
  });
}
