// A map from above, bright where a lookout can see the ground. It follows TRAVERSAL_WGSL, which declares group 0.

// Both are set from JavaScript.
override mapSide: f32;
override pixelsPerVoxel: f32;

@group(1) @binding(0) var<uniform> lookout: vec3f;
@group(1) @binding(1) var<storage, read_write> pixels: array<u32>;

const SKY_HEIGHT = 255.0;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let place = (vec2f(id.xy) + 0.5) / pixelsPerVoxel;
  // Rows run from the top, where y is greatest.
  let above = vec3f(place.x, mapSide - place.y, SKY_HEIGHT);
  let ground = kinevoxTrace(kinevoxRay(above, vec3f(0, 0, -1), KINEVOX_FAR));

  var color = vec3f(0);
  if (ground.grid >= 0) {
    // A little above the surface, so that the ground does not hide itself.
    let spot = above - vec3f(0, 0, ground.t - 0.01);
    let isHidden = kinevoxIsBlocked(kinevoxRay(spot, lookout - spot, distance(spot, lookout)));
    color = unpack4x8unorm(ground.colorWord).zyx * select(1.0, 0.25, isHidden);
  }
  pixels[id.x + id.y * u32(mapSide * pixelsPerVoxel)] = pack4x8unorm(vec4f(color, 1));
}
