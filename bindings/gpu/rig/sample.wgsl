// Samples the image of assembly/animation/layout.ts, whose constants come before this text.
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

// WGSL's own sin and cos may be off by 2^-11, so these are fitted polynomials, as in assembly/animation/series.ts.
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
  // Its bits.
  time: u32,
}

// A translation, a rotation or a scale that some clip changes: its section, and how many numbers come before it there.
struct Property {
  section: u32,
  number: u32,
}

// A value outside the pose is one that no clip changes.
fn isFixed(reference: u32) -> bool {
  let sheet = wordAt(HEADER_SHEET);
  return reference - wordAt(sheet + SHEET_POSE) >= wordAt(sheet + SHEET_POSE_BYTES);
}

// The last of the records from `first` to `end` whose word at `field` is at most `word`, or else the first.
fn findRecord(first: u32, end: u32, bytes: u32, field: u32, word: u32) -> u32 {
  var low = 0u;
  var high = (end - first) / bytes - 1;
  while low < high {
    let middle = (low + high + 1) / 2;
    if wordAt(first + middle * bytes + field) <= word { low = middle; } else { high = middle - 1; }
  }
  return first + low * bytes;
}

fn findProperty(reference: u32) -> Property {
  let sheet = wordAt(HEADER_SHEET);
  let end = wordAt(sheet + SHEET_SECTIONS_END);
  let section = findRecord(wordAt(sheet + SHEET_SECTIONS), end, SECTION_BYTES, SECTION_POSE, reference);
  return Property(section, (reference - wordAt(section + SECTION_POSE)) / VECTOR_BYTES);
}

struct Row {
  pieces: u32,
  fraction: f32,
}

fn restRow(section: u32) -> Row {
  return Row(wordAt(section + SECTION_REST), 0);
}

// The rest row, if the clip has no entry for the section.
fn findRow(section: u32, playing: Playing) -> Row {
  let entries = wordAt(wordAt(HEADER_SHEET) + SHEET_ENTRIES) + 4 * playing.clip;
  let entry = findRecord(wordAt(entries), wordAt(entries + 4), ENTRY_BYTES, ENTRY_SECTION, section);
  if wordAt(entry + ENTRY_SECTION) != section { return restRow(section); }
  let rowBytes = wordAt(entry + ENTRY_ROW_BYTES);
  let timeline = wordAt(entry + ENTRY_TIMELINE);
  let times = timeline + TIMELINE_TIMES;
  let count = select(wordAt(timeline + TIMELINE_COUNT), 0, rowBytes == 0);
  var low = 0u;
  var high = count;
  while low < high {
    let middle = (low + high) / 2;
    let ranks = kinevoxFloatRanks(vec4u(wordAt(times + 4 * middle), playing.time, 0, 0));
    if ranks.x <= ranks.y { low = middle + 1; } else { high = middle; }
  }
  let pieces = wordAt(entry + ENTRY_PIECES) + low * rowBytes;
  if low == 0 || low == count { return Row(pieces, 0); }
  let bits = vec3u(playing.time, wordAt(times + 4 * low - 4), wordAt(times + 4 * low));
  let scaled = kinevoxScaleTimes(bits, max(bits.y & 0x7fffffff, bits.z & 0x7fffffff));
  return Row(pieces, kinevoxFraction(scaled.x - scaled.y, scaled.z - scaled.y));
}

fn sampleVector(property: Property, row: Row) -> vec3f {
  let pieceBytes = select(LINE_BYTES, CUBIC_BYTES, wordAt(property.section + SECTION_KIND) == KIND_CUBICS);
  var value = vec3f();
  for (var axis = 0u; axis < 3; axis++) {
    let number = property.number + axis;
    let terms = row.pieces + number / LANES * pieceBytes + number % LANES * 4;
    var sum = 0.0;
    for (var end = pieceBytes; end > 0; end -= VECTOR_BYTES) {
      sum = floatAt(terms + end - VECTOR_BYTES) + sum * row.fraction;
    }
    value[axis] = sum;
  }
  return value;
}

fn sampleRotation(property: Property, row: Row) -> vec4f {
  let isSpline = wordAt(property.section + SECTION_KIND) == KIND_SPLINES;
  let arc = row.pieces + property.number / LANES * select(ARC_BYTES, SPLINE_BYTES, isSpline);
  if isSpline {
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

// Either kind, so that one loop over the layers serves both.
fn sampleProperty(property: Property, row: Row) -> vec4f {
  if wordAt(property.section + SECTION_KIND) >= KIND_ARCS { return sampleRotation(property, row); }
  return vec4f(sampleVector(property, row), 0);
}
