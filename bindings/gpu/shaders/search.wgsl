// The walk through a sparse grid, as assembly/voxel/march/sparse does it: sector by sector, and in a sector one step
// for each node, whose mask is cut down to the children on the ray. paths.ts there explains how those are found.

const KINEVOX_SLOPE_BINS = 16.0;
const KINEVOX_BINS_PER_CELL = 16.0;
const KINEVOX_OUTERMOST_BIN = 33.0;
const KINEVOX_OFFSET_BINS = 67.0;

// The ray's three lines, and how it sees a mask.
struct KinevoxAim {
  slopes: vec3f,
  // Where each line's paths have the offset 0.
  rows: vec3f,
  // The bits of a child's number that mirroring flips.
  flip: u32,
  lodCells: i32,
  mipCount: u32,
}

// A GPU runs fewer rays at once the more words each keeps. So a node within a sector is known by one word, its place:
// the number of its brick, of its leaf and of its first voxel, six bits each. All is mirrored as the walk is.
struct KinevoxSector {
  corner: vec3i,
  // The place at which the search began. What lies before it is behind the ray.
  first: u32,
  // Whether LOD may stop at any of its cells.
  isFar: bool,
}

// The children of a node that lie on the ray and are still to be seen to.
struct KinevoxOpened {
  left: vec2u,
  // KINEVOX_NO_MIP if they are to be opened. Otherwise they are voxels, or far enough for LOD to stop at them.
  mip: u32,
}

const KINEVOX_NO_MIP = 7u;

fn kinevoxAimOf(walk: KinevoxWalk, lodCells: i32, mipCount: u32) -> KinevoxAim {
  let pace = walk.speed / (walk.speed.x + walk.speed.y + walk.speed.z) + 1e-20;
  let slopes = pace.yzx / (pace + pace.yzx);
  let bins = clamp(floor(slopes * KINEVOX_SLOPE_BINS), vec3f(0), vec3f(KINEVOX_SLOPE_BINS - 1));
  let rows = (bins + vec3f(0, 1, 2) * KINEVOX_SLOPE_BINS) * KINEVOX_OFFSET_BINS + KINEVOX_OUTERMOST_BIN;
  let flip = kinevoxChildBit(bitcast<vec3u>(walk.mirror), 0);
  return KinevoxAim(slopes, rows, flip, lodCells, mipCount);
}

fn kinevoxOffsetsOf(away: vec3f, slopes: vec3f) -> vec3f {
  return (away + away.yzx) * slopes - away.yzx;
}

fn kinevoxChildOf(bit: u32) -> vec3i {
  return vec3i(vec3u(bit >> 2, bit >> 4, bit) & vec3u(3));
}

// sparse-tables.ts folds each path into one word, and the products spread it along its view again.
fn kinevoxPathThrough(aim: KinevoxAim, offsets: vec3f) -> vec2u {
  let bins = clamp(offsets, vec3f(-KINEVOX_OUTERMOST_BIN), vec3f(KINEVOX_OUTERMOST_BIN));
  let at = kinevoxScene.paths + bitcast<vec3u>(vec3i(bins + aim.rows + 0.5));
  let alongZ = kinevoxTables[at.x];
  let alongX = kinevoxTables[at.y];
  return ((vec2u(alongZ, alongZ >> 1) & vec2u(0x11111111)) * 0xf) &
    ((vec2u(alongX, alongX >> 4) & vec2u(0x000f000f)) * 0x1111) & vec2u(kinevoxTables[at.z]);
}

// Exchanges each bit of `lower` with the one `distance` above it.
fn kinevoxExchanged(mask: vec2u, lower: u32, distance: u32) -> vec2u {
  let differing = (mask ^ (mask >> vec2u(distance))) & vec2u(lower);
  return mask ^ differing ^ (differing << vec2u(distance));
}

fn kinevoxMirrored(mask: vec2u, falling: vec3<bool>) -> vec2u {
  let inZ = select(mask, kinevoxExchanged(kinevoxExchanged(mask, 0x55555555, 1), 0x33333333, 2), falling.z);
  let inX = select(inZ, kinevoxExchanged(kinevoxExchanged(inZ, 0x0f0f0f0f, 4), 0x00ff00ff, 8), falling.x);
  return select(inX, (inX.yx >> vec2u(16)) | (inX.yx << vec2u(16)), falling.y);
}

// Makes each block of 2 x 2 x 2 bits solid if one of them is.
fn kinevoxCoarsened(mask: vec2u) -> vec2u {
  let pairs = mask | (mask >> vec2u(1));
  let squares = pairs | (pairs >> vec2u(4));
  return ((squares | (squares >> vec2u(16))) & vec2u(0x0505)) * KINEVOX_BLOCK_BITS;
}

