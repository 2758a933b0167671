// Lookups in a sparse chunk. assembly/voxel/sparse/layout.ts describes its words, and lookup.ts there has the same
// functions. `table` is the word at which the chunk's sectors start, and voxels lie within the chunk.

const KINEVOX_SECTOR_SHIFT = 6u;
const KINEVOX_BRICK_SHIFT = 4u;
const KINEVOX_LEAF_SHIFT = 2u;
const KINEVOX_BLOCK_BITS = 0x00330033u;
const KINEVOX_BLOCK_CORNER = 0x2au;
const KINEVOX_SECTOR_WORDS = 4u;
const KINEVOX_SECTOR_CHILDREN = 2u;
const KINEVOX_BRICK_MIXED = 2u;
const KINEVOX_BRICK_DATA = 4u;
const KINEVOX_BRICK_COLOR = 6u;
const KINEVOX_FORMAT_WIDTH_MASK = 63u;
const KINEVOX_MAX_PALETTE_WIDTH = 8u;
const KINEVOX_WORD_WIDTH = 32u;
const KINEVOX_FORMAT_PAINT_MASK = 192u;
const KINEVOX_PAINT_NONE = 0u;
const KINEVOX_PAINT_ALL = 64u;
const KINEVOX_FORMAT_STARTS_SHIFT = 8u;
const KINEVOX_FORMAT_STARTS_MASK = 4095u;
const KINEVOX_FORMAT_FIELDS_SHIFT = 20u;
const KINEVOX_LEAF_SAMPLES = 4u;

// A mask of 64 bits is a vec2u, the low word first.
fn kinevoxPair(at: u32) -> vec2u {
  return vec2u(kinevoxOccupancy(at), kinevoxOccupancy(at + 1));
}

fn kinevoxAnyBit(mask: vec2u) -> bool {
  return (mask.x | mask.y) != 0;
}

fn kinevoxHalf(mask: vec2u, bit: u32) -> u32 {
  return select(mask.x, mask.y, bit >= 32);
}

fn kinevoxHasBit(mask: vec2u, bit: u32) -> bool {
  return ((kinevoxHalf(mask, bit) >> (bit & 31)) & 1) != 0;
}

fn kinevoxBitsBelow(bit: u32) -> vec2u {
  let part = (1u << (bit & 31)) - 1;
  return select(vec2u(part, 0), vec2u(0xffffffff, part), bit >= 32);
}

fn kinevoxBitCount(mask: vec2u) -> u32 {
  return countOneBits(mask.x) + countOneBits(mask.y);
}

fn kinevoxRank(mask: vec2u, bit: u32) -> u32 {
  return kinevoxBitCount(mask & kinevoxBitsBelow(bit));
}

// Takes the lowest bit off a mask that has one, and returns it.
fn kinevoxTakeFirst(mask: ptr<function, vec2u>) -> u32 {
  let isHigh = (*mask).x == 0;
  let word = select((*mask).x, (*mask).y, isHigh);
  *mask = select(vec2u(word & (word - 1), (*mask).y), vec2u(0, word & (word - 1)), isHigh);
  return firstTrailingBit(word) + select(0u, 32u, isHigh);
}

// The bit of the child, 2^shift voxels a side, that holds a voxel.
fn kinevoxChildBit(voxel: vec3u, shift: u32) -> u32 {
  let child = (voxel >> vec3u(shift)) & vec3u(3);
  return child.z | (child.x << 2) | (child.y << 4);
}

// The bits of a mask that make up the cell of a mip around a bit: that bit at an even mip, its block at an odd one.
fn kinevoxCellBits(bit: u32, mip: u32) -> vec2u {
  let word = select(1u << (bit & 31), KINEVOX_BLOCK_BITS << (bit & KINEVOX_BLOCK_CORNER & 31), (mip & 1) != 0);
  return select(vec2u(word, 0), vec2u(0, word), bit >= 32);
}

fn kinevoxSectorsOf(grid: GridStaticMeta, slot: u32) -> u32 {
  return kinevoxTables[kinevoxScene.chunkColorsBase + grid.chunk_colors_base_offset + slot];
}

