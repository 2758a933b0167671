// Rays through a whole scene: the functions that other shaders call.

struct KinevoxRay {
  // The ray starts at origin + offset. Far from the world's origin, put whole numbers in one and the rest in the other.
  origin: vec3f,
  offset: vec3f,
  // Of any length.
  direction: vec3f,
  maxDistance: f32,
  // Mip m is hit from lodDistance * 2^m voxels away. 0 keeps mip 0.
  lodDistance: u32,
}

struct KinevoxHit {
  // The id of the grid or the instance. -1 is a miss, and then only t and steps are set.
  grid: i32,
  // The world distance; KINEVOX_FAR for a miss.
  t: f32,
  // In the grid's frame. The normal is zero if the ray starts inside the voxel.
  cell: vec3i,
  normal: vec3i,
  // brightness << 24 | 0xRRGGBB
  colorWord: u32,
  // Where the ray meets the voxel, from 0 to 1 on each axis.
  point: vec3f,
  worldNormal: vec3f,
  voxelSize: f32,
  // The place in scene.grids of the grid whose voxel it is.
  metaIndex: u32,
  mip: u32,
  // Bitmap words and masks read, and empty blocks of chunks crossed, in all grids.
  steps: u32,
}

// The longest distance, and the largest coordinate of an origin.
const KINEVOX_FAR = 1e30f;
const KINEVOX_ALL_LAYERS = 0xffffffffu;
const KINEVOX_EXPONENT_BITS = 0x7f800000u;
const KINEVOX_SIGN_BIT = 0x80000000u;
// A distance is rounded a few times. A hit at the max distance counts; a newer grid must be nearer by more than this.
const KINEVOX_SLACK = 1e-6f;

// A box is the part of a grid that holds voxels, with a pose. Its row has its leaf of the tree, a branch, and the box.
// Word indices, which box-table.ts explains:
const KINEVOX_NO_NODE = 0xffffffffu;
const KINEVOX_ROW_WORDS = 48u;
const KINEVOX_ROW_BRANCH = 8u;
const KINEVOX_ROW_BOX = 20u;
const KINEVOX_NODE_HALF_SIDES = 3u;
const KINEVOX_NODE_LAYERS = 6u;
const KINEVOX_NODE_PARENT = 7u;
const KINEVOX_NODE_LOWER = 8u;
const KINEVOX_BOX_WORLD_ANCHOR_REST = 3u;
const KINEVOX_BOX_AXES = 6u;
const KINEVOX_BOX_VOXEL_SIZE = 15u;
const KINEVOX_BOX_LOW = 16u;
const KINEVOX_BOX_HIGH = 19u;
const KINEVOX_BOX_ANCHOR = 22u;
const KINEVOX_BOX_GRID_ID = 25u;
const KINEVOX_BOX_META_INDEX = 26u;

fn kinevoxFloats3(at: u32) -> vec3f {
  return bitcast<vec3f>(kinevoxWords3(at));
}

// The bits of the largest magnitude. They order as the numbers do, with infinity and NaN last.
fn kinevoxMagnitudeBits(values: vec3f) -> u32 {
  let bits = bitcast<vec3u>(values) & vec3u(~KINEVOX_SIGN_BIT);
  return max(max(bits.x, bits.y), bits.z);
}

// Looks at bits only, since comparisons of infinity and NaN may give anything.
fn kinevoxIsValid(ray: KinevoxRay) -> bool {
  let exponent = kinevoxMagnitudeBits(ray.direction) & KINEVOX_EXPONENT_BITS;
  let reach = bitcast<u32>(ray.maxDistance);
  return max(kinevoxMagnitudeBits(ray.origin), kinevoxMagnitudeBits(ray.offset)) <= bitcast<u32>(KINEVOX_FAR) &&
    exponent != 0 && exponent != KINEVOX_EXPONENT_BITS && (reach <= KINEVOX_EXPONENT_BITS || reach == KINEVOX_SIGN_BIT);
}

