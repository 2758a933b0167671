// Set Entity Velocity packets. SIMD prepares the vectors and the entity ids of a block, and each frame is then
// three overlapping stores.
import { writeVarInt } from '../../lpvec3/cursor';
import { BLOCK_VECTORS, quantizeBlock, WORDS } from '../../lpvec3/quantize';
import { beginFrame, endFrame, writeVelocity } from './frame';

/** For each row of a block: the entity id as a VarInt, then its length, or 0 where it takes five bytes. */
const VARINTS = memory.data(8 * BLOCK_VECTORS, 16);
const SPLATS = memory.data<i32>([0x3fff, 0x007f007f, 0x7f007f00, 0x80, 0x01010101, 1]);

/** A two-byte packet id, a four-byte entity id and a seven-byte vector. */
const MAX_FAST_PACKET_BYTES = 13;

//   id            d c b a            four groups of 7 bits
//   16-bit lanes  d c | b a
//   groups        0d 0c 0b 0a
//   used          ff for each byte below the highest group that is not 0; these get their top bit
function spreadIds(ids: usize, count: usize): void {
  const lowHalf = v128.load32_splat(SPLATS);
  const evenGroups = v128.load32_splat(SPLATS, 4);
  const oddGroups = v128.load32_splat(SPLATS, 8);
  const topBits = v128.load8_splat(SPLATS, 12);
  const byteOnes = v128.load32_splat(SPLATS, 16);
  const one = v128.load32_splat(SPLATS, 20);
  const zero = i32x4.splat(0);
  for (let row: usize = 0; row < count; row += 4) {
    const id = v128.load(ids + row * 4);
    const halves = v128.or(v128.and(id, lowHalf), i32x4.shl(i32x4.shr_u(id, 14), 16));
    const groups = v128.or(v128.and(halves, evenGroups), v128.and(i32x4.shl(halves, 1), oddGroups));
    const above = v128.or(v128.or(i32x4.shr_u(groups, 8), i32x4.shr_u(groups, 16)), i32x4.shr_u(groups, 24));
    const used = i8x16.gt_s(above, zero);
    const bytes = v128.or(groups, v128.and(used, topBits));
    const length = i32x4.add(i32x4.shr_u(i32x4.mul(v128.and(used, byteOnes), byteOnes), 24), one);
    const lengthIfShort = v128.and(length, i32x4.eq(i32x4.shr_u(id, 28), zero));
    v128.store(row << 3, i32x4.shuffle(bytes, lengthIfShort, 0, 4, 1, 5), VARINTS);
    v128.store(row << 3, i32x4.shuffle(bytes, lengthIfShort, 2, 6, 3, 7), VARINTS + 16);
  }
}

function writeOne(
  out: usize,
  packetId: u32,
  threshold: i32,
  isOldLayout: bool,
  floatBytes: usize,
  id: usize,
  vector: usize,
): usize {
  const vectorField = writeVarInt(beginFrame(out, packetId, threshold), load<u32>(id));
  return endFrame(out, writeVelocity(vectorField, vector, floatBytes, isOldLayout), threshold);
}

function writeBlock(
  out: usize,
  packetId: u32,
  threshold: i32,
  count: usize,
  floatBytes: usize,
  ids: usize,
  vectors: usize,
): usize {
  quantizeBlock(vectors, count, floatBytes, 3);
  spreadIds(ids, count);
  // The header of a frame without fields. Adding to its first byte adds to the length.
  store<u32>(out, 0);
  const headerBytes = endFrame(out, beginFrame(out, packetId, threshold), threshold) - out;
  const header = load<u32>(out);
  const end = count << 3;
  for (let at: usize = 0; at < end; at += 8) {
    // A loop of its own, so that the call below costs it no registers.
    for (; at < end; at += 8) {
      const idLength = load<usize>(at, VARINTS + 4);
      const vectorLength = usize(load<u8>(at, WORDS + 7));
      if (idLength * vectorLength === 0) break;
      const fields = out + headerBytes;
      store<u32>(out, header + u32(idLength + vectorLength));
      store<u32>(fields, load<u32>(at, VARINTS));
      store<u64>(fields + idLength, load<u64>(at, WORDS));
      out = fields + (idLength + vectorLength);
    }
    if (at === end) break;
    const row = at >> 3;
    out = writeOne(out, packetId, threshold, false, floatBytes, ids + row * 4, vectors + row * 3 * floatBytes);
  }
  return out;
}

/** Returns the address after the last frame, and may store 7 bytes past it. */
export function writeVelocities(
  out: usize,
  packetId: u32,
  threshold: i32,
  isOldLayout: bool,
  count: usize,
  floatBytes: usize,
  ids: usize,
  vectors: usize,
): usize {
  // A single packet is done before the SIMD passes would have started.
  if (count === 1 || isOldLayout || u32(threshold) <= u32(MAX_FAST_PACKET_BYTES)) {
    for (let row: usize = 0; row < count; row++) {
      out = writeOne(out, packetId, threshold, isOldLayout, floatBytes, ids + row * 4, vectors + row * 3 * floatBytes);
    }
    return out;
  }
  for (let row: usize = 0; row < count; row += BLOCK_VECTORS) {
    const blockCount = min<usize>(count - row, BLOCK_VECTORS);
    out = writeBlock(out, packetId, threshold, blockCount, floatBytes, ids + row * 4, vectors + row * 3 * floatBytes);
  }
  return out;
}
