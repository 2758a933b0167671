// GpuScene.render: one triangle over the whole viewport, which works with every format that can be drawn to.
// assembly/voxel/march/picture.ts does the same and explains the constants.

const DEBUG_STEPS = 1.0;
const DEBUG_MIPS = 2.0;
const DEBUG_CHUNKS = 3.0;
const LIFT_PER_VOXEL = 0.004;
const LIFT_PER_DISTANCE = 2e-6;
const SUN_OCCLUSION = 0.45;
// Fog is all there is long before this many of its distances, whose cube still fits an f32.
const THICKEST_FOG = 1e9;
const LEAST_W = 1e-20;
const INFINITY_BITS = 0x7f800000u;

// The ray started at view.origin + start.
fn lightSurface(hit: KinevoxHit, start: vec3f, direction: vec3f) -> vec3f {
  var albedo = albedoOf(hit.colorWord);
  if (view.debug == DEBUG_MIPS) { albedo = MIP_COLORS[hit.mip]; }
  if (view.debug == DEBUG_CHUNKS && isOnChunkBorder(hit)) { albedo = vec3f(2, 0, 2); }
  var open = 1.0;
  if (view.occlusion != 0) { open = openness(hit); }

  var facing = max(dot(hit.worldNormal, view.sunDirection), 0);
  if (facing > 0 && view.shadows != 0) {
    let lift = hit.voxelSize * LIFT_PER_VOXEL + hit.t * LIFT_PER_DISTANCE;
    let offset = start + direction * hit.t + hit.worldNormal * lift;
    if (kinevoxIsBlockedInLayers(KinevoxRay(view.origin, offset, view.sunDirection, KINEVOX_FAR, 0), view.layers)) { facing = 0; }
  }
  let light = skyLight(hit.worldNormal) * open + view.sunLight * (facing * (1 - SUN_OCCLUSION * (1 - open)));
  let depth = min(hit.t * view.fogDensity, THICKEST_FOG);
  return mix(mix(skyColor(direction), view.fogColor, view.fogTint), albedo * light, 1 / (1 + depth * depth * depth));
}

struct Pixel {
  color: vec4f,
  // The distance of the nearest sample, KINEVOX_FAR for the sky, and its depth under the projection.
  distance: f32,
  depth: f32,
}

// `place` runs from 0 to 1 across the viewport.
fn drawPixel(place: vec2f) -> Pixel {
  let position = floor(place * vec2f(view.width, view.height));
  let side = u32(view.supersample);
  var pixel = Pixel(vec4f(), KINEVOX_FAR, view.skyDepth);
  var light = vec3f();
  for (var index = 0u; index < side * side; index++) {
    let shift = (vec2f(vec2u(index % side, index / side)) + 0.5) / view.supersample - 0.5 * vec2f(view.width, view.height);
    let offCenter = view.right * (position.x + shift.x) - view.top * (position.y + shift.y);
    let aim = view.forward + offCenter * view.pixel;
    let startShift = offCenter * view.pixelBase;
    let start = view.offset + startShift;
    let hit = kinevoxTraceInLayers(KinevoxRay(view.origin, start, aim, KINEVOX_FAR, u32(view.lodDistance)), view.layers);
    let direction = normalize(aim);
    if (hit.t < pixel.distance) {
      pixel.distance = hit.t;
      let point = vec4f(startShift + direction * hit.t, 1);
      pixel.depth = saturate(dot(point, view.clipZ) / max(dot(point, view.clipW), LEAST_W));
    }
    if (view.debug == DEBUG_STEPS) {
      light += heatColor(hit.steps);
    } else if (hit.grid < 0) {
      light += skyColor(direction);
    } else {
      light += lightSurface(hit, start, direction);
    }
  }
  if (view.noBackground != 0 && pixel.distance == KINEVOX_FAR) { discard; }
  light /= f32(side * side);
  pixel.color = vec4f(select(encodeSrgb(light), light, view.linearOutput != 0), 1);
  return pixel;
}

struct Corner {
  @builtin(position) position: vec4f,
  @location(0) place: vec2f,
}

@vertex
fn coverTarget(@builtin(vertex_index) index: u32) -> Corner {
  let place = vec2f(vec2u(index & 1, index >> 1)) * 2;
  return Corner(vec4f(2 * place.x - 1, 1 - 2 * place.y, 0, 1), place);
}

@fragment
fn drawColor(@location(0) place: vec2f) -> @location(0) vec4f {
  return drawPixel(place).color;
}

struct ColorAndDepth {
  @location(0) color: vec4f,
  @builtin(frag_depth) depth: f32,
}

@fragment
fn drawColorAndDepth(@location(0) place: vec2f) -> ColorAndDepth {
  let pixel = drawPixel(place);
  return ColorAndDepth(pixel.color, pixel.depth);
}

struct PictureTexels {
  @location(0) color: vec4f,
  // The bits of an f32, since the sky's is infinity.
  @location(1) depth: u32,
}

@fragment
fn drawPicture(@location(0) place: vec2f) -> PictureTexels {
  let pixel = drawPixel(place);
  let distance = select(bitcast<u32>(pixel.distance), INFINITY_BITS, pixel.distance == KINEVOX_FAR);
  return PictureTexels(pixel.color, select(distance, bitcast<u32>(pixel.depth), view.projected != 0));
}