// False if the ray is out of reach of a node, moves away from it on some axis, or passes beside it as seen along some
// axis. It errs only towards true.
fn kinevoxMayMeet(node: u32, ray: KinevoxRay, direction: vec3f, reach: f32) -> bool {
  let coarse = kinevoxSettled(ray.origin - kinevoxFloats3(node));
  let fromCenter = coarse + ray.offset;
  let padded = kinevoxFloats3(node + KINEVOX_NODE_HALF_SIDES) + (abs(coarse) + abs(ray.offset)) * (4 * KINEVOX_SLACK);
  let gap = abs(fromCenter) - padded;
  let receding = (gap > vec3f(0)) & (fromCenter * direction > vec3f(0));
  let width = padded.yzx * abs(direction.zxy) + padded.zxy * abs(direction.yzx);
  return !any((gap > vec3f(reach)) | receding | (abs(cross(fromCenter, direction)) > width));
}

// Even nodes are leaves.
fn kinevoxNodeAt(node: u32) -> u32 {
  return kinevoxScene.tree + (node >> 1) * KINEVOX_ROW_WORDS + (node & 1) * KINEVOX_ROW_BRANCH;
}

// A branch's two children, the nearer first.
fn kinevoxChildren(branch: u32, direction: vec3f) -> vec2u {
  let links = kinevoxWords3(kinevoxNodeAt(branch) + KINEVOX_NODE_LOWER);
  return select(links.xy, links.yx, direction[links.z] < 0);
}

// The next leaf that the ray may meet, at or after `start`, or only after it if that is passed. It needs no stack: from
// a passed node the way leads to its farther sibling, or else up.
fn kinevoxNextLeaf(start: u32, isStartPassed: bool, ray: KinevoxRay, direction: vec3f, reach: f32, layers: u32) -> u32 {
  var node = start;
  var isPassed = isStartPassed;
  loop {
    let at = kinevoxNodeAt(node);
    var descends = false;
    if (!isPassed && (kinevoxTables[at + KINEVOX_NODE_LAYERS] & layers) != 0) { descends = kinevoxMayMeet(at, ray, direction, reach); }
    if (descends && (node & 1) == 0) { break; }
    let branch = select(kinevoxTables[at + KINEVOX_NODE_PARENT], node, descends);
    if (branch == KINEVOX_NO_NODE) { return KINEVOX_NO_NODE; }
    let children = kinevoxChildren(branch, direction);
    isPassed = node == children.y;
    node = select(select(children.y, branch, isPassed), children.x, descends);
  }
  return node;
}

