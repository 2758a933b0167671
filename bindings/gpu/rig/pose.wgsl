// Two dispatches, with no workgroup memory, so that a rig may have any size and depth.

// By step and then by character, so that neighbouring threads touch neighbouring memory. A column here is a row of
// the affine matrix.
@group(0) @binding(2) var<storage, read_write> transforms: array<mat3x4f>;
@group(0) @binding(3) var<storage, read_write> matrices: array<mat4x4f>;

fn stepMatrix(step: u32) -> mat4x3f {
  const COLUMN_BYTES = 3 * VECTOR_BYTES;
  let at = step + STEP_MATRIX;
  return mat4x3f(
    vectorAt(at, VECTOR_BYTES),
    vectorAt(at + COLUMN_BYTES, VECTOR_BYTES),
    vectorAt(at + 2 * COLUMN_BYTES, VECTOR_BYTES),
    vectorAt(at + 3 * COLUMN_BYTES, VECTOR_BYTES),
  );
}

fn ownTransform(step: u32, character: u32) -> mat3x4f {
  if bitcast<i32>(wordAt(step + STEP_JOINT)) == FIXED_MATRIX { return transpose(stepMatrix(step)); }
  let node = wordAt(step + STEP_NODE);
  let translation = playLayers(wordAt(step + STEP_TRANSLATION), character, node);
  let rotation = wordAt(step + STEP_ROTATION);
  let q = applyTurns(playLayers(rotation, character, node), rotation, character);
  let scale = playLayers(wordAt(step + STEP_SCALE), character, node).xyz;
  let x = 2 * q.x * q;
  let y = 2 * q.y * q;
  let z = 2 * q.z * q;
  return mat3x4f(
    vec4f(vec3f(1 - (y.y + z.z), x.y - z.w, x.z + y.w) * scale, translation.x),
    vec4f(vec3f(x.y + z.w, 1 - (x.x + z.z), y.z - x.w) * scale, translation.y),
    vec4f(vec3f(x.z - y.w, y.z + x.w, 1 - (x.x + y.y)) * scale, translation.z),
  );
}

// One thread for each character and step: the node's own transform.
@compute @workgroup_size(WORKGROUP_SIZE) fn sampleNodes(@builtin(global_invocation_id) id: vec3u) {
  let character = crowdWord(CROWD_FIRST) + id.x;
  if character >= crowdWord(CROWD_END) { return; }
  let step = wordAt(HEADER_STEPS) + id.y * STEP_BYTES;
  transforms[id.y * crowdWord(CROWD_COUNT) + character] = ownTransform(step, character);
}

fn placementOf(character: u32) -> mat3x4f {
  const FIELD = CROWD_JOB + JOB_PLACEMENTS;
  if crowdWord(FIELD) == 0 { return mat3x4f(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0); }
  return transpose(mat4x3f(
    crowdVector(FIELD, 4 * character).xyz,
    crowdVector(FIELD, 4 * character + 1).xyz,
    crowdVector(FIELD, 4 * character + 2).xyz,
    crowdVector(FIELD, 4 * character + 3).xyz,
  ));
}

// One thread for each character: turns its transforms into world matrices, parents first, and writes the joints'.
@compute @workgroup_size(WORKGROUP_SIZE) fn chainNodes(@builtin(global_invocation_id) id: vec3u) {
  let character = crowdWord(CROWD_FIRST) + id.x;
  if character >= crowdWord(CROWD_END) { return; }
  let count = crowdWord(CROWD_COUNT);
  var at = character;
  for (var step = wordAt(HEADER_STEPS); step < wordAt(HEADER_STEPS_END); step += STEP_BYTES) {
    let parent = (wordAt(step + STEP_PARENT) - wordAt(HEADER_WORLDS)) / WORLD_BYTES;
    var above: mat3x4f;
    if parent == 0 { above = placementOf(character); } else { above = transforms[(parent - 1) * count + character]; }
    let own = transforms[at];
    let world = mat4x4f(own[0], own[1], own[2], vec4f(0, 0, 0, 1)) * above;
    transforms[at] = world;
    at += count;
    let joint = wordAt(step + STEP_JOINT);
    if bitcast<i32>(joint) < 0 { continue; }
    let bind = stepMatrix(step);
    matrices[character * wordAt(HEADER_JOINT_COUNT) + joint / MATRIX_BYTES] = mat4x4f(
      vec4f(vec4f(bind[0], 0) * world, 0),
      vec4f(vec4f(bind[1], 0) * world, 0),
      vec4f(vec4f(bind[2], 0) * world, 0),
      vec4f(vec4f(bind[3], 1) * world, 1),
    );
  }
}
