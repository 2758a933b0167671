// The walk of a ray through the box of one grid, step for step as assembly/voxel/march does it.
//
// A walk is mirrored so that it rises on every axis: cell c of a falling axis is ~c, and plane p is -p.
// Its time is distance along the direction, times the product of the direction's components. Plane p of axis x is
// then crossed at (p - origin.x) * direction.y * direction.z. That takes no division, which WGSL may round as it
// likes, and it never depends on the steps before, so a skip lands where single steps would.

// False walks voxel by voxel and chunk by chunk, without LOD. It gives the same hits, to measure what skipping saves.
override kinevoxSkipping = true;

// Stands for infinity, which WGSL does not promise to keep.
const KINEVOX_NEVER = 3e38f;
// A smaller component of a direction counts as this, so that a product of three cannot vanish.
const KINEVOX_SLOWEST_PACE = 0x1p-40f;
// Whole numbers up to twice this, and their sums with a box's side, are exact in f32.
const KINEVOX_WHOLE_LIMIT = 0x1p22f;
const KINEVOX_FURTHEST_START = 0x1p29f;

// The origin is pivot + rest, so it is as precise far from the grid's own origin as near it.
struct KinevoxWalk {
  pivot: vec3i,
  rest: vec3f,
  mirror: vec3i,
  moving: vec3<bool>,
  // Time per cell, and cells per time.
  period: vec3f,
  speed: vec3f,
  // Lengths of the direction per time.
  timeScale: f32,
  start: vec3i,
}

struct KinevoxStop {
  isHit: bool,
  cell: vec3i,
  time: f32,
  // The axis of the last plane crossed.
  entered: vec3<bool>,
  mip: u32,
  steps: u32,
}

// Where a walk ends: at the mirrored planes `high`, or at the world distance `reach`, or at a solid cell that lies
// `lodCells` of its own size from the start. `distanceScale` is the world distance per time.
struct KinevoxBounds {
  high: vec3i,
  distanceScale: f32,
  reach: f32,
  lodCells: i32,
}

// The origin is anchor + coarse + fine, in voxels of the grid.
fn kinevoxStartWalk(anchor: vec3i, coarse: vec3f, fine: vec3f, direction: vec3f) -> KinevoxWalk {
  let limit = vec3f(KINEVOX_WHOLE_LIMIT);
  let whole = round(clamp(coarse, -limit, limit));
  let sum = kinevoxSettled(coarse - whole) + fine;
  let carry = round(clamp(sum, -limit, limit));
  let pivot = anchor + vec3i(whole + carry);
  let rest = kinevoxSettled(sum - carry);

  let falling = direction < vec3f(0);
  let moving = direction != vec3f(0);
  let pace = select(vec3f(1), max(abs(direction), vec3f(KINEVOX_SLOWEST_PACE)), moving);
  let period = kinevoxSettled(pace.yxx * pace.zzy);
  let timeScale = 1 / (period.z * pace.z);
  let mirror = -vec3i(falling);
  let start = pivot + vec3i(floor(clamp(rest, vec3f(-KINEVOX_FURTHEST_START), vec3f(KINEVOX_FURTHEST_START))));
  return KinevoxWalk(
    select(pivot, -pivot, falling), select(rest, -rest, falling), mirror, moving,
    period, select(vec3f(0), pace * timeScale, moving), timeScale, start ^ mirror,
  );
}

// A plane must have the same time wherever it is asked for, or a ray could slip between two voxels.
fn kinevoxTimesFromPivot(walk: KinevoxWalk, planes: vec3f) -> vec3f {
  return kinevoxSettled(planes - walk.rest) * walk.period;
}

fn kinevoxCrossingTimes(walk: KinevoxWalk, planes: vec3i) -> vec3f {
  return select(vec3f(KINEVOX_NEVER), kinevoxTimesFromPivot(walk, vec3f(planes - walk.pivot)), walk.moving);
}

