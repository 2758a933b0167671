// GpuScene.render: one triangle over the whole viewport, which works with every format that can be drawn to.
// assembly/voxel/march/picture.ts does the same and explains the constants.

const LIFT_PER_VOXEL = 0.004;
const LIFT_PER_DISTANCE = 2e-6;
const SUN_OCCLUSION = 0.45;
// Fog is all there is long before this many of its distances, whose cube still fits an f32.
const THICKEST_FOG = 1e9;
const LEAST_W = 1e-20;
const INFINITY_BITS = 0x7f800000u;

fn clearAt(distance: f32) -> f32 {
  let depth = min(distance * view.fogDensity, THICKEST_FOG);
  return 1 / (1 + depth * depth * depth);
}

fn fogColor(direction: vec3f) -> vec3f {
  return mix(skyColor(direction), view.fogColor, view.fogTint);
}

// What drawSample(start, aim) of plain.wgsl or lit.wgsl gives for a ray from view.origin + start.
struct Sample {
  light: vec3f,
  // Of the surface that gives the depth.
  distance: f32,
  isCovered: bool,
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
  var isCovered = false;
  for (var index = 0u; index < side * side; index++) {
    let shift = (vec2f(vec2u(index % side, index / side)) + 0.5) / view.supersample - 0.5 * vec2f(view.width, view.height);
    let offCenter = view.right * (position.x + shift.x) - view.top * (position.y + shift.y);
    let aim = view.forward + offCenter * view.pixel;
    let startShift = offCenter * view.pixelBase;
    let drawn = drawSample(view.offset + startShift, aim);
    if (drawn.distance < pixel.distance) {
      pixel.distance = drawn.distance;
      let point = vec4f(startShift + normalize(aim) * drawn.distance, 1);
      pixel.depth = saturate(dot(point, view.clipZ) / max(dot(point, view.clipW), LEAST_W));
    }
    light += drawn.light;
    isCovered |= drawn.isCovered;
  }
  if (view.noBackground != 0 && !isCovered) { discard; }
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
