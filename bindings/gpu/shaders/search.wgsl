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
  falling: vec3<bool>,
  // The bits of a child's number that mirroring flips.
  flip: u32,
  start: vec3i,
  lodCells: i32,
  mipCount: u32,
}

// A sector, a brick or a leaf. All is mirrored as the walk is.
struct KinevoxNode {
  corner: vec3i,
  offsets: vec3f,
  // How many of its voxels, in the order of their bits, lie before the one at which the search began.
  behind: u32,
  // The children still to open.
  left: vec2u,
}

// The children of a node that are voxels, or far enough for LOD to stop at them.
struct KinevoxCells {
  corner: vec3i,
  mip: u32,
  left: vec2u,
}

fn kinevoxAimOf(walk: KinevoxWalk, lodCells: i32, mipCount: u32) -> KinevoxAim {
  let pace = walk.speed / (walk.speed.x + walk.speed.y + walk.speed.z) + 1e-20;
  let slopes = pace.yzx / (pace + pace.yzx);
  let bins = clamp(floor(slopes * KINEVOX_SLOPE_BINS), vec3f(0), vec3f(KINEVOX_SLOPE_BINS - 1));
  let rows = (bins + vec3f(0, 1, 2) * KINEVOX_SLOPE_BINS) * KINEVOX_OFFSET_BINS + KINEVOX_OUTERMOST_BIN;
  let flip = kinevoxChildBit(bitcast<vec3u>(walk.mirror), 0);
  return KinevoxAim(slopes, rows, walk.mirror != vec3i(0), flip, walk.start, lodCells, mipCount);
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

fn kinevoxIsFar(aim: KinevoxAim, corner: vec3i, mip: u32) -> bool {
  let cells = (corner >> vec3u(mip)) - (aim.start >> vec3u(mip));
  return (mip < aim.mipCount) & (max(max(cells.x, cells.y), cells.z) >= aim.lodCells);
}

// Finds which children, of the side 2^shift, lie on the ray, and leaves them in the node or else in `cells`.
fn kinevoxOpen(aim: KinevoxAim, closed: KinevoxNode, mask: vec2u, shift: u32, cells: ptr<function, KinevoxCells>) -> KinevoxNode {
  var node = closed;
  let solid = kinevoxMirrored(mask, aim.falling);
  let isCoarse = kinevoxIsFar(aim, node.corner, shift + 1);
  let path = kinevoxPathThrough(aim, node.offsets) & ~kinevoxBitsBelow(node.behind >> (3 * shift));
  let children = select(solid, kinevoxCoarsened(solid), isCoarse) & path;
  let stops = (shift == 0) | isCoarse | kinevoxIsFar(aim, node.corner, shift);
  node.left = select(children, vec2u(), stops);
  *cells = KinevoxCells(node.corner, shift + u32(isCoarse), select(vec2u(), children, stops));
  return node;
}

fn kinevoxChildNode(aim: KinevoxAim, parent: KinevoxNode, bit: u32, shift: u32) -> KinevoxNode {
  let child = kinevoxChildOf(bit);
  let away = (vec3f(child) - 1.5) * (4 * KINEVOX_BINS_PER_CELL);
  let behind = parent.behind - min(parent.behind, bit << (3 * shift));
  return KinevoxNode(parent.corner + (child << vec3u(shift)), 4 * parent.offsets + kinevoxOffsetsOf(away, aim.slopes), behind, vec2u());
}

// The sector around the walk's cell, which is `voxel` in its chunk.
fn kinevoxSectorNode(walk: KinevoxWalk, aim: KinevoxAim, stop: KinevoxStop, voxel: vec3u) -> KinevoxNode {
  let inSector = (voxel ^ bitcast<vec3u>(walk.mirror)) & vec3u(63);
  let corner = stop.cell - vec3i(inSector);
  let toCenter = vec3f(corner + 32 - walk.pivot) - (walk.rest + walk.speed * stop.time);
  let behind = (kinevoxChildBit(inSector, KINEVOX_BRICK_SHIFT) << 12) | (kinevoxChildBit(inSector, KINEVOX_LEAF_SHIFT) << 6) |
    kinevoxChildBit(inSector, 0);
  return KinevoxNode(corner, kinevoxOffsetsOf(toCenter * (KINEVOX_BINS_PER_CELL / 16), aim.slopes), behind, vec2u());
}

// Takes the first of the cells off, and stops there if single steps pass through it: they do if they cross the last
// of its near planes before the first of its far ones.
fn kinevoxTryCell(walk: KinevoxWalk, cells: ptr<function, KinevoxCells>) -> KinevoxStop {
  var left = (*cells).left;
  // A cell of an odd mip is tried by its eighths, of which the first on the ray is entered when the cell is.
  let side = 1i << ((*cells).mip & ~1u);
  let low = (*cells).corner + kinevoxChildOf(kinevoxTakeFirst(&left)) * side;
  (*cells).left = left;
  var stop = kinevoxEntry(walk, low);
  let exits = kinevoxCrossingTimes(walk, low + side);
  // Ties step z, then y, then x.
  let goesFirst = vec3<bool>(false, stop.entered.x, stop.entered.x | stop.entered.y);
  let missed = select(exits < vec3f(stop.time), exits <= vec3f(stop.time), goesFirst);
  stop.isHit = !any(missed | (low + side <= walk.start) | ((low > walk.start) & !walk.moving));
  stop.cell = low;
  stop.mip = (*cells).mip;
  return stop;
}

// Walks on from the box's first cell. Every step rises on some axis or takes a bit off a mask, so the loops end
// whatever the floats hold.
fn kinevoxWalkSparse(walk: KinevoxWalk, grid: GridStaticMeta, entry: KinevoxStop, bounds: KinevoxBounds) -> KinevoxStop {
  let aim = kinevoxAimOf(walk, bounds.lodCells, grid.mip_count);
  let chunkShift = kinevoxChunkShift(grid);
  let chunkMask = (vec3i(1) << chunkShift) - 1;
  var stop = entry;
  var found: KinevoxStop;
  var steps = 0u;
  while (!found.isHit) {
    var sector: KinevoxNode;
    var cells: KinevoxCells;
    var sectorAt: u32;
    var bricks: vec2u;
    while (!kinevoxAnyBit(sector.left | cells.left) && all(stop.cell < bounds.high) && stop.time * bounds.distanceScale <= bounds.reach) {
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
          sector = kinevoxOpen(aim, kinevoxSectorNode(walk, aim, stop, voxel), bricks, KINEVOX_BRICK_SHIFT, &cells);
        } else if (kinevoxIsSparseSolid(table, grid.vsid, 0, voxel)) {
          return KinevoxStop(true, stop.cell, stop.time, stop.entered, 0, steps);
        }
      } else {
        sizeMask = (vec3i(1) << (chunkShift + kinevoxEmptyLevels(grid, chunk))) - 1;
      }
      stop = kinevoxAdvanced(walk, stop, (stop.cell | sizeMask) + 1);
    }
    if (!kinevoxAnyBit(sector.left | cells.left)) { break; }

    let children = kinevoxPair(sectorAt + KINEVOX_SECTOR_CHILDREN);
    var brick: KinevoxBrick;
    var node: KinevoxNode;
    while (!found.isHit && kinevoxAnyBit(sector.left | node.left | cells.left)) {
      if (!kinevoxAnyBit(node.left | cells.left)) {
        steps++;
        var left = sector.left;
        let bit = kinevoxTakeFirst(&left);
        sector.left = left;
        brick = kinevoxBrickOf(bricks, children, bit ^ aim.flip);
        node = kinevoxOpen(aim, kinevoxChildNode(aim, sector, bit, KINEVOX_BRICK_SHIFT), brick.leaves, KINEVOX_LEAF_SHIFT, &cells);
      }
      if (!kinevoxAnyBit(cells.left) && kinevoxAnyBit(node.left)) {
        steps++;
        var left = node.left;
        let bit = kinevoxTakeFirst(&left);
        node.left = left;
        kinevoxOpen(aim, kinevoxChildNode(aim, node, bit, KINEVOX_LEAF_SHIFT), kinevoxSolidVoxels(brick, bit ^ aim.flip), 0, &cells);
      }
      if (kinevoxAnyBit(cells.left)) { found = kinevoxTryCell(walk, &cells); }
    }
  }
  found.isHit &= found.time * bounds.distanceScale <= bounds.reach;
  found.steps = steps;
  // A coarse cell is hit at the voxel through which the ray enters it.
  let lastCell = found.cell + (1i << (found.mip & ~1u)) - 1;
  found.cell = clamp(kinevoxCellAt(walk, walk.start, found.time, found.entered, found.cell), found.cell, lastCell);
  return found;
}
