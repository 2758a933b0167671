import { expectArray, expectDisjoint, expectObject, outTooSmall } from '../../core/arguments.js';
import { copyViewOut } from '../../core/copies.js';
import { stagingHeap } from '../../core/heap.js';
import { readChunk } from '../packets/chunk.js';
import { Cursor } from '../packets/cursor.js';
import { expectHeight, OVERWORLD } from '../packets/dimensions.js';
import { dialectOf } from '../packets/protocols.js';
import { lookUpStates, SECTION_BLOCKS, unpackedStates } from './section.js';

/** How `readBlocks` reads a packet, and where it writes. */
export interface ReadBlocksOptions<Memory extends ArrayBufferLike = ArrayBufferLike> {
  /** A number from 767 to 777, or a release such as `'1.21.11'`. */
  protocol: number | string;
  /** Of the dimension, in blocks. Default: 384, the Overworld's. The Nether and the End have 256. */
  height?: number;
  /** Receives the states: 256 for each block of height. */
  out?: Uint16Array<Memory>;
}

/** The place and the blocks of one chunk. */
export interface ChunkBlocks<Memory extends ArrayBufferLike = ArrayBuffer> {
  /** In chunks. The first block lies at 16 times these. */
  x: number;
  z: number;
  /** The state of each block, at `(y - lowest y) * 256 + z * 16 + x`. */
  states: Uint16Array<Memory>;
}

/**
 * The block states of a Chunk Data packet, given as its id and body.
 *
 * @throws KinevoxError if the packet is malformed, or is another packet. `out` may then be partly written.
 * @example
 * const { x, z, states } = readBlocks(batch.selected.packet(row), { protocol: 774 });
 */
export function readBlocks<Memory extends ArrayBufferLike = ArrayBuffer>(
  packet: Uint8Array,
  options: ReadBlocksOptions<Memory>,
): ChunkBlocks<Memory> {
  expectArray('packet', packet, 'Uint8Array');
  expectObject('options', options);
  const { protocol, height = OVERWORLD.height, out } = options;
  const dialect = dialectOf(protocol);
  expectHeight(height);
  const length = 256 * height;
  if (out !== undefined) {
    expectArray('out', out, 'Uint16Array');
    if (out.length < length) throw outTooSmall(out.length, length, { index: out.length });
    expectDisjoint('out', out, 'packet', packet);
  }
  const cursor = new Cursor(packet, () => 'The chunk packet');
  const id = cursor.varInt();
  if (id !== dialect.chunk) {
    const cause = `its id is 0x${id.toString(16)}, and a chunk's is 0x${dialect.chunk.toString(16)} in protocol ${dialect.number}`;
    throw cursor.fault('wrong-packet', cause);
  }
  const states = (out?.subarray(0, length) ?? new Uint16Array(length)) as Uint16Array<Memory>;
  // Neighbouring sections of one state, such as all the sky, are filled together.
  let [filler, from] = [0, 0];
  const fillUpTo = (end: number) => {
    if (from < end && (filler !== 0 || out !== undefined)) states.fill(filler, from, end);
    from = end;
  };
  const { x, z } = readChunk(cursor, dialect, height, lookUpStates, (section, level) => {
    if (section === filler) return;
    fillUpTo(level * SECTION_BLOCKS);
    if (typeof section === 'number') {
      filler = section;
    } else {
      copyViewOut(stagingHeap(), states, from, unpackedStates());
      from += SECTION_BLOCKS;
    }
  });
  fillUpTo(length);
  return { x, z, states };
}
