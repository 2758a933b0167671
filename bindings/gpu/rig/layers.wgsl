// Finds one node's own transform for one character, from the crowd of header.ts.

@group(0) @binding(1) var<storage, read> crowd: array<u32>;

fn crowdWord(offset: u32) -> u32 {
  return crowd[offset / 4];
}

// Item `index` of the array that the field at `field` points to.
fn crowdItem(field: u32, index: u32) -> u32 {
  return crowd[crowdWord(field) / 4 + index];
}

fn crowdVector(field: u32, index: u32) -> vec4f {
  let at = crowdWord(field) / 4 + 4 * index;
  return bitcast<vec4f>(vec4u(crowd[at], crowd[at + 1], crowd[at + 2], crowd[at + 3]));
}

fn multiplyQuaternions(a: vec4f, b: vec4f) -> vec4f {
  return vec4f(a.w * b.xyz + b.w * a.xyz + cross(a.xyz, b.xyz), a.w * b.w - dot(a.xyz, b.xyz));
}

fn slerp(own: vec4f, other: vec4f, weight: f32) -> vec4f {
  let cosine = dot(own, other);
  let square = squaredAngle(1 - abs(cosine));
  let rest = 1 - weight;
  let ownShare = rest * sincOfRoot(square * rest * rest);
  let otherShare = weight * sincOfRoot(square * weight * weight);
  return (own * ownShare + other * select(otherShare, -otherShare, cosine < 0)) / sincOfRoot(square);
}

const FIRST_LAYER = CROWD_JOB + JOB_LAYERS;

fn weightIn(layer: u32, character: u32, node: u32) -> f32 {
  if layer == FIRST_LAYER { return 1; }
  let weight = saturate(bitcast<f32>(crowdItem(layer + LAYER_WEIGHTS, character)));
  if crowdWord(layer + LAYER_SPANS) == 0 { return weight; }
  return weight * bitcast<f32>(crowdItem(layer + LAYER_SPANS, node));
}

// A translation or a scale comes with a fourth number that means nothing.
fn playLayers(reference: u32, character: u32, node: u32) -> vec4f {
  if isFixed(reference) { return quaternionAt(reference, VECTOR_BYTES); }
  let property = findProperty(reference);
  let isRotation = wordAt(property.section + SECTION_KIND) >= KIND_ARCS;
  let rest = restRow(property.section);
  var value = vec4f();
  for (var layer = FIRST_LAYER; layer < CROWD_JOB + crowdWord(CROWD_JOB + JOB_TURNS); layer += LAYER_BYTES) {
    let weight = weightIn(layer, character, node);
    if weight == 0 { continue; }
    let playing = Playing(crowdItem(layer + LAYER_CLIPS, character), crowdItem(layer + LAYER_TIMES, character));
    let isAdditive = (wordAt(wordAt(HEADER_CLIPS) + playing.clip * CLIP_BYTES + CLIP_FLAGS) & IS_ADDITIVE) != 0;
    if isAdditive && layer == FIRST_LAYER { value = sampleProperty(property, rest); }
    let row = findRow(property.section, playing);
    if isAdditive && row.pieces == rest.pieces { continue; }
    let other = sampleProperty(property, row);
    if !isAdditive && weight == 1 {
      value = other;
    } else if isRotation {
      value = slerp(value, select(other, multiplyQuaternions(value, other), isAdditive), weight);
    } else {
      value = value * select(1 - weight, 1, isAdditive) + other * weight;
    }
  }
  return value;
}

fn applyTurns(own: vec4f, reference: u32, character: u32) -> vec4f {
  var rotation = own;
  let end = CROWD_JOB + crowdWord(CROWD_JOB + JOB_END);
  for (var turn = CROWD_JOB + crowdWord(CROWD_JOB + JOB_TURNS); turn < end; turn += TURN_BYTES) {
    if crowdWord(turn + TURN_TARGET) != reference { continue; }
    rotation = multiplyQuaternions(rotation, normalize(crowdVector(turn + TURN_ROTATIONS, character)));
  }
  return rotation;
}
