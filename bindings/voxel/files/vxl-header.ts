// Finds the size of a .vxl map, from its header or, where it has none, from its spans.
import { SPAN_BYTES } from '../../../assembly/voxel/files/layout.js';
import { fault } from './faults.js';
import { startsWith, VOXLAP_MAGIC } from './sniff.js';

const VOXLAP_HEADER_BYTES = 108;
const VOXLAP_DEPTH = 256;
const ACE_OF_SPADES = { start: 0, side: 512, depth: 64 };
const MOST_DAMAGED_SHARE = 0.01;
const MAX_SIDE = 8192;
const MAX_FILE_BYTES = 2 ** 31;

/** Without a header, only the spans tell the depth. A few that lie too deep are damage, which the reader then names. */
function guessDepth(bytes: Uint8Array): number {
  let [columns, deepColumns] = [0, 0];
  for (let at = 0; at + SPAN_BYTES <= bytes.length && columns < ACE_OF_SPADES.side ** 2; ) {
    const isLast = bytes[at] === 0;
    const lastColored = bytes[at + 2];
    if (isLast) columns++;
    if (isLast && lastColored >= ACE_OF_SPADES.depth && lastColored >= bytes[at + 1] - 1) deepColumns++;
    at += SPAN_BYTES * (isLast ? Math.max(1, 2 + lastColored - bytes[at + 1]) : bytes[at]);
  }
  return deepColumns > columns * MOST_DAMAGED_SHARE ? VOXLAP_DEPTH : ACE_OF_SPADES.depth;
}

export function readMapSize(bytes: Uint8Array): { start: number; side: number; depth: number } {
  if (bytes.length >= MAX_FILE_BYTES) throw fault('limit-exceeded', 'a map must be smaller than 2 GiB', 0);
  if (!startsWith(bytes, VOXLAP_MAGIC)) return { ...ACE_OF_SPADES, depth: guessDepth(bytes) };
  if (bytes.length < VOXLAP_HEADER_BYTES) throw fault('truncated', 'the file ends inside its header', bytes.length);
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  const [side, height] = [view.getUint32(4, true), view.getUint32(8, true)];
  const size = `${side} x ${height} columns`;
  if (side !== height || side === 0) throw fault('invalid-size', `a map must be a square, got ${size}`, 4);
  if (VOXLAP_HEADER_BYTES + side * side * SPAN_BYTES > bytes.length) {
    throw fault('truncated', `the file is too short for the ${size} that it declares`, bytes.length);
  }
  if (side > MAX_SIDE) throw fault('limit-exceeded', `a map may have ${MAX_SIDE} columns a side, got ${size}`, 4);
  return { start: VOXLAP_HEADER_BYTES, side, depth: VOXLAP_DEPTH };
}