fn kinevoxCornerOf(sector: KinevoxSector, place: u32) -> vec3i {
  return sector.corner + (kinevoxChildOf(place >> 12) << vec3u(4)) + (kinevoxChildOf(place >> 6) << vec3u(2)) + kinevoxChildOf(place);
}

fn kinevoxIsFar(walk: KinevoxWalk, aim: KinevoxAim, corner: vec3i, mip: u32) -> bool {
  let cells = (corner >> vec3u(mip)) - (walk.start >> vec3u(mip));
  return (mip < aim.mipCount) & (max(max(cells.x, cells.y), cells.z) >= aim.lodCells);
}

// Finds which children, of the side 2^shift, of the node at `place` lie on the ray.
fn kinevoxOpen(walk: KinevoxWalk, aim: KinevoxAim, sector: KinevoxSector, place: u32, offsets: vec3f, mask: vec2u, shift: u32) -> KinevoxOpened {
  var solid = kinevoxMirrored(mask, walk.mirror != vec3i(0));
  var mip = select(KINEVOX_NO_MIP, 0, shift == 0);
  if (sector.isFar) {
    let corner = kinevoxCornerOf(sector, place);
    let isCoarse = kinevoxIsFar(walk, aim, corner, shift + 1);
    solid = select(solid, kinevoxCoarsened(solid), isCoarse);
    mip = select(select(mip, shift, kinevoxIsFar(walk, aim, corner, shift)), shift + 1, isCoarse);
  }
  let behind = (sector.first - min(sector.first, place)) >> (3 * shift);
  return KinevoxOpened(solid & kinevoxPathThrough(aim, offsets) & ~kinevoxBitsBelow(behind), mip);
}

// Takes the children off if they are to be opened, and returns them.
fn kinevoxTakeClosed(node: ptr<function, KinevoxOpened>) -> vec2u {
  let closed = select(vec2u(), (*node).left, (*node).mip == KINEVOX_NO_MIP);
  (*node).left ^= closed;
  return closed;
}

fn kinevoxChildOffsets(aim: KinevoxAim, offsets: vec3f, bit: u32) -> vec3f {
  return 4 * offsets + kinevoxOffsetsOf((vec3f(kinevoxChildOf(bit)) - 1.5) * (4 * KINEVOX_BINS_PER_CELL), aim.slopes);
}

// The sector around the walk's cell, which is `voxel` in its chunk.
fn kinevoxSectorAround(walk: KinevoxWalk, aim: KinevoxAim, cell: vec3i, voxel: vec3u) -> KinevoxSector {
  let inSector = (voxel ^ bitcast<vec3u>(walk.mirror)) & vec3u(63);
  let corner = cell - vec3i(inSector);
  let first = (kinevoxChildBit(inSector, KINEVOX_BRICK_SHIFT) << 12) | (kinevoxChildBit(inSector, KINEVOX_LEAF_SHIFT) << 6) |
    kinevoxChildBit(inSector, 0);
  return KinevoxSector(corner, first, kinevoxIsFar(walk, aim, corner + 63, 1));
}

// Whether single steps pass through a cell: they do if they cross the last of its near planes before the first of its
// far ones.
fn kinevoxPassesThrough(walk: KinevoxWalk, low: vec3i, side: i32) -> bool {
  let entry = kinevoxEntry(walk, low);
  let exits = kinevoxCrossingTimes(walk, low + side);
  // Ties step z, then y, then x.
  let goesFirst = vec3<bool>(false, entry.entered.x, entry.entered.x | entry.entered.y);
  let missed = select(exits < vec3f(entry.time), exits <= vec3f(entry.time), goesFirst);
  return !any(missed | (low + side <= walk.start) | ((low > walk.start) & !walk.moving));
}

