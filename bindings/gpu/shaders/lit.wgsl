// A sample of a picture with materials or point lights. assembly/voxel/march/lit does the same and explains the
// constants. Points are counted from view.origin. Compilers copy a function into each place that calls it, so all
// rays take turns in one loop with one march.

const MAX_SURFACES = 16u;
const SINK_PER_VOXEL = 1e-4;
const FAINTEST = 0.001;
const HEAD_START = 1e-4;
const SUN = 0u;
const NO_GRID = -1;
const ALL_GRIDS = 0x7fffffff;

// A ray that goes from surface to surface: that of the view, or a shadow ray.
struct Path {
  isGoing: bool,
  start: vec3f,
  surfaces: u32,
  through: vec3f,
  lastPassed: i32,
}

// The view's last surface.
struct Surface {
  distance: f32,
  clear: f32,
  spot: vec3f,
  normal: vec3f,
  reflected: vec3f,
  // How many of the lights, the sun first, have had their turn.
  lightsDone: u32,
}

var<private> drawn: Sample;
var<private> sight: Path;
var<private> surface: Surface;
var<private> shadow: Path;
// Where the ray of a point light ends, and what the pixel gets if a shadow ray arrives.
var<private> shadowEnd: vec3f;
var<private> shadowLight: vec3f;

fn margin(hit: KinevoxHit, share: f32, start: vec3f) -> f32 {
  return hit.voxelSize * share + (length(start) + hit.t) * LIFT_PER_DISTANCE;
}

// Takes a path into the body that it has hit.
fn entered(path: Path, hit: KinevoxHit, direction: vec3f, albedo: vec3f, opacity: f32) -> Path {
  let start = path.start + direction * hit.t - hit.worldNormal * margin(hit, SINK_PER_VOXEL, path.start);
  let through = path.through * mix(vec3f(1), albedo, select(0, sqrt(opacity), opacity > 0)) * (1 - opacity);
  let goesOn = path.surfaces + 1 < MAX_SURFACES && any(through >= vec3f(FAINTEST));
  return Path(goesOn, start, path.surfaces + 1, through, select(ALL_GRIDS, hit.grid, all(hit.normal == vec3i(0))));
}

// The colour word of a hit and, if asked for, a bit for each opaque cell around it, as `openness` takes them.
fn lookAround(hit: KinevoxHit, withNeighbours: bool) -> vec2u {
  var found = vec2u();
  for (var index = select(4, 0, withNeighbours); index < select(5, 9, withNeighbours); index++) {
    let isOwn = index == 4;
    let voxel = select(neighbourOf(hit, index), hit.cell, isOwn);
    if (!isOwn && !kinevoxIsSolid(hit.metaIndex, hit.mip, voxel)) { continue; }
    var word = 0u;
    if (isOwn || hasMaterials(hit.metaIndex)) { word = kinevoxColorWord(hit.metaIndex, hit.mip, voxel); }
    if (isOwn) {
      found.x = word;
    } else if (materialOf(hit.metaIndex, word).opacity == 1) {
      found.y |= 1u << u32(index);
    }
  }
  return found;
}

// Adds the light that needs no shadow ray. `behind` is the view's path in the body that it has hit.
fn shadeSurface(hit: KinevoxHit, direction: vec3f, albedo: vec3f, material: Material, neighbours: u32, behind: Path) {
  let point = sight.start + direction * hit.t;
  surface.distance += hit.t;
  if (hit.mip != 0 && material.opacity < 1) {
    // A coarse cell of glass is looked at again, voxel by voxel.
    sight.start = point + hit.worldNormal * margin(hit, SINK_PER_VOXEL, sight.start);
    sight.surfaces++;
    sight.lastPassed = ALL_GRIDS;
    return;
  }
  let opacity = select(material.opacity, 1, behind.surfaces == MAX_SURFACES);
  if (!behind.isGoing || view.projected == 0) { drawn.distance = min(drawn.distance, surface.distance); }
  drawn.isCovered = true;

  // A face that lies flush with that of the glass is hit from within, and has the normal of the glass.
  let isFlush = sight.surfaces > 0 && all(hit.normal == vec3i(0));
  let normal = select(hit.worldNormal, surface.normal, isFlush);
  let open = select(openness(hit, neighbours), 1, isFlush);
  let clear = clearAt(surface.distance);
  let shown = sight.through * albedo * clear;
  drawn.light += shown * (skyLight(normal) * (open * opacity) + material.emission);
  drawn.light += sight.through * fogColor(direction) * (surface.clear - clear);

  let spot = point + normal * margin(hit, LIFT_PER_VOXEL, sight.start);
  let reflected = shown * (opacity * (1 - SUN_OCCLUSION * (1 - open)));
  surface = Surface(surface.distance, clear, spot, normal, reflected, select(surface.lightsDone, SUN, opacity > 0));
  sight = behind;
}

