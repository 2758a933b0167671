// Draws each arc as a glowing ribbon that faces the camera.

// Two cubic Béziers that share a point. An arc of one uses the first four, and has `curves` 1.
struct Arc {
  points: array<f32, 21>,
  curves: f32,
  instance: f32,
}

@group(0) @binding(3) var<storage, read> arcs: array<Arc>;

const ARC_HALF_WIDTH = 0.07;

struct Ribbon {
  @builtin(position) position: vec4f,
  @location(0) world: vec3f,
  // From -1 to 1 across the ribbon.
  @location(1) side: f32,
  @location(2) @interpolate(flat) color: vec3f,
}

fn controlPoint(arc: u32, index: u32) -> vec3f {
  return vec3f(arcs[arc].points[3 * index], arcs[arc].points[3 * index + 1], arcs[arc].points[3 * index + 2]);
}

// `share` runs from 0 at the head to 1 at the tail.
fn arcPoint(arc: u32, share: f32) -> vec3f {
  let along = share * arcs[arc].curves;
  let curve = clamp(floor(along), 0.0, arcs[arc].curves - 1.0);
  let first = 3 * u32(curve);
  let t = along - curve;
  let s = 1.0 - t;
  let ends = controlPoint(arc, first) * s * s * s + controlPoint(arc, first + 3) * t * t * t;
  let local = ends + (controlPoint(arc, first + 1) * s + controlPoint(arc, first + 2) * t) * 3.0 * s * t;
  return (instances[u32(arcs[arc].instance)].matrix * vec4f(local, 1.0)).xyz;
}

@vertex fn arcCorner(@builtin(vertex_index) vertex: u32, @builtin(instance_index) arc: u32) -> Ribbon {
  let share = f32(vertex / 2) / ARC_STEPS;
  let side = f32(vertex % 2) * 2.0 - 1.0;
  let middle = arcPoint(arc, share);
  let across = cross(arcPoint(arc, share + 0.01) - arcPoint(arc, share - 0.01), middle - eye());
  let world = middle + across / max(length(across), 1e-9) * side * ARC_HALF_WIDTH;
  let object = instances[u32(arcs[arc].instance)];
  return Ribbon(project(world), world, side, tint(object.color) * saturate(object.dissolve));
}

@fragment fn arcColor(ribbon: Ribbon) -> @location(0) vec4f {
  let core = saturate(1.0 - abs(ribbon.side));
  let range = distance(ribbon.world, eye());
  // An arc is there in its whole length from the start, far past where notes appear.
  let fade = smoothstep(1.5, 3.0, range) * (1.0 - smoothstep(15.0, 40.0, range));
  let white = max(ribbon.color.r, max(ribbon.color.g, ribbon.color.b)) * core * core * core * 0.5;
  return vec4f((ribbon.color * core + white) * fade, 0.0);
}
