// Draws a mesh for each instance of beatmap.frame(). The KIND_ constants come from INSTANCE_KINDS.

@group(0) @binding(1) var<storage, read> instances: array<BeatmapInstance>;
// The instances' indices, sorted by kind.
@group(0) @binding(2) var<storage, read> order: array<u32>;

// In metres. The other kinds have their size in their matrix.
const NOTE_SIZE = 0.45;
const LIGHT = vec3f(-0.3, 0.75, -0.59);

struct Vertex {
  @location(0) position: vec3f,
  @location(1) normal: vec3f,
  @location(2) uv: vec2f,
  @builtin(instance_index) place: u32,
}

struct Face {
  @builtin(position) position: vec4f,
  @location(0) local: vec3f,
  @location(1) world: vec3f,
  @location(2) normal: vec3f,
  // From -1 to 1 across the face.
  @location(3) uv: vec2f,
  @location(4) @interpolate(flat) color: vec3f,
  // dissolve, dissolveArrow and kind.
  @location(5) @interpolate(flat) state: vec3f,
}

// Maps use values above 1 for glow.
fn tint(color: vec4f) -> vec3f {
  return max(color.rgb, vec3f(0.0)) / max(1.0, max(color.r, max(color.g, color.b)));
}

fn corner(vertex: Vertex, size: f32) -> Face {
  let object = instances[order[vertex.place]];
  let m = object.matrix;
  let world = (m * vec4f(vertex.position * size, 1.0)).xyz;
  // Normals go by the inverse transpose, which is the cofactors up to the determinant.
  let cofactors = mat3x3f(cross(m[1].xyz, m[2].xyz), cross(m[2].xyz, m[0].xyz), cross(m[0].xyz, m[1].xyz));
  let normal = cofactors * vertex.normal * select(1.0, -1.0, dot(m[0].xyz, cofactors[0]) < 0.0);
  let state = vec3f(object.dissolve, object.dissolveArrow, object.kind);
  return Face(project(world), vertex.position, world, normal, vertex.uv, tint(object.color), state);
}

@vertex fn noteCorner(vertex: Vertex) -> Face {
  return corner(vertex, NOTE_SIZE);
}

@vertex fn geometryCorner(vertex: Vertex) -> Face {
  return corner(vertex, 1.0);
}

@vertex fn wallCorner(vertex: Vertex) -> Face {
  return corner(vertex, 1.0);
}

// The arrow points the way of the cut, which is down. Notes that take any direction have a dot.
fn isMark(local: vec3f, kind: i32) -> bool {
  let isArrow = local.y < 0.36 && local.y > 0.06 + abs(local.x) * 0.62 && abs(local.x) < 0.36;
  let radius = select(0.18, 0.07, kind == KIND_chainLink);
  let hasArrow = kind == KIND_note || kind == KIND_chainHead;
  return local.z < -0.499 && select(length(local.xy) < radius, isArrow, hasArrow) && kind != KIND_bomb;
}

@fragment fn noteColor(face: Face) -> @location(0) vec4f {
  let kind = i32(face.state.z);
  let facet = normalize(cross(dpdx(face.world), dpdy(face.world)));
  let noise = fract(sin(dot(floor(face.local * 11.9), vec3f(12.9898, 78.233, 37.719))) * 43758.5453);
  // A note that has passed the player dissolves before it fills the picture.
  let grain = noise + 1.0 - smoothstep(1.0, 2.0, distance(face.world, eye()));
  if (isMark(face.local, kind) && face.state.y > grain) {
    return vec4f(1.0);
  }
  if (face.state.x <= grain) {
    discard;
  }
  let normal = select(normalize(face.normal), facet, kind == KIND_bomb);
  let toEye = normalize(eye() - face.world);
  let shine = pow(max(dot(normal, normalize(LIGHT + toEye)), 0.0), 24.0) * 0.3;
  let rim = pow(1.0 - min(abs(dot(normal, toEye)), 0.999), 3.0) * 0.18;
  let lit = face.color * (0.68 + 0.38 * dot(normal, LIGHT)) + shine + rim;
  return vec4f(mix(HAZE, lit, clearness(face.world)), 1.0);
}

@fragment fn geometryColor(face: Face) -> @location(0) vec4f {
  // As in the game, only the outside shows: maps put the player inside large shapes.
  if (dot(face.normal, eye() - face.world) <= 0.0) {
    discard;
  }
  let lit = (face.color + 0.03) * (0.5 + 0.3 * dot(normalize(face.normal), LIGHT));
  return vec4f(mix(HAZE, lit, clearness(face.world)), 1.0);
}

@fragment fn wallColor(face: Face) -> @location(0) vec4f {
  let pixels = (1.0 - abs(face.uv)) / max(fwidth(face.uv), vec2f(1e-6));
  let toEdge = max(0.0, min(pixels.x, pixels.y)) * 720.0 / view.screen.y;
  let opacity = (0.13 + 0.6 * exp(-toEdge * 0.6) + 0.14 * exp(-toEdge * 0.08)) * saturate(face.state.x);
  // Premultiplied, and partly added, so that walls glow and their order hardly shows.
  return vec4f(face.color, 0.7) * opacity * clearness(face.world);
}