// Walks on from the box's first cell. Every step rises on some axis or takes a bit off a mask, so the loops end
// whatever the floats hold.
fn kinevoxWalkSparse(walk: KinevoxWalk, grid: GridStaticMeta, entry: KinevoxStop, bounds: KinevoxBounds) -> KinevoxStop {
  let aim = kinevoxAimOf(walk, bounds.lodCells, grid.mip_count);
  let chunkShift = kinevoxChunkShift(grid);
  let chunkMask = (vec3i(1) << chunkShift) - 1;
  var stop = entry;
  var sector: KinevoxSector;
  var place: u32;
  var cells: KinevoxOpened;
  var isHit = false;
  var steps = 0u;
  while (!isHit) {
    var sectorAt: u32;
    var bricks: vec2u;
    var sectorOffsets: vec3f;
    while (!kinevoxAnyBit(cells.left) && all(stop.cell < bounds.high) && stop.time * bounds.distanceScale <= bounds.reach) {
      steps++;
      let chunk = (stop.cell ^ walk.mirror) >> chunkShift;
      let slot = kinevoxPoolIndex(grid, 0, chunk);
      var sizeMask = select(vec3i(0), chunkMask & vec3i(63), kinevoxSkipping);
      if (kinevoxHoldsChunk(grid, slot, chunk)) {
        let table = kinevoxSectorsOf(grid, slot);
        let voxel = vec3u((stop.cell ^ walk.mirror) & chunkMask);
        if (kinevoxSkipping) {
          sectorAt = kinevoxSectorAt(table, grid.vsid, voxel);
          bricks = kinevoxPair(sectorAt);
          if (kinevoxAnyBit(bricks)) {
            sector = kinevoxSectorAround(walk, aim, stop.cell, voxel);
            let toCenter = vec3f(sector.corner + 32 - walk.pivot) - (walk.rest + walk.speed * stop.time);
            sectorOffsets = kinevoxOffsetsOf(toCenter * (KINEVOX_BINS_PER_CELL / 16), aim.slopes);
            cells = kinevoxOpen(walk, aim, sector, 0, sectorOffsets, bricks, KINEVOX_BRICK_SHIFT);
          }
        } else if (kinevoxIsSparseSolid(table, grid.vsid, 0, voxel)) {
          return KinevoxStop(true, stop.cell, stop.time, stop.entered, 0, steps);
        }
      } else {
        sizeMask = (vec3i(1) << (chunkShift + kinevoxEmptyLevels(grid, chunk))) - 1;
      }
      stop = kinevoxAdvanced(walk, stop, (stop.cell | sizeMask) + 1);
    }
    if (!kinevoxAnyBit(cells.left)) { break; }

    let children = kinevoxPair(sectorAt + KINEVOX_SECTOR_CHILDREN);
    var bricksLeft = kinevoxTakeClosed(&cells);
    var leavesLeft: vec2u;
    var brickOffsets: vec3f;
    var mixed: vec2u;
    var data: u32;
    place = 0;
    while (kinevoxAnyBit(bricksLeft | leavesLeft | cells.left)) {
      if (!kinevoxAnyBit(leavesLeft | cells.left)) {
        steps++;
        let bit = kinevoxTakeFirst(&bricksLeft);
        let brick = kinevoxBrickOf(bricks, children, bit ^ aim.flip);
        mixed = brick.mixed;
        data = brick.data;
        place = bit << 12;
        brickOffsets = kinevoxChildOffsets(aim, sectorOffsets, bit);
        cells = kinevoxOpen(walk, aim, sector, place, brickOffsets, brick.leaves, KINEVOX_LEAF_SHIFT);
        leavesLeft = kinevoxTakeClosed(&cells);
      }
      if (!kinevoxAnyBit(cells.left) && kinevoxAnyBit(leavesLeft)) {
        steps++;
        let bit = kinevoxTakeFirst(&leavesLeft);
        place = (place & ~0xfffu) | (bit << 6);
        // A leaf that is not mixed is solid.
        var voxels = vec2u(0xffffffff);
        if (kinevoxHasBit(mixed, bit ^ aim.flip)) { voxels = kinevoxPair(data + 2 * kinevoxRank(mixed, bit ^ aim.flip)); }
        cells = kinevoxOpen(walk, aim, sector, place, kinevoxChildOffsets(aim, brickOffsets, bit), voxels, 0);
      }
      if (kinevoxAnyBit(cells.left)) {
        // A cell of an odd mip is tried by its eighths, of which the first on the ray is entered when the cell is.
        let shift = cells.mip & ~1u;
        var left = cells.left;
        let cell = place | (kinevoxTakeFirst(&left) << (3 * shift));
        cells.left = left;
        if (kinevoxPassesThrough(walk, kinevoxCornerOf(sector, cell), 1i << shift)) {
          place = cell;
          isHit = true;
          break;
        }
      }
    }
  }
  let low = kinevoxCornerOf(sector, place);
  var found = kinevoxEntry(walk, low);
  found.isHit = isHit & (found.time * bounds.distanceScale <= bounds.reach);
  found.mip = cells.mip;
  found.steps = steps;
  // A coarse cell is hit at the voxel through which the ray enters it.
  let lastCell = low + (1i << (cells.mip & ~1u)) - 1;
  found.cell = clamp(kinevoxCellAt(walk, walk.start, found.time, found.entered, low), low, lastCell);
  return found;
}