fn kinevoxLeast(values: vec3f) -> f32 {
  return min(min(values.x, values.y), values.z);
}

fn kinevoxGreatest(values: vec3f) -> f32 {
  return max(max(values.x, values.y), values.z);
}

// The cell that single steps from `cell` have reached when the `crossed` axis comes to its one of `planes`. Rounding
// the position gives the one plane on each other axis that is in doubt, and that plane's own time settles it.
fn kinevoxCellAt(walk: KinevoxWalk, cell: vec3i, time: f32, crossed: vec3<bool>, planes: vec3i) -> vec3i {
  let limit = vec3f(4 * KINEVOX_WHOLE_LIMIT);
  let nearest = round(clamp(walk.rest + walk.speed * time, -limit, limit));
  let times = kinevoxTimesFromPivot(walk, nearest);
  // Ties step z, then y, then x.
  let waiting = vec3<bool>(!crossed.x, crossed.z, false);
  let short = select(times > vec3f(time), times >= vec3f(time), waiting);
  let reached = select(cell, max(cell, walk.pivot + vec3i(nearest) - vec3i(short)), walk.moving);
  return select(reached, planes, crossed);
}

// When, and through which plane, a walk has come to `low` on every axis. Of tied planes, the last to be crossed counts.
fn kinevoxEntry(walk: KinevoxWalk, low: vec3i) -> KinevoxStop {
  var stop: KinevoxStop;
  let outside = walk.start < low;
  let times = select(vec3f(-1), kinevoxCrossingTimes(walk, low), outside);
  stop.time = select(0, kinevoxGreatest(times), any(outside));
  let tied = times == vec3f(stop.time);
  stop.entered = vec3<bool>(tied.x, !tied.x & tied.y, !tied.x & !tied.y & any(outside));
  return stop;
}

// Takes a walk to the first of three planes.
fn kinevoxAdvanced(walk: KinevoxWalk, before: KinevoxStop, planes: vec3i) -> KinevoxStop {
  var stop = before;
  let times = kinevoxCrossingTimes(walk, planes);
  stop.time = kinevoxLeast(times);
  let tied = times == vec3f(stop.time);
  stop.entered = vec3<bool>(!tied.z & !tied.y, !tied.z & tied.y, tied.z);
  stop.cell = kinevoxCellAt(walk, stop.cell, stop.time, stop.entered, planes);
  return stop;
}

// How many levels of the pyramid are empty above a chunk. A clear bit covers every block of chunks that shares it.
fn kinevoxEmptyLevels(grid: GridStaticMeta, chunk: vec3i) -> u32 {
  var level = 0u;
  while (kinevoxSkipping && level < grid.chunk_occ_levels) {
    if (kinevoxPyramidBit(grid.chunk_occ_mip_off[level], kinevoxPoolIndex(grid, level + 1, chunk))) { break; }
    level++;
  }
  return level;
}

// How many more cells are empty after bit z of a column's word. The zeros shifted in end the run at the word's edge.
fn kinevoxEmptyRun(word: u32, z: u32, falling: bool) -> u32 {
  let free = select(~word, reverseBits(~word), falling);
  let bit = select(z, ~z, falling) & 31;
  return select(0, firstTrailingBit(~((free >> bit) >> 1)), kinevoxSkipping);
}