fn kinevoxSectorAt(table: u32, vsid: u32, voxel: vec3u) -> u32 {
  let sector = voxel >> vec3u(KINEVOX_SECTOR_SHIFT);
  return table + (sector.z + 4 * (sector.x + sector.y * max(vsid >> KINEVOX_SECTOR_SHIFT, 1))) * KINEVOX_SECTOR_WORDS;
}

struct KinevoxBrick {
  at: u32,
  leaves: vec2u,
  mixed: vec2u,
  data: u32,
  format: u32,
}

// A brick that the sector has. `children` is where its first lies, and the stride.
fn kinevoxBrickOf(bricks: vec2u, children: vec2u, bit: u32) -> KinevoxBrick {
  let at = children.x + kinevoxRank(bricks, bit) * children.y;
  let paint = kinevoxPair(at + KINEVOX_BRICK_DATA);
  return KinevoxBrick(at, kinevoxPair(at), kinevoxPair(at + KINEVOX_BRICK_MIXED), paint.x, paint.y);
}

// The brick of a voxel or, if that is air, the first in the cell of the mip. All zero without any.
fn kinevoxBrickAt(table: u32, vsid: u32, mip: u32, voxel: vec3u) -> KinevoxBrick {
  let sector = kinevoxSectorAt(table, vsid, voxel);
  let bricks = kinevoxPair(sector);
  let own = kinevoxChildBit(voxel, KINEVOX_BRICK_SHIFT);
  var found = bricks & kinevoxCellBits(own, select(0u, mip, mip > KINEVOX_BRICK_SHIFT && !kinevoxHasBit(bricks, own)));
  if (!kinevoxAnyBit(found)) { return KinevoxBrick(); }
  return kinevoxBrickOf(bricks, kinevoxPair(sector + KINEVOX_SECTOR_CHILDREN), kinevoxTakeFirst(&found));
}

fn kinevoxSolidVoxels(brick: KinevoxBrick, leaf: u32) -> vec2u {
  if (kinevoxHasBit(brick.mixed, leaf)) { return kinevoxPair(brick.data + 2 * kinevoxRank(brick.mixed, leaf)); }
  return vec2u(select(0u, 0xffffffff, kinevoxHasBit(brick.leaves, leaf)));
}

fn kinevoxIsSparseSolid(table: u32, vsid: u32, mip: u32, voxel: vec3u) -> bool {
  let brick = kinevoxBrickAt(table, vsid, mip, voxel);
  if (mip >= KINEVOX_BRICK_SHIFT) { return kinevoxAnyBit(brick.leaves); }
  let leaf = kinevoxChildBit(voxel, KINEVOX_LEAF_SHIFT);
  if (mip >= KINEVOX_LEAF_SHIFT) { return kinevoxAnyBit(brick.leaves & kinevoxCellBits(leaf, mip)); }
  return kinevoxAnyBit(kinevoxSolidVoxels(brick, leaf) & kinevoxCellBits(kinevoxChildBit(voxel, 0), mip));
}

// A brick's painted leaves, and the textured voxels of one leaf.
struct KinevoxPaint {
  leaves: vec2u,
  voxels: vec2u,
}

fn kinevoxPaintOf(brick: KinevoxBrick, leaf: u32) -> KinevoxPaint {
  let paint = brick.format & KINEVOX_FORMAT_PAINT_MASK;
  if (paint == KINEVOX_PAINT_NONE) { return KinevoxPaint(); }
  if (paint == KINEVOX_PAINT_ALL) { return KinevoxPaint(brick.leaves, kinevoxSolidVoxels(brick, leaf)); }
  let part = brick.data + 2 * kinevoxBitCount(brick.mixed);
  let leaves = kinevoxPair(part);
  if (!kinevoxHasBit(leaves, leaf)) { return KinevoxPaint(leaves, vec2u()); }
  return KinevoxPaint(leaves, kinevoxPair(part + 2 + 2 * kinevoxRank(leaves, leaf)));
}

