// Samples and blends the image of assembly/animation/layout.ts, whose constants come before this text.
// As there, references are byte offsets.

@group(0) @binding(0) var<storage, read> rig: array<u32>;

fn wordAt(offset: u32) -> u32 {
  return rig[offset / 4];
}

fn floatAt(offset: u32) -> f32 {
  return bitcast<f32>(wordAt(offset));
}

fn vectorAt(offset: u32, stride: u32) -> vec3f {
  return vec3f(floatAt(offset), floatAt(offset + stride), floatAt(offset + 2 * stride));
}

fn quaternionAt(offset: u32, stride: u32) -> vec4f {
  return vec4f(vectorAt(offset, stride), floatAt(offset + 3 * stride));
}

// WGSL's own sin and cos may be off by 2^-11, so these are the polynomials of assembly/animation/series.ts.
fn cosOfRoot(square: f32) -> f32 {
  return 1 + square * (-0.49999982 + square * (0.0416614106 - square * 0.0013661167));
}

fn sincOfRoot(square: f32) -> f32 {
  return 1 + square * (-0.16666666 + square * (0.00833324214 + square * (-0.000198227395 + square * 0.00000263475639)));
}

fn squaredAngle(gap: f32) -> f32 {
  let high = 0.0395483215 + gap * (-0.00860705463 + gap * 0.0167348436);
  return gap * (1.99999661 + gap * (0.333575748 + gap * (0.0861466993 + gap * high)));
}

struct Playing {
  clip: u32,
  time: f32,
}

struct Row {
  pieces: u32,
  fraction: f32,
}

fn findRow(band: u32, playing: Playing) -> Row {
  let timeline = wordAt(wordAt(band + BAND_TIMELINES) + 4 * playing.clip);
  var low = 0u;
  var high = wordAt(timeline + TIMELINE_COUNT);
  while low < high {
    let middle = (low + high) / 2;
    if floatAt(timeline + TIMELINE_TIMES + 4 * middle) <= playing.time { low = middle + 1; } else { high = middle; }
  }
  let row = wordAt(timeline + TIMELINE_ROWS) + low * wordAt(band + BAND_ROW_BYTES);
  // A GPU may take the tiniest durations for 0.
  let duration = max(floatAt(row + ROW_DURATION), 1.2e-38);
  return Row(row + ROW_PIECES, clamp(playing.time - floatAt(row), 0, duration) / duration);
}

// The band that fills `place` of the pose. `endField` tells numbers from rotations.
fn findBand(layer: u32, place: u32, endField: u32) -> u32 {
  let first = wordAt(layer + LAYER_BANDS);
  var low = 0u;
  var high = (wordAt(layer + LAYER_BANDS_END) - first) / BAND_BYTES - 1;
  while low < high {
    let middle = (low + high) / 2;
    if wordAt(first + middle * BAND_BYTES + endField) <= place { low = middle + 1; } else { high = middle; }
  }
  return first + low * BAND_BYTES;
}

fn numberBytes(band: u32) -> u32 {
  return select(LINE_BYTES, CUBIC_BYTES, wordAt(band + BAND_IS_CUBIC) != 0);
}

fn sampleVector(band: u32, place: u32, playing: Playing) -> vec3f {
  let row = findRow(band, playing);
  let pieceBytes = numberBytes(band);
  let first = (place - wordAt(band + BAND_NUMBERS)) / VECTOR_BYTES;
  var value = vec3f();
  for (var axis = 0u; axis < 3; axis++) {
    let number = first + axis;
    let terms = row.pieces + number / LANES * pieceBytes + number % LANES * 4;
    var sum = 0.0;
    for (var end = pieceBytes; end > 0; end -= VECTOR_BYTES) {
      sum = floatAt(terms + end - VECTOR_BYTES) + sum * row.fraction;
    }
    value[axis] = sum;
  }
  return value;
}

fn sampleRotation(band: u32, place: u32, playing: Playing) -> vec4f {
  const QUAD_BYTES = LANES * VECTOR_BYTES;
  let row = findRow(band, playing);
  let isCubic = wordAt(band + BAND_IS_CUBIC) != 0;
  let numberPieces = (wordAt(band + BAND_NUMBERS_END) - wordAt(band + BAND_NUMBERS)) / QUAD_BYTES;
  let index = (place - wordAt(band + BAND_ROTATIONS)) / QUAD_BYTES;
  let arc = row.pieces + numberPieces * numberBytes(band) + index * select(ARC_BYTES, ARC_BYTES + CUBIC_BYTES, isCubic);
  if isCubic {
    var spline = vec4f();
    for (var end = CUBIC_BYTES; end > 0; end -= VECTOR_BYTES) {
      spline = quaternionAt(arc + ARC_BYTES + end - VECTOR_BYTES, 4) + spline * row.fraction;
    }
    if dot(spline, spline) >= MIN_SPLINE_SQUARE { return normalize(spline); }
  }
  let turn = quaternionAt(arc + VECTOR_BYTES, 4) * (row.fraction - 0.5);
  let square = dot(turn, turn);
  return quaternionAt(arc, 4) * cosOfRoot(square) + turn * sincOfRoot(square);
}

struct Character {
  first: Playing,
  other: Playing,
  weight: f32,
}

// A value outside the pose is one that no clip changes.
fn isFixed(layer: u32, reference: u32) -> bool {
  return reference - wordAt(layer + LAYER_POSE) >= wordAt(layer + LAYER_ROTATIONS_END);
}

fn blendedVector(reference: u32, character: Character) -> vec3f {
  let layer = wordAt(HEADER_LAYER);
  if isFixed(layer, reference) { return vectorAt(reference, VECTOR_BYTES); }
  let place = reference - wordAt(layer + LAYER_POSE);
  let band = findBand(layer, place, BAND_NUMBERS_END);
  let own = sampleVector(band, place, character.first);
  if character.weight == 0 { return own; }
  return own * (1 - character.weight) + sampleVector(band, place, character.other) * character.weight;
}

fn blendedRotation(reference: u32, character: Character) -> vec4f {
  let layer = wordAt(HEADER_LAYER);
  if isFixed(layer, reference) { return quaternionAt(reference, VECTOR_BYTES); }
  let place = reference - wordAt(layer + LAYER_POSE);
  let band = findBand(layer, place, BAND_ROTATIONS_END);
  let own = sampleRotation(band, place, character.first);
  if character.weight == 0 { return own; }
  let other = sampleRotation(band, place, character.other);
  let cosine = dot(own, other);
  let square = squaredAngle(1 - abs(cosine));
  let weight = character.weight;
  let rest = 1 - weight;
  let ownShare = rest * sincOfRoot(square * rest * rest);
  let otherShare = weight * sincOfRoot(square * weight * weight);
  return (own * ownShare + other * select(otherShare, -otherShare, cosine < 0)) / sincOfRoot(square);
}