// Walks from the box's face, or from the start inside it, to the first solid cell.
fn kinevoxWalkBox(
  walk: KinevoxWalk, id: i32, metaIndex: u32, lowCorner: vec3i, highCorner: vec3i, distanceScale: f32, reach: f32, lodCells: i32,
) -> KinevoxStop {
  let falling = walk.mirror != vec3i(0);
  let low = select(lowCorner, -highCorner, falling);
  let high = select(highCorner, -lowCorner, falling);
  let outside = walk.start < low;
  var entry = kinevoxEntry(walk, low);
  if (any(walk.start >= high) || any(outside & !walk.moving) || entry.time > kinevoxLeast(kinevoxCrossingTimes(walk, high))) {
    return KinevoxStop();
  }
  entry.cell = select(walk.start, max(low, kinevoxCellAt(walk, walk.start, entry.time, entry.entered, low)), any(outside));

  let grid = kinevoxTrueMeta(metaIndex);
  let bounds = KinevoxBounds(high, distanceScale, reach, lodCells);
  entry = kinevoxPassBody(walk, id, metaIndex, entry, bounds);
  if (kinevoxIsSparse(grid)) { return kinevoxWalkSparse(walk, grid, entry, bounds); }
  return kinevoxWalkDense(walk, grid, metaIndex, entry, bounds);
}

// Every step rises on some axis or goes down a mip, so the loop ends whatever the floats hold.
fn kinevoxWalkDense(walk: KinevoxWalk, grid: GridStaticMeta, metaIndex: u32, entry: KinevoxStop, bounds: KinevoxBounds) -> KinevoxStop {
  var stop = entry;
  let falling = walk.mirror != vec3i(0);
  let chunkShift = kinevoxChunkShift(grid);
  let chunkMask = (vec3i(1) << chunkShift) - 1;
  let topMip = select(0, grid.mip_count - 1, kinevoxSkipping);
  let topSolid = kinevoxMipStart(grid, metaIndex, 0, topMip) + kinevoxBitmapWords(grid, topMip);
  var inNewChunk = true;
  var isResident = false;
  // Where the chunk's solid bitmap of stop.mip starts. Kept up as the mip changes, which spares a load in each step.
  var solid = 0u;
  while (stop.time * bounds.distanceScale <= bounds.reach) {
    let voxel = stop.cell ^ walk.mirror;
    if (inNewChunk) {
      if (any(stop.cell >= bounds.high)) { break; }
      let slot = kinevoxPoolIndex(grid, 0, voxel >> chunkShift);
      isResident = kinevoxHoldsChunk(grid, slot, voxel >> chunkShift);
      solid = topSolid + slot * grid.occ_words_per_slot;
      stop.mip = topMip;
      inNewChunk = false;
    }

    stop.steps++;
    var planes: vec3i;
    if (isResident) {
      let place = kinevoxColumn(grid, stop.mip, voxel);
      let word = kinevoxOccupancy(solid + (place.x << kinevoxColumnShift(stop.mip)) + (place.y >> 5));
      if (((word >> (place.y & 31)) & 1) != 0) {
        let cellsAway = (stop.cell >> vec3u(stop.mip)) - (walk.start >> vec3u(stop.mip));
        stop.isHit = stop.mip == 0 || any(cellsAway >= vec3i(bounds.lodCells));
        if (stop.isHit) { break; }
        solid -= kinevoxBitmapWords(grid, stop.mip) + kinevoxBitmapWords(grid, stop.mip - 1);
        stop.mip--;
        continue;
      }
      let run = i32(kinevoxEmptyRun(word, place.y, falling.z) << stop.mip);
      planes = (stop.cell | vec3i((1i << stop.mip) - 1)) + vec3i(1, 1, 1 + run);
      planes.z = min(planes.z, (stop.cell.z | chunkMask.z) + 1);
    } else {
      planes = (stop.cell | ((vec3i(1) << (chunkShift + kinevoxEmptyLevels(grid, voxel >> chunkShift))) - 1)) + 1;
    }

    let before = stop.cell;
    stop = kinevoxAdvanced(walk, stop, planes);
    let changed = stop.cell ^ before;
    inNewChunk = any((changed & ~chunkMask) != vec3i(0));
    if (stop.mip < topMip && ((changed.x | changed.y | changed.z) >> (stop.mip + 1)) != 0) {
      solid += kinevoxBitmapWords(grid, stop.mip) + kinevoxBitmapWords(grid, stop.mip + 1);
      stop.mip++;
    }
  }
  return stop;
}