// The nearest hit or, with `anyWillDo`, the first found. Leaves the colour out.
fn kinevoxMarch(ray: KinevoxRay, layers: u32, anyWillDo: bool) -> KinevoxHit {
  var hit: KinevoxHit;
  hit.grid = -1;
  hit.t = KINEVOX_FAR;
  if (!kinevoxIsValid(ray)) { return hit; }
  // A power of two brings the largest component to between 2 and 4 without rounding.
  let exponent = kinevoxMagnitudeBits(ray.direction) & KINEVOX_EXPONENT_BITS;
  let direction = kinevoxSettled(ray.direction * bitcast<f32>(KINEVOX_EXPONENT_BITS - exponent));
  let directionLength = length(direction);
  let lodCells = select(i32(min(ray.lodDistance, 0x7fffffffu)), 0x7fffffff, ray.lodDistance == 0);
  let reachBits = min(bitcast<u32>(ray.maxDistance) & ~KINEVOX_SIGN_BIT, bitcast<u32>(KINEVOX_FAR));
  var reach = bitcast<f32>(reachBits) * (1 + KINEVOX_SLACK);

  var node = kinevoxScene.root;
  var isPassed = false;
  while (node != KINEVOX_NO_NODE) {
    node = kinevoxNextLeaf(node, isPassed, ray, direction, reach, layers);
    if (node == KINEVOX_NO_NODE) { break; }
    let box = kinevoxNodeAt(node) + KINEVOX_ROW_BOX;
    isPassed = true;
    node = select(node, KINEVOX_NO_NODE, node == kinevoxScene.root);
    let id = i32(kinevoxTables[box + KINEVOX_BOX_GRID_ID]);
    // The older grid wins a tie.
    let isNewer = hit.grid >= 0 && id > hit.grid;
    if (isNewer && hit.t == 0) { continue; }
    let boxReach = select(reach, hit.t * (1 - KINEVOX_SLACK), isNewer);
    let coarse = kinevoxSettled(ray.origin - kinevoxFloats3(box));
    let fine = ray.offset - kinevoxFloats3(box + KINEVOX_BOX_WORLD_ANCHOR_REST);
    let axes = box + KINEVOX_BOX_AXES;
    let toGrid = mat3x3f(kinevoxFloats3(axes), kinevoxFloats3(axes + 3), kinevoxFloats3(axes + 6));
    let voxelSize = bitcast<f32>(kinevoxTables[box + KINEVOX_BOX_VOXEL_SIZE]);
    let low = bitcast<vec3i>(kinevoxWords3(box + KINEVOX_BOX_LOW));
    let high = bitcast<vec3i>(kinevoxWords3(box + KINEVOX_BOX_HIGH));
    let metaIndex = kinevoxTables[box + KINEVOX_BOX_META_INDEX];
    let anchor = bitcast<vec3i>(kinevoxWords3(box + KINEVOX_BOX_ANCHOR));
    let walk = kinevoxStartWalk(anchor, kinevoxSettled(toGrid * coarse / voxelSize), toGrid * fine / voxelSize, toGrid * direction);
    let distanceScale = walk.timeScale * directionLength * voxelSize;
    let stop = kinevoxWalkBox(walk, id, metaIndex, low, high, distanceScale, boxReach, lodCells);
    hit.steps += stop.steps;
    if (!stop.isHit) { continue; }

    let falling = walk.mirror != vec3i(0);
    let point = saturate(walk.rest + walk.speed * stop.time - vec3f(stop.cell - walk.pivot));
    hit.grid = id;
    hit.t = abs(stop.time) * distanceScale;
    hit.cell = stop.cell ^ walk.mirror;
    hit.normal = select(-vec3i(stop.entered), vec3i(stop.entered), falling);
    hit.point = select(point, 1 - point, falling);
    hit.worldNormal = vec3f(hit.normal) * toGrid;
    hit.voxelSize = voxelSize;
    hit.metaIndex = metaIndex;
    hit.mip = stop.mip;
    if (anyWillDo) { break; }
    reach = hit.t * (1 + KINEVOX_SLACK);
  }
  return hit;
}

// The nearest voxel on a ray, among the grids and instances that share a bit with `layers`. A ray without a direction,
// or one that is not finite, is a miss.
fn kinevoxTraceInLayers(ray: KinevoxRay, layers: u32) -> KinevoxHit {
  var hit = kinevoxMarch(ray, layers, false);
  if (hit.grid >= 0) { hit.colorWord = kinevoxColorWord(hit.metaIndex, hit.mip, hit.cell); }
  return hit;
}

fn kinevoxTrace(ray: KinevoxRay) -> KinevoxHit {
  return kinevoxTraceInLayers(ray, KINEVOX_ALL_LAYERS);
}

// Whether any voxel lies on a ray. Faster than a trace.
fn kinevoxIsBlockedInLayers(ray: KinevoxRay, layers: u32) -> bool {
  return kinevoxMarch(ray, layers, true).grid >= 0;
}

fn kinevoxIsBlocked(ray: KinevoxRay) -> bool {
  return kinevoxIsBlockedInLayers(ray, KINEVOX_ALL_LAYERS);
}

// A ray without LOD.
fn kinevoxRay(origin: vec3f, direction: vec3f, maxDistance: f32) -> KinevoxRay {
  return KinevoxRay(round(origin), kinevoxSettled(origin - round(origin)), direction, maxDistance, 0);
}
