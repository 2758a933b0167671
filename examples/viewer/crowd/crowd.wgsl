// The renderer declares jointCount in front of this.

struct View {
  toClip: mat4x4f,
  fromClip: mat4x4f,
  eye: vec3f,
  seconds: f32,
}

struct Place {
  radius: f32,
  angle: f32,
  angularSpeed: f32,
  size: f32,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<storage, read> places: array<Place>;
// What Rig.pose or GpuRig.pose has made: the joints of one character after another.
@group(0) @binding(2) var<storage, read> matrices: array<mat4x4f>;

// As in festival.ts.
const laneWidth = 1.5;
const toSun = normalize(vec3f(-0.75, 0.55, 0.35));
const sunlight = vec3f(1.25, 1.02, 0.78);
const skylight = vec3f(0.34, 0.4, 0.56);
const haze = vec3f(0.86, 0.66, 0.56);

fn laneColor(lane: f32) -> vec3f {
  var colors = array(
    vec3f(0.04, 0.22, 0.8), vec3f(0.95, 0.62, 0.04), vec3f(0.9, 0.22, 0.03), vec3f(0.8, 0.03, 0.1),
    vec3f(0.4, 0.08, 0.65), vec3f(0.8, 0.8, 0.78), vec3f(0.02, 0.55, 0.48),
  );
  return colors[u32(lane) % 7];
}

fn chance(character: u32, salt: u32) -> f32 {
  let mixed = (character * 747796405 + salt * 2891336453) ^ (character >> 3);
  return f32(((mixed ^ (mixed >> 15)) * 2246822519) >> 8) / 16777216;
}

fn seenThroughHaze(color: vec3f, world: vec3f) -> vec4f {
  let far = distance(world, view.eye) / (90 + 4 * view.eye.y);
  return vec4f(sqrt(mix(haze, color, exp(-far * far))), 1);
}

fn ground(world: vec3f, sun: f32) -> vec4f {
  let lane = length(world.xz) / laneWidth + 0.5;
  let blur = fwidth(lane);
  let line = saturate((0.025 - abs(lane - round(lane))) / blur + 0.5) * saturate(0.05 / blur);
  let paving = mix(vec3f(0.46, 0.37, 0.29), laneColor(lane), 0.13 * saturate(1 - blur));
  return seenThroughHaze(mix(paving, vec3f(0.7), 0.6 * line) * (skylight + sun * toSun.y * sunlight), world);
}

struct Backdrop {
  @builtin(position) clip: vec4f,
  @location(0) screen: vec2f,
}

@vertex fn backdropCorner(@builtin(vertex_index) corner: u32) -> Backdrop {
  let screen = vec2f(vec2u(corner & 1, corner >> 1)) * 4 - 1;
  return Backdrop(vec4f(screen, 0, 1), screen);
}

@fragment fn backdropColor(in: Backdrop) -> @location(0) vec4f {
  let near = view.fromClip * vec4f(in.screen, 0.01, 1);
  let ray = normalize(near.xyz / near.w - view.eye);
  let floorColor = ground(view.eye + ray * view.eye.y / max(-ray.y, 1e-4), 1);
  let sky = mix(haze, vec3f(0.12, 0.27, 0.62), 1 - exp(-9 * ray.y));
  return select(floorColor, vec4f(sqrt(sky), 1), ray.y > 0);
}

struct Vertex {
  @builtin(instance_index) character: u32,
  @location(0) position: vec3f,
  @location(1) normal: vec3f,
  @location(2) joints: vec2f,
  @location(3) material: f32,
}

struct Surface {
  @builtin(position) clip: vec4f,
  @location(0) world: vec3f,
  @location(1) normal: vec3f,
  @location(2) @interpolate(flat) color: vec3f,
}

// Skins the vertex, and then puts its character on its ring: facing along it if it travels, else outwards.
fn skinAndPlace(vertex: Vertex) -> mat4x4f {
  let joints = vertex.character * jointCount + vec2u(vertex.joints);
  let skin = (matrices[joints.x] + matrices[joints.y]) * 0.5;
  let place = places[vertex.character];
  let angle = fract((place.angle + place.angularSpeed * view.seconds) / 6.2831853) * 6.2831853;
  let outwards = vec3f(sin(angle), 0, cos(angle));
  let along = vec3f(outwards.z, 0, -outwards.x) * sign(place.angularSpeed);
  let forwards = select(along, outwards, place.angularSpeed == 0) * place.size;
  let left = vec3f(forwards.z, 0, -forwards.x);
  return mat4x4f(vec4f(left, 0), vec4f(0, place.size, 0, 0), vec4f(forwards, 0), vec4f(outwards * place.radius, 1)) * skin;
}

// In the order of the materials in mesh.ts.
fn colorOf(character: u32, material: u32) -> vec3f {
  let lane = round(places[character].radius / laneWidth);
  let skin = mix(vec3f(0.85, 0.56, 0.4), vec3f(0.17, 0.075, 0.04), chance(character, 1));
  let shirt = mix(laneColor(lane), laneColor(lane + 1), 0.2 * chance(character, 2));
  let trousers = mix(vec3f(0.015, 0.02, 0.04), vec3f(0.06, 0.11, 0.24), chance(character, 3));
  let hair = mix(vec3f(0.015, 0.01, 0.01), vec3f(0.5, 0.26, 0.07), pow(chance(character, 4), 4));
  var colors = array(skin, shirt, trousers, vec3f(0.85), hair);
  return colors[material];
}

@vertex fn bodyCorner(vertex: Vertex) -> Surface {
  let toWorld = skinAndPlace(vertex);
  let world = toWorld * vec4f(vertex.position, 1);
  let normal = toWorld * vec4f(vertex.normal, 0);
  return Surface(view.toClip * world, world.xyz, normal.xyz, colorOf(vertex.character, u32(vertex.material)));
}

@fragment fn bodyColor(in: Surface) -> @location(0) vec4f {
  let normal = normalize(in.normal);
  let light = skylight * (0.85 + 0.4 * normal.y) + sunlight * saturate(0.8 * dot(normal, toSun) + 0.2);
  let rim = pow(saturate(1 - dot(normal, normalize(view.eye - in.world))), 4);
  return seenThroughHaze(in.color * light + 0.12 * rim * haze, in.world);
}

// A shadow is the figure pressed flat along the sunlight. It paints the ground anew, so two are no darker than one.
@vertex fn shadowCorner(vertex: Vertex) -> Surface {
  let world = (skinAndPlace(vertex) * vec4f(vertex.position, 1)).xyz;
  let flattened = world - toSun * world.y / toSun.y;
  return Surface(view.toClip * vec4f(flattened, 1), flattened, vec3f(), vec3f());
}

@fragment fn shadowColor(in: Surface) -> @location(0) vec4f {
  return ground(in.world, 0);
}
