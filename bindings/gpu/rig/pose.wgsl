// Two dispatches, with no workgroup memory, so that a rig may have any size and depth.

struct Crowd {
  count: u32,
  isBlended: u32,
  // `count` words each: clips, times, and with a blend its clips, times and weights.
  columns: array<u32>,
}

@group(0) @binding(1) var<storage, read> crowd: Crowd;
// By step and then by character, so that neighbouring threads touch neighbouring memory. A column here is a row of
// the affine matrix.
@group(0) @binding(2) var<storage, read_write> transforms: array<mat3x4f>;
@group(0) @binding(3) var<storage, read_write> matrices: array<mat4x4f>;

fn playingAt(column: u32, index: u32) -> Playing {
  let at = column * crowd.count + index;
  return Playing(crowd.columns[at], bitcast<f32>(crowd.columns[at + crowd.count]));
}

// One thread for each character and step: the node's own transform.
@compute @workgroup_size(WORKGROUP_SIZE) fn sampleNodes(@builtin(global_invocation_id) id: vec3u) {
  if id.x >= crowd.count { return; }
  var character = Character(playingAt(0, id.x), Playing(), 0);
  if crowd.isBlended != 0 {
    character.other = playingAt(2, id.x);
    character.weight = saturate(bitcast<f32>(crowd.columns[4 * crowd.count + id.x]));
  }
  let step = wordAt(HEADER_STEPS) + id.y * STEP_BYTES;
  let translation = blendedVector(wordAt(step + STEP_TRANSLATION), character);
  let q = blendedRotation(wordAt(step + STEP_ROTATION), character);
  let scale = blendedVector(wordAt(step + STEP_SCALE), character);
  let x = 2 * q.x * q;
  let y = 2 * q.y * q;
  let z = 2 * q.z * q;
  transforms[id.y * crowd.count + id.x] = mat3x4f(
    vec4f(vec3f(1 - (y.y + z.z), x.y - z.w, x.z + y.w) * scale, translation.x),
    vec4f(vec3f(x.y + z.w, 1 - (x.x + z.z), y.z - x.w) * scale, translation.y),
    vec4f(vec3f(x.z - y.w, y.z + x.w, 1 - (x.x + y.y)) * scale, translation.z),
  );
}

fn bindColumn(step: u32, column: u32) -> vec3f {
  return vectorAt(step + STEP_INVERSE_BIND + 3 * column * VECTOR_BYTES, VECTOR_BYTES);
}

// One thread for each character: turns its transforms into world matrices, parents first, and writes the joints'.
@compute @workgroup_size(WORKGROUP_SIZE) fn chainNodes(@builtin(global_invocation_id) id: vec3u) {
  if id.x >= crowd.count { return; }
  var at = id.x;
  for (var step = wordAt(HEADER_STEPS); step < wordAt(HEADER_STEPS_END); step += STEP_BYTES) {
    var world = transforms[at];
    let parent = (wordAt(step + STEP_PARENT) - wordAt(HEADER_WORLDS)) / WORLD_BYTES;
    if parent > 0 {
      let rows = mat4x4f(world[0], world[1], world[2], vec4f(0, 0, 0, 1));
      world = rows * transforms[(parent - 1) * crowd.count + id.x];
      transforms[at] = world;
    }
    at += crowd.count;
    let joint = wordAt(step + STEP_JOINT);
    if bitcast<i32>(joint) == NO_JOINT { continue; }
    matrices[id.x * wordAt(HEADER_JOINT_COUNT) + joint / MATRIX_BYTES] = mat4x4f(
      vec4f(vec4f(bindColumn(step, 0), 0) * world, 0),
      vec4f(vec4f(bindColumn(step, 1), 0) * world, 0),
      vec4f(vec4f(bindColumn(step, 2), 0) * world, 0),
      vec4f(vec4f(bindColumn(step, 3), 1) * world, 1),
    );
  }
}
