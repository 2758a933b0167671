// The camera, and a plain stage behind everything. Axes are Unity's: y up, z away from the player.

struct View {
  worldToCamera: mat4x4f,
  cameraToWorld: mat4x4f,
  screen: vec2f,
}

@group(0) @binding(0) var<uniform> view: View;

const FOCAL = 1.5;
const NEAR = 0.1;
const HAZE = vec3f(0.035, 0.045, 0.1);
const LANE = 0.6;

fn eye() -> vec3f {
  return view.cameraToWorld[3].xyz;
}

// The field of view spans the shorter side, so that an upright phone still shows all lanes.
fn lens() -> vec2f {
  return FOCAL * min(view.screen.x, view.screen.y) / view.screen;
}

// Depth is reversed and has no far plane.
fn project(world: vec3f) -> vec4f {
  let seen = view.worldToCamera * vec4f(world, 1.0);
  return vec4f(seen.xy * lens(), NEAR, seen.z);
}

fn clearness(world: vec3f) -> f32 {
  return 1.0 / (1.0 + distance(world, eye()) * 0.012);
}

@vertex fn stageCorner(@builtin(vertex_index) vertex: u32) -> @builtin(position) vec4f {
  return vec4f(f32(vertex & 1u) * 4.0 - 1.0, f32(vertex >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment fn stageColor(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
  let across = (pixel.xy * 2.0 / view.screen - 1.0) / lens();
  let ray = normalize((view.cameraToWorld * vec4f(across.x, -across.y, 1.0, 0.0)).xyz);
  let descent = -ray.y * sign(eye().y);
  let ground = eye().xz + ray.xz * abs(eye().y) / max(descent, 1e-4);
  let lanes = ground / vec2f(LANE, 4.0 * LANE);
  let pixels = abs(lanes - round(lanes)) / max(fwidth(lanes), vec2f(1e-6));
  let isRunway = step(abs(lanes.x), 2.025) * step(-1.01, lanes.y);
  let runway = isRunway * smoothstep(0.02, 0.3, descent) * (0.05 + 0.3 * saturate(1.2 - min(pixels.x, pixels.y)));
  let glow = exp(-length((ray - vec3f(0.0, 0.0, 1.0)) * vec3f(2.4, 4.8, 2.4)));
  return vec4f(HAZE * (0.55 + 2.2 * glow) + vec3f(0.35, 0.55, 1.0) * runway, 1.0);
}
