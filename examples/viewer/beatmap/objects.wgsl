// Draws a box for each instance of beatmap.frame(), over a plain stage. Axes are Unity's: y up, z away from the player.

struct View {
  worldToPlayer: mat4x4f,
  screen: vec2f,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<storage, read> instances: array<BeatmapInstance>;

const EYE = vec3f(0.0, 1.6, -3.0);
const FOCAL = 1.7;
const NEAR = 0.1;
const HAZE = vec3f(0.035, 0.045, 0.1);
const NOTE = 0;
const WALL = 2;
const DOT_NOTE = 3;
// In metres, by kind. The matrix of a wall has its size already.
const SIZES = vec4f(0.45, 0.3, 1.0, 0.45);

struct Face {
  @builtin(position) position: vec4f,
  @location(0) local: vec3f,
  @location(1) world: vec3f,
  // From -1 to 1 across the face.
  @location(2) uv: vec2f,
  @location(3) @interpolate(flat) instance: u32,
}

fn corner(vertex: u32, instance: u32) -> Face {
  // Two triangles for each of six faces.
  let uv = vec2f((vec2u(0x32u, 0x2cu) >> vec2u(vertex % 6u)) & vec2u(1u)) * 2.0 - 1.0;
  let side = f32(vertex / 18u) * 2.0 - 1.0;
  let point = vec3f(uv.x * side, uv.y, side) * 0.5;
  var turns = array(point, point.yzx, point.zxy);
  let local = turns[vertex / 6u % 3u];
  let object = instances[instance];
  let world = (view.worldToPlayer * object.matrix * vec4f(local * SIZES[i32(object.kind)], 1.0)).xyz;
  let seen = world - EYE;
  // Depth is reversed and has no far plane.
  return Face(vec4f(seen.x * FOCAL * view.screen.y / view.screen.x, seen.y * FOCAL, NEAR, seen.z), local, world, uv, instance);
}

fn isShown(instance: u32, asWall: bool) -> bool {
  let object = instances[instance];
  return (i32(object.kind) == WALL) == asWall && max(object.dissolve, select(object.dissolveArrow, 0.0, asWall)) > 0.0;
}

@vertex fn noteCorner(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Face {
  return corner(select(0u, vertex, isShown(instance, false)), instance);
}

@vertex fn wallCorner(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Face {
  return corner(select(0u, vertex, isShown(instance, true)), instance);
}

// Maps use values above 1 for glow.
fn tint(color: vec4f) -> vec3f {
  return max(color.rgb, vec3f(0.0)) / max(1.0, max(color.r, max(color.g, color.b)));
}

fn clearness(world: vec3f) -> f32 {
  return 1.0 / (1.0 + distance(world, EYE) * 0.012);
}

@fragment fn noteColor(face: Face) -> @location(0) vec4f {
  let object = instances[face.instance];
  let normal = normalize(cross(dpdx(face.world), dpdy(face.world)));
  let noise = fract(sin(dot(floor(face.local * 11.9), vec3f(12.9898, 78.233, 37.719))) * 43758.5453);
  // A note that has passed the player dissolves before it fills the picture.
  let grain = noise + 1.0 - smoothstep(1.6, 2.6, distance(face.world, EYE));
  // The arrow points the way of the cut, which is down.
  let isArrow = i32(object.kind) == NOTE && face.local.y < 0.32 && face.local.y > 0.04 + abs(face.local.x) * 0.75;
  let isDot = i32(object.kind) == DOT_NOTE && length(face.local.xy) < 0.18;
  if ((isArrow || isDot) && face.local.z < -0.499 && object.dissolveArrow > grain) {
    return vec4f(1.0);
  }
  if (object.dissolve <= grain) {
    discard;
  }
  let light = 0.62 + 0.38 * dot(normal, vec3f(-0.3, 0.75, -0.59));
  let bevel = smoothstep(0.8, 0.92, max(abs(face.uv.x), abs(face.uv.y)));
  return vec4f(mix(HAZE, tint(object.color) * light * (1.0 + bevel * 0.35) + bevel * 0.12, clearness(face.world)), 1.0);
}

@fragment fn wallColor(face: Face) -> @location(0) vec4f {
  let object = instances[face.instance];
  let pixels = (1.0 - abs(face.uv)) / max(fwidth(face.uv), vec2f(1e-6));
  let toEdge = max(0.0, min(pixels.x, pixels.y)) * 720.0 / view.screen.y;
  let opacity = (0.13 + 0.6 * exp(-toEdge * 0.6) + 0.14 * exp(-toEdge * 0.08)) * saturate(object.dissolve);
  // Premultiplied, and partly added, so that walls glow and their order hardly shows.
  return vec4f(tint(object.color), 0.7) * opacity * clearness(face.world);
}

@vertex fn stageCorner(@builtin(vertex_index) vertex: u32) -> @builtin(position) vec4f {
  return vec4f(f32(vertex & 1u) * 4.0 - 1.0, f32(vertex >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment fn stageColor(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
  let ray = (pixel.xy * 2.0 - view.screen) / (view.screen.y * FOCAL);
  let ground = EYE.xz + vec2f(ray.x, 1.0) * EYE.y / max(ray.y, 1e-4);
  // Lines between the lanes, which are 0.6 m wide.
  let lanes = ground / vec2f(0.6, 2.4);
  let pixels = abs(lanes - round(lanes)) / max(fwidth(lanes), vec2f(1e-6));
  let runway = step(abs(ground.x), 1.215) * smoothstep(0.02, 0.3, ray.y) * (0.05 + 0.3 * saturate(1.2 - min(pixels.x, pixels.y)));
  let glow = exp(-length(ray * vec2f(1.6, 3.2)) * 1.5);
  return vec4f(HAZE * (0.55 + 2.2 * glow) + vec3f(0.35, 0.55, 1.0) * runway, 1.0);
}