// The colour word of the textured voxel of this rank in a painted leaf.
fn kinevoxStoredColor(brick: KinevoxBrick, painted: vec2u, leaf: u32, rank: u32) -> u32 {
  let width = brick.format & KINEVOX_FORMAT_WIDTH_MASK;
  let color = kinevoxOccupancy(brick.at + KINEVOX_BRICK_COLOR);
  if (width == 0) { return color; }
  let starts = brick.data + ((brick.format >> KINEVOX_FORMAT_STARTS_SHIFT) & KINEVOX_FORMAT_STARTS_MASK);
  let leafRank = kinevoxRank(painted, leaf);
  let field = ((kinevoxOccupancy(starts + (leafRank >> 1)) >> (16 * (leafRank & 1))) & 0xffff) + rank;
  let fields = brick.data + (brick.format >> KINEVOX_FORMAT_FIELDS_SHIFT);
  let words = kinevoxPair(fields + ((field * width) >> 5));
  let shift = (field * width) & 31;
  let bits = (words.x >> shift) | ((words.y << 1) << (31 - shift));
  if (width <= KINEVOX_MAX_PALETTE_WIDTH) { return kinevoxOccupancy(fields - 1 - (bits & ((1u << width) - 1))); }
  return select((bits & 0xffffff) | (color & 0xff000000), bits, width == KINEVOX_WORD_WIDTH);
}

// The colour word of the solid cell of a mip around a voxel: the mean of a few that are stored.
fn kinevoxSparseColor(table: u32, vsid: u32, cellMip: u32, start: vec3u) -> u32 {
  var mip = cellMip;
  var voxel = start;
  var brick: KinevoxBrick;
  var paint: KinevoxPaint;
  var leaf: u32;
  // To the voxel whose colour is shown: itself, or else the nearest at a smaller z, or else its column's first.
  var isFalling = true;
  loop {
    brick = kinevoxBrickAt(table, vsid, mip, voxel);
    leaf = kinevoxChildBit(voxel, KINEVOX_LEAF_SHIFT);
    paint = kinevoxPaintOf(brick, leaf);
    let isPainted = kinevoxAnyBit(paint.leaves);
    if (mip > 0 && isPainted) { break; }
    mip = 0;
    let bit = kinevoxChildBit(voxel, 0);
    let lenders = (kinevoxHalf(paint.voxels, bit) >> (bit & 28)) & select(15u, (2u << (bit & 3)) - 1, isFalling);
    if (lenders != 0) {
      voxel.z = (voxel.z & ~3u) + firstLeadingBit(select(lenders & (0 - lenders), lenders, isFalling));
      break;
    }
    let passed = select(15u, 3u, isPainted);
    voxel.z = select((voxel.z | passed) + 1, (voxel.z & ~passed) - 1, isFalling);
    if (voxel.z > 255) {
      if (!isFalling) { return KINEVOX_UNTEXTURED_COLOR; }
      isFalling = false;
      voxel.z = start.z;
    }
  }

  // A bit for each sample: a voxel at mips 0 and 1, a share of the leaf's fields at mip 2, and a leaf at mip 3.
  var samples = vec2u();
  if (mip < 2) { samples = paint.voxels & kinevoxCellBits(kinevoxChildBit(voxel, 0), mip); }
  if (mip == 2 && kinevoxAnyBit(paint.voxels)) { samples.x = (1u << KINEVOX_LEAF_SAMPLES) - 1; }
  if (mip == 3) { samples = paint.leaves & kinevoxCellBits(leaf, mip); }
  if (!kinevoxAnyBit(samples)) { return kinevoxOccupancy(brick.at + KINEVOX_BRICK_COLOR); }
  let bytes = vec4u(0, 8, 16, 24);
  var sums = vec4u();
  var count = 0u;
  while (kinevoxAnyBit(samples)) {
    let bit = kinevoxTakeFirst(&samples);
    let counted = kinevoxBitCount(select(paint.voxels, paint.voxels & kinevoxBitsBelow(bit), mip < 2));
    let rank = select(counted, select(0, bit * counted / KINEVOX_LEAF_SAMPLES, mip == 2), mip >= 2);
    let color = kinevoxStoredColor(brick, paint.leaves, select(leaf, bit, mip == 3), rank);
    if (mip == 0) { return color; }
    sums += (vec4u(color) >> bytes) & vec4u(0xff);
    count++;
  }
  let mean = (sums / count) << bytes;
  return mean.x | mean.y | mean.z | mean.w;
}
