// The bind group of a GpuScene, and lookups of single voxels.

// False leaves out the code for a store that the scene does not use.
override kinevoxHasDense = true;
override kinevoxHasSparse = true;
// False reads all occupancy from the first page. Every read is inlined, so its branches are much of what is compiled.
override kinevoxIsPaged = true;

// The words in a page of occupancy and the root of the tree of boxes, then where each table starts in kinevoxTables.
struct KinevoxScene {
  pageWords: u32,
  root: u32,
  colorOffsets: u32,
  chunkColorsBase: u32,
  chunkOccupancy: u32,
  slotChunkIdx: u32,
  staticMeta: u32,
  sparseMetas: u32,
  paths: u32,
  materials: u32,
  tree: u32,
  // Always 0, which no compiler can know.
  zero: u32,
}

@group(0) @binding(0) var<uniform> kinevoxScene: KinevoxScene;
@group(0) @binding(1) var<storage, read> kinevoxPage0: array<u32>;
@group(0) @binding(2) var<storage, read> kinevoxPage1: array<u32>;
@group(0) @binding(3) var<storage, read> kinevoxPage2: array<u32>;
@group(0) @binding(4) var<storage, read> kinevoxPage3: array<u32>;
@group(0) @binding(5) var<storage, read> kinevoxColors: array<u32>;
@group(0) @binding(6) var<storage, read> kinevoxTables: array<u32>;

// 176 bytes. A vec3 takes 12, so the sizes keep what follows it from moving up.
struct GridStaticMeta {
  occupancy_offset: u32,
  color_offsets_offset: u32,
  colors_offset: u32,
  chunk_colors_base_offset: u32,
  chunk_occupancy_offset: u32,
  slot_chunk_idx_offset: u32,
  vsid: u32,
  total_slots: u32,
  @size(16) pool_dims: vec3u,
  occ_words_per_slot: u32,
  offsets_words_per_slot: u32,
  @size(8) mip_count: u32,
  mip_occ_rel: array<u32, 6>,
  mip_coff_rel: array<u32, 6>,
  @size(16) aabb_min: vec3i,
  @size(16) aabb_max: vec3i,
  chunk_occ_mip_off: vec4u,
  @size(16) chunk_occ_levels: u32,
}

const KINEVOX_META_WORDS = 44u;
const KINEVOX_META_MIP_OCC_REL = 16u;
const KINEVOX_META_MIP_COFF_REL = 22u;
const KINEVOX_UNTEXTURED_COLOR = 0x80674028u;

// WGSL lets a compiler regroup sums and products, and Metal's does. It cannot look through this, so the value is
// rounded here, once, and is the same wherever it is used.
fn kinevoxSettled(values: vec3f) -> vec3f {
  return bitcast<vec3f>(bitcast<vec3u>(values) | vec3u(kinevoxScene.zero));
}

fn kinevoxWords3(at: u32) -> vec3u {
  return vec3u(kinevoxTables[at], kinevoxTables[at + 1], kinevoxTables[at + 2]);
}

fn kinevoxWords6(at: u32) -> array<u32, 6> {
  let first = kinevoxWords3(at);
  let last = kinevoxWords3(at + 3);
  return array(first.x, first.y, first.z, last.x, last.y, last.z);
}

fn kinevoxMetaStart(metaIndex: u32) -> u32 {
  return kinevoxScene.staticMeta + metaIndex * KINEVOX_META_WORDS;
}

// The meta of the grid at this place in scene.grids. That of a sparse grid is an empty one.
fn kinevoxMeta(metaIndex: u32) -> GridStaticMeta {
  return kinevoxMetaAt(kinevoxMetaStart(metaIndex));
}

// The meta that describes the slots of a grid of either store.
fn kinevoxTrueMeta(metaIndex: u32) -> GridStaticMeta {
  let sparseMeta = kinevoxTables[kinevoxScene.sparseMetas + metaIndex];
  let isSparse = kinevoxHasSparse && bitcast<i32>(sparseMeta) >= 0;
  return kinevoxMetaAt(select(kinevoxMetaStart(metaIndex), kinevoxScene.chunkColorsBase + sparseMeta, isSparse));
}

fn kinevoxIsSparse(grid: GridStaticMeta) -> bool {
  return kinevoxHasSparse && (!kinevoxHasDense || grid.occ_words_per_slot == 0);
}

fn kinevoxMetaAt(at: u32) -> GridStaticMeta {
  return GridStaticMeta(
    kinevoxTables[at], kinevoxTables[at + 1], kinevoxTables[at + 2], kinevoxTables[at + 3],
    kinevoxTables[at + 4], kinevoxTables[at + 5], kinevoxTables[at + 6], kinevoxTables[at + 7],
    kinevoxWords3(at + 8),
    kinevoxTables[at + 12], kinevoxTables[at + 13], kinevoxTables[at + 14],
    kinevoxWords6(at + KINEVOX_META_MIP_OCC_REL), kinevoxWords6(at + KINEVOX_META_MIP_COFF_REL),
    bitcast<vec3i>(kinevoxWords3(at + 28)), bitcast<vec3i>(kinevoxWords3(at + 32)),
    vec4u(kinevoxWords3(at + 36), kinevoxTables[at + 39]), kinevoxTables[at + 40],
  );
}

// A word of scene.buffers.occupancy. The page is found for each word, so a slot may straddle two.
fn kinevoxOccupancy(index: u32) -> u32 {
  let page = kinevoxScene.pageWords;
  if (!kinevoxIsPaged || index < page) { return kinevoxPage0[index]; }
  if (index < 2 * page) { return kinevoxPage1[index - page]; }
  if (index < 3 * page) { return kinevoxPage2[index - 2 * page]; }
  return kinevoxPage3[index - 3 * page];
}