// Goes on through the lights until one needs a shadow ray.
fn aimShadow() {
  for (; !shadow.isGoing && surface.lightsDone <= u32(view.lightCount); surface.lightsDone++) {
    var light = Light(surface.spot, 0, view.sunLight, view.shadows);
    var facing = dot(surface.normal, view.sunDirection);
    shadowEnd = surface.spot;
    if (surface.lightsDone != SUN) {
      light = view.lights[surface.lightsDone - 1];
      let way = light.position - surface.spot;
      let distance = length(way);
      if (distance == 0 || distance >= light.range) { continue; }
      let share = distance / light.range;
      let fade = 1 - share * share;
      facing = dot(surface.normal, way) / distance * fade * fade;
      shadowEnd += surface.normal * (distance * LIFT_PER_DISTANCE);
    }
    if (facing <= 0) { continue; }
    shadowLight = surface.reflected * light.color * facing;
    shadow = Path(light.shadows != 0, light.position + (shadowEnd - light.position) * HEAD_START, 0, vec3f(1), NO_GRID);
    if (!shadow.isGoing) { drawn.light += shadowLight; }
  }
}

// Also sets which bodies it passes.
fn nextRay(aim: vec3f) -> KinevoxRay {
  var ray = KinevoxRay(view.origin, sight.start, aim, KINEVOX_FAR, select(0, u32(view.lodDistance), sight.surfaces == 0));
  lastPassed = select(sight.lastPassed, shadow.lastPassed, shadow.isGoing);
  passesGlow = false;
  if (shadow.isGoing) {
    ray = KinevoxRay(view.origin, shadow.start, view.sunDirection, KINEVOX_FAR, 0);
    if (surface.lightsDone - 1 != SUN) {
      ray.direction = shadowEnd - shadow.start;
      ray.maxDistance = length(ray.direction);
      passesGlow = true;
    }
  }
  return ray;
}

fn drawSample(start: vec3f, aim: vec3f) -> Sample {
  drawn = Sample(vec3f(), KINEVOX_FAR, false);
  sight = Path(true, start, 0, vec3f(1), NO_GRID);
  surface = Surface(0, 1, vec3f(), vec3f(), vec3f(), u32(view.lightCount) + 1);
  while (sight.isGoing || shadow.isGoing) {
    let ray = nextRay(aim);
    let direction = normalize(ray.direction);
    let hit = kinevoxMarch(ray, view.layers, false);
    if (hit.grid >= 0) {
      let found = lookAround(hit, !shadow.isGoing && view.occlusion != 0);
      let albedo = albedoOf(found.x);
      let material = materialOf(hit.metaIndex, found.x);
      if (shadow.isGoing) {
        shadow = entered(shadow, hit, direction, albedo, material.opacity);
      } else {
        shadeSurface(hit, direction, albedo, material, found.y, entered(sight, hit, direction, albedo, material.opacity));
      }
    } else if (shadow.isGoing) {
      drawn.light += shadowLight * shadow.through;
      shadow.isGoing = false;
    } else {
      drawn.light += sight.through * skyColor(direction) * surface.clear;
      sight.isGoing = false;
    }
    aimShadow();
  }
  return drawn;
}
