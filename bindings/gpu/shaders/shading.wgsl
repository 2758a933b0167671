// The colours of a picture, in linear light. assembly/voxel/march/shading.ts has the same functions and explains
// the constants, and a test holds the two pictures together.

// assembly/voxel/march/layout.ts explains the members.
struct View {
  origin: vec3f,
  width: f32,
  offset: vec3f,
  height: f32,
  forward: vec3f,
  pixel: f32,
  right: vec3f,
  supersample: f32,
  top: vec3f,
  lodDistance: f32,
  up: vec3f,
  debug: f32,
  sunDirection: vec3f,
  shadows: f32,
  sunLight: vec3f,
  occlusion: f32,
  zenith: vec3f,
  skyIntensity: f32,
  horizon: vec3f,
  fogDensity: f32,
  ground: vec3f,
  fogTint: f32,
  fogColor: vec3f,
  projected: f32,
  skyDepth: f32,
  pixelBase: f32,
  linearOutput: f32,
  layers: u32,
  clipZ: vec4f,
  clipW: vec4f,
  noBackground: f32,
  lightCount: f32,
  lights: array<Light, MAX_LIGHTS>,
}

const MAX_LIGHTS = 256u;

struct Light {
  position: vec3f,
  range: f32,
  color: vec3f,
  shadows: f32,
}

@group(1) @binding(0) var<uniform> view: View;

const SKY_SHARE = 0.62;
const SKY_SUN_SIDE = 0.22;
const SUN_GLOW = 0.35;
const OCCLUSION_PER_CELL = 0.24;
const MIDDLE_STEPS = 32.0;
const BORDER_PIXELS = 1.2;
const NEUTRAL_BRIGHTNESS = 128u;
const MIP_COLORS = array(
  vec3f(0.8, 0.8, 0.8), vec3f(0.1, 0.3, 0.9), vec3f(0.1, 0.7, 0.2),
  vec3f(0.9, 0.8, 0.1), vec3f(0.9, 0.3, 0.05), vec3f(0.7, 0.1, 0.7),
);

fn encodeSrgb(color: vec3f) -> vec3f {
  let threshold = vec3f(0.0031308);
  return select(1.055 * pow(max(color, threshold), vec3f(1 / 2.4)) - 0.055, color * 12.92, color <= threshold);
}

fn albedoOf(word: u32) -> vec3f {
  let channels = (vec3u(word) >> vec3u(16, 8, 0)) & vec3u(0xff);
  let encoded = vec3f(min(channels * (word >> 24) / NEUTRAL_BRIGHTNESS, vec3u(255))) / 255;
  return select(pow((encoded + 0.055) / 1.055, vec3f(2.4)), encoded / 12.92, encoded <= vec3f(0.04045));
}

fn skyColor(direction: vec3f) -> vec3f {
  let height = dot(direction, view.up);
  let low = 1 - abs(height);
  let sky = mix(select(view.ground, view.zenith, height > 0), view.horizon, low * low * low * low);
  var glow = max(dot(direction, view.sunDirection), 0);
  for (var squaring = 0; squaring < 5; squaring++) { glow *= glow; }
  return sky + view.sunLight * (glow * SUN_GLOW);
}

fn skyLight(normal: vec3f) -> vec3f {
  let light = mix(view.ground, mix(view.horizon, view.zenith, 0.4), 0.5 + 0.5 * dot(normal, view.up));
  return light * (SKY_SHARE * view.skyIntensity * (1 + SKY_SUN_SIDE * dot(normal, view.sunDirection)));
}

// Where the ray meets the voxel, counted from the corner of the block of `size` voxels around it.
fn pointInBlock(hit: KinevoxHit, size: vec3i) -> vec3f {
  return vec3f(hit.cell & (size - 1)) + hit.point;
}

// A voxel of one of the eight cells around that in front of the face, row by row:  0 1 2 / 3 _ 5 / 6 7 8
fn neighbourOf(hit: KinevoxHit, index: i32) -> vec3i {
  let across = abs(hit.normal).zxy;
  return hit.cell + (hit.normal + across * (index % 3 - 1) + across.zxy * (index / 3 - 1)) * (1i << hit.mip);
}

// The share of the sky that a point of a face sees. `solid` has a bit for each neighbour that hides some.
fn openness(hit: KinevoxHit, solid: u32) -> f32 {
  let size = 1i << hit.mip;
  let across = abs(hit.normal).zxy;
  let along = across.zxy;
  let side = (vec4u(solid) >> vec4u(3, 5, 3, 5)) & vec4u(1);
  let otherSide = (vec4u(solid) >> vec4u(1, 1, 7, 7)) & vec4u(1);
  let corner = (vec4u(solid) >> vec4u(0, 2, 6, 8)) & vec4u(1);
  let cells = vec4f(side + otherSide + (corner | (side & otherSide)));
  let point = pointInBlock(hit, vec3i(size)) / f32(size);
  let edges = mix(cells.xz, cells.yw, dot(point, vec3f(across)));
  return 1 - OCCLUSION_PER_CELL * mix(edges.x, edges.y, dot(point, vec3f(along)));
}

fn isOnChunkBorder(hit: KinevoxHit) -> bool {
  let size = vec3i(1) << kinevoxChunkShift(kinevoxTrueMeta(hit.metaIndex));
  let point = pointInBlock(hit, size);
  let gap = min(point, vec3f(size) - point);
  return any((gap < vec3f((view.pixelBase + hit.t * view.pixel) / hit.voxelSize * BORDER_PIXELS)) & (hit.normal == vec3i(0)));
}

fn heatColor(steps: u32) -> vec3f {
  let heat = f32(steps) / (f32(steps) + MIDDLE_STEPS);
  let square = heat * heat;
  return vec3f(min(2.5 * square, 1), 1.2 * square * square, 0.02 + 0.5 * heat * (1 - heat) * (1 - heat));
}
