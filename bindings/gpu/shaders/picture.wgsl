// GpuScene.render: one triangle over the whole target, which works with every format that can be drawn to.
// assembly/voxel/march/picture.ts does the same and explains the constants.

const DEBUG_STEPS = 1.0;
const DEBUG_MIPS = 2.0;
const DEBUG_CHUNKS = 3.0;
const LIFT_PER_VOXEL = 0.004;
const LIFT_PER_DISTANCE = 2e-6;
const SUN_OCCLUSION = 0.45;
// Fog is all there is long before this many of its distances, whose cube still fits an f32.
const THICKEST_FOG = 1e9;
const NEAREST_DEPTH = 1e-20;
const INFINITY_BITS = 0x7f800000u;

fn lightSurface(hit: KinevoxHit, direction: vec3f) -> vec3f {
  var albedo = albedoOf(hit.colorWord);
  if (view.debug == DEBUG_MIPS) { albedo = MIP_COLORS[hit.mip]; }
  if (view.debug == DEBUG_CHUNKS && isOnChunkBorder(hit)) { albedo = vec3f(2, 0, 2); }
  var open = 1.0;
  if (view.occlusion != 0) { open = openness(hit); }

  var facing = max(dot(hit.worldNormal, view.sunDirection), 0);
  if (facing > 0 && view.shadows != 0) {
    let lift = hit.voxelSize * LIFT_PER_VOXEL + hit.t * LIFT_PER_DISTANCE;
    let offset = view.offset + direction * hit.t + hit.worldNormal * lift;
    if (kinevoxIsBlockedInLayers(KinevoxRay(view.origin, offset, view.sunDirection, KINEVOX_FAR, 0), view.layers)) { facing = 0; }
  }
  let light = skyLight(hit.worldNormal) * open + view.sunLight * (facing * (1 - SUN_OCCLUSION * (1 - open)));
  let depth = min(hit.t * view.fogDensity, THICKEST_FOG);
  return mix(mix(skyColor(direction), view.fogColor, view.fogTint), albedo * light, 1 / (1 + depth * depth * depth));
}

struct Pixel {
  color: vec4f,
  // The distance of the nearest sample, and the same along the camera's axis. KINEVOX_FAR for the sky.
  distance: f32,
  ahead: f32,
}

fn drawPixel(position: vec2f) -> Pixel {
  let side = u32(view.supersample);
  var pixel = Pixel(vec4f(), KINEVOX_FAR, KINEVOX_FAR);
  var light = vec3f();
  for (var index = 0u; index < side * side; index++) {
    let shift = (vec2f(vec2u(index % side, index / side)) + 0.5) / view.supersample - 0.5 * vec2f(view.width, view.height);
    let offCenter = (floor(position) + shift) * view.pixel;
    let aim = view.forward + view.right * offCenter.x - view.top * offCenter.y;
    let hit = kinevoxTraceInLayers(KinevoxRay(view.origin, view.offset, aim, KINEVOX_FAR, u32(view.lodDistance)), view.layers);
    let direction = normalize(aim);
    if (hit.t < pixel.distance) {
      pixel.distance = hit.t;
      pixel.ahead = hit.t * dot(direction, view.forward);
    }
    if (view.debug == DEBUG_STEPS) {
      light += heatColor(hit.steps);
    } else if (hit.grid < 0) {
      light += skyColor(direction);
    } else {
      light += lightSurface(hit, direction);
    }
  }
  light /= f32(side * side);
  pixel.color = vec4f(select(encodeSrgb(light), light, view.linearOutput != 0), 1);
  return pixel;
}

fn projectedDepth(pixel: Pixel) -> f32 {
  let nearness = select(view.depthSlope / max(pixel.ahead, NEAREST_DEPTH), 0, pixel.distance == KINEVOX_FAR);
  return saturate(view.depthFar + nearness);
}

@vertex
fn coverTarget(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
  return vec4f(vec2f(vec2u(index & 1, index >> 1)) * 4 - 1, 0, 1);
}

@fragment
fn drawColor(@builtin(position) position: vec4f) -> @location(0) vec4f {
  return drawPixel(position.xy).color;
}

struct ColorAndDepth {
  @location(0) color: vec4f,
  @builtin(frag_depth) depth: f32,
}

@fragment
fn drawColorAndDepth(@builtin(position) position: vec4f) -> ColorAndDepth {
  let pixel = drawPixel(position.xy);
  return ColorAndDepth(pixel.color, projectedDepth(pixel));
}

struct PictureTexels {
  @location(0) color: vec4f,
  // The bits of an f32, since the sky's is infinity.
  @location(1) depth: u32,
}

@fragment
fn drawPicture(@builtin(position) position: vec4f) -> PictureTexels {
  let pixel = drawPixel(position.xy);
  let distance = select(bitcast<u32>(pixel.distance), INFINITY_BITS, pixel.distance == KINEVOX_FAR);
  return PictureTexels(pixel.color, select(distance, bitcast<u32>(projectedDepth(pixel)), view.projected != 0));
}