// The base-2 logarithms of a chunk's sides.
fn kinevoxChunkShift(grid: GridStaticMeta) -> vec3u {
  return vec3u(vec2u(firstTrailingBit(grid.vsid)), 8);
}

// The index of the cell around a chunk in a level of the pyramid. Level 0 gives the chunk's slot.
fn kinevoxPoolIndex(grid: GridStaticMeta, level: u32, chunk: vec3i) -> u32 {
  let last = (grid.pool_dims - 1) >> vec3u(level);
  let cell = bitcast<vec3u>(chunk >> vec3u(level)) & last;
  return cell.x + (cell.y + cell.z * (last.y + 1)) * (last.x + 1);
}

fn kinevoxPyramidBit(levelOffset: u32, index: u32) -> bool {
  return ((kinevoxTables[kinevoxScene.chunkOccupancy + levelOffset + (index >> 5)] >> (index & 31)) & 1) != 0;
}

// Whether the slot holds this very chunk, and the chunk is not all air.
fn kinevoxHoldsChunk(grid: GridStaticMeta, slot: u32, chunk: vec3i) -> bool {
  return kinevoxPyramidBit(grid.chunk_occupancy_offset, slot) &&
    all(bitcast<vec3i>(kinevoxWords3(kinevoxScene.slotChunkIdx + grid.slot_chunk_idx_offset + slot * 4)) == chunk);
}

// The base-2 logarithm of the words in a column.
fn kinevoxColumnShift(mip: u32) -> u32 {
  return 3 - min(mip, 3);
}

// The words in one of the two bitmaps of a mip.
fn kinevoxBitmapWords(grid: GridStaticMeta, mip: u32) -> u32 {
  let side = grid.vsid >> mip;
  return (side * side) << kinevoxColumnShift(mip);
}

fn kinevoxInChunk(grid: GridStaticMeta, voxel: vec3i) -> vec3u {
  return bitcast<vec3u>(voxel) & vec3u(vec2u(grid.vsid - 1), 255);
}

// The column of the cell around a voxel within its chunk, and the cell's z.
fn kinevoxColumn(grid: GridStaticMeta, mip: u32, voxel: vec3i) -> vec2u {
  let cell = kinevoxInChunk(grid, voxel) >> vec3u(mip);
  return vec2u(cell.x + cell.y * (grid.vsid >> mip), cell.z);
}

// Where a slot's textured bitmap of a mip starts. The solid one follows it.
fn kinevoxMipStart(grid: GridStaticMeta, metaIndex: u32, slot: u32, mip: u32) -> u32 {
  let relative = kinevoxTables[kinevoxMetaStart(metaIndex) + KINEVOX_META_MIP_OCC_REL + mip];
  return grid.occupancy_offset + slot * grid.occ_words_per_slot + relative;
}

// Whether the cell of a mip around a voxel is solid.
fn kinevoxIsSolid(metaIndex: u32, mip: u32, voxel: vec3i) -> bool {
  let grid = kinevoxTrueMeta(metaIndex);
  let chunk = voxel >> kinevoxChunkShift(grid);
  let slot = kinevoxPoolIndex(grid, 0, chunk);
  if (!kinevoxHoldsChunk(grid, slot, chunk)) { return false; }
  if (kinevoxIsSparse(grid)) { return kinevoxIsSparseSolid(kinevoxSectorsOf(grid, slot), grid.vsid, mip, kinevoxInChunk(grid, voxel)); }
  let place = kinevoxColumn(grid, mip, voxel);
  let solid = kinevoxMipStart(grid, metaIndex, slot, mip) + kinevoxBitmapWords(grid, mip);
  let word = kinevoxOccupancy(solid + (place.x << kinevoxColumnShift(mip)) + (place.y >> 5));
  return ((word >> (place.y & 31)) & 1) != 0;
}

// The colour word of the solid cell of a mip around a voxel. One without a colour borrows the nearest below its z.
fn kinevoxColorWord(metaIndex: u32, mip: u32, voxel: vec3i) -> u32 {
  let grid = kinevoxTrueMeta(metaIndex);
  let slot = kinevoxPoolIndex(grid, 0, voxel >> kinevoxChunkShift(grid));
  if (kinevoxIsSparse(grid)) { return kinevoxSparseColor(kinevoxSectorsOf(grid, slot), grid.vsid, mip, kinevoxInChunk(grid, voxel)); }
  let place = kinevoxColumn(grid, mip, voxel);
  let mipOffsets = kinevoxTables[kinevoxMetaStart(metaIndex) + KINEVOX_META_MIP_COFF_REL + mip];
  let offsets = kinevoxScene.colorOffsets + grid.color_offsets_offset + slot * grid.offsets_words_per_slot + mipOffsets;
  let first = kinevoxTables[offsets + place.x];
  if (first == kinevoxTables[offsets + place.x + 1]) { return KINEVOX_UNTEXTURED_COLOR; }

  let textured = kinevoxMipStart(grid, metaIndex, slot, mip) + (place.x << kinevoxColumnShift(mip));
  let lastWord = place.y >> 5;
  var count = countOneBits(kinevoxOccupancy(textured + lastWord) << (31 - (place.y & 31)));
  for (var word = 0u; word < lastWord; word++) { count += countOneBits(kinevoxOccupancy(textured + word)); }
  let base = kinevoxTables[kinevoxScene.chunkColorsBase + grid.chunk_colors_base_offset + slot];
  return kinevoxColors[grid.colors_offset + base + first + max(count, 1) - 1];
}
