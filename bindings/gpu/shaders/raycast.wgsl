// GpuScene.raycast: a thread for each ray.

// `travelled` is how far the ray was moved towards the scene.
struct PackedRay {
  origin: vec3f,
  travelled: f32,
  offset: vec3f,
  maxDistance: f32,
  direction: vec3f,
  layers: u32,
}

@group(1) @binding(0) var<storage, read> rays: array<PackedRay>;
// The five arrays of Hits, one after another.
@group(1) @binding(1) var<storage, read_write> hits: array<u32>;

const INFINITY_BITS = 0x7f800000u;

@compute @workgroup_size(64)
fn raycast(@builtin(global_invocation_id) id: vec3u) {
  let count = arrayLength(&rays);
  let index = id.x;
  if (index >= count) { return; }
  let ray = rays[index];
  let hit = kinevoxTraceInLayers(KinevoxRay(ray.origin, ray.offset, ray.direction, ray.maxDistance, 0), ray.layers);
  hits[index] = bitcast<u32>(hit.grid);
  hits[count + index] = select(bitcast<u32>(ray.travelled + hit.t), INFINITY_BITS, hit.grid < 0);
  for (var axis = 0u; axis < 3; axis++) {
    hits[2 * count + 3 * index + axis] = bitcast<u32>(hit.cell[axis]);
    hits[5 * count + 3 * index + axis] = bitcast<u32>(hit.normal[axis]);
  }
  hits[8 * count + index] = hit.colorWord & 0xffffff;
}
