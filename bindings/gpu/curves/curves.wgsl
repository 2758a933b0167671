// Samples a compiled set of curves: the tables of assembly/points/layout.ts, word for word.

@group(0) @binding(0) var<storage, read> kinevoxCurveTables: array<vec4u>;

const kinevoxSlotBytes = 48u;
const kinevoxInnerNodeTag = 1u;
const kinevoxModeCellsMask = 0x1ffu;
const kinevoxModeCircShift = 9u;
const kinevoxModeCircMask = 0x600u;
const kinevoxModeSpline = 0x800u;
const kinevoxModeHsv = 0x1000u;
const kinevoxModeRotation = 0x2000u;
const kinevoxModeLastLaneShift = 14u;
const kinevoxModeLastLaneMask = 0xc000u;
const kinevoxModeRowShift = 16u;
const kinevoxMinSplineSquare = 1e-13;
const kinevoxTanN1 = -0.11190027442;
const kinevoxTanN2 = 0.0011135062235;
const kinevoxTanD1 = -0.44523343684;
const kinevoxTanD2 = 0.016190686787;

fn kinevoxCurveVector(at: u32) -> vec4f {
  return bitcast<vec4f>(kinevoxCurveTables[at]);
}

// The index of the first vector of the piece that covers the time of this rank.
fn kinevoxFindPiece(root: u32, rank: vec4i) -> u32 {
  var offset = root;
  loop {
    let node = offset / 16;
    let head = kinevoxCurveTables[node];
    let passed = vec4u(kinevoxFloatRanks(head) < rank) * vec4u(0, 1, 1, 1)
      + vec4u(kinevoxFloatRanks(kinevoxCurveTables[node + 1]) < rank)
      + vec4u(kinevoxFloatRanks(kinevoxCurveTables[node + 2]) < rank);
    offset = head.x + (passed.x + passed.y + passed.z + passed.w) * kinevoxSlotBytes;
    if ((offset & kinevoxInnerNodeTag) == 0) { break; }
  }
  return offset / 16;
}

fn kinevoxEaseFraction(fraction: f32, mode: u32, rows: u32) -> f32 {
  let row = mode >> kinevoxModeRowShift;
  if (row == 0) { return fraction; }
  let position = fraction * f32(mode & kinevoxModeCellsMask);
  let cell = floor(position);
  let terms = kinevoxCurveVector(rows + row + u32(cell));
  // A fused multiply-add leaves `position` unrounded here, which could put this just before the cell.
  let x = max(position - cell, 0);
  let value = (terms.x + x * terms.y) + (x * x) * (terms.z + x * terms.w);
  let circ = (mode & kinevoxModeCircMask) >> kinevoxModeCircShift;
  if (circ == 0) { return value; }
  return f32(circ) * 0.5 - 0.5 + sign(value) * sqrt(abs(value));
}

// The tangent is a fitted quotient, since WGSL's own sin and cos may be off by 5e-4.
fn kinevoxBlendArc(middle: vec4f, across: vec4f, arc: f32, s: f32) -> vec4f {
  let x = (s - 0.5) * arc;
  let square = select(0.0, x * x, arc > 0);
  let sine = x * (1 + square * (kinevoxTanN1 + square * kinevoxTanN2));
  let cosine = 1 + square * (kinevoxTanD1 + square * kinevoxTanD2);
  return (middle * cosine + across * sine) * inverseSqrt(sine * sine + cosine * cosine);
}

fn kinevoxHsvToRgb(hsva: vec4f) -> vec4f {
  // A channel is at its lowest within one sixth of its opposite hue, and at its highest from two sixths on.
  let gap = abs(hsva.x - vec3f(3, 5, 1));
  let rgb = hsva.z * (1 - hsva.y * saturate(2 - min(gap, abs(6 - gap))));
  let isBlack = (hsva.x < -1 || hsva.x >= 7) && hsva.y != 0;
  return vec4f(select(rgb, vec3f(), isBlack), hsva.w);
}

// `kinevoxSample` for the bits of a time.
fn kinevoxSampleBits(id: u32, timeBits: u32) -> vec4f {
  const infinityBits = 0x7f800000u;
  const nanBits = 0x7fc00000u;
  let header = kinevoxCurveTables[0];
  let roots = header.x;
  let rows = header.y;
  if (id >= (rows - roots) / kinevoxSlotBytes) { return bitcast<vec4f>(vec4u(id | nanBits)); }

  let isNan = (timeBits & 0x7fffffff) > infinityBits;
  // As minus infinity, NaN finds the first piece: a constant, which says how many lanes the curve uses.
  let rank = kinevoxFloatRanks(vec4u(select(timeBits, 0x80000000u | infinityBits, isNan)));
  let piece = kinevoxFindPiece(roots + id * kinevoxSlotBytes, rank);
  let head = kinevoxCurveTables[piece];
  let mode = head.z;
  if (head.y == infinityBits) {
    let isUsed = vec4u(0, 1, 2, 3) <= vec4u((mode & kinevoxModeLastLaneMask) >> kinevoxModeLastLaneShift);
    return bitcast<vec4f>(select(kinevoxCurveTables[piece + 1], vec4u(timeBits), isUsed & vec4<bool>(isNan)));
  }

  // The time, the start and the duration.
  let scaled = kinevoxScaleTimes(vec3u(timeBits, head.xy), head.y);
  let fraction = kinevoxFraction(scaled.x - scaled.y, scaled.z);
  let s = kinevoxEaseFraction(fraction, mode, rows / 16);
  let arc = bitcast<f32>(head.w);
  let base = kinevoxCurveVector(piece + 1);
  let delta = kinevoxCurveVector(piece + 2);
  let isRotation = (mode & kinevoxModeRotation) != 0;

  if ((mode & kinevoxModeSpline) != 0) {
    let terms = piece + u32(arc) * (kinevoxSlotBytes / 16);
    let value = base + s * (delta + s * (kinevoxCurveVector(terms + 1) + s * kinevoxCurveVector(terms + 2)));
    if (!isRotation) { return value; }
    return normalize(select(value, base, dot(value, value) < kinevoxMinSplineSquare));
  }
  if (isRotation) { return kinevoxBlendArc(base, delta, arc, s); }
  let value = base + s * delta;
  if ((mode & kinevoxModeHsv) != 0) { return kinevoxHsvToRgb(value); }
  return value;
}

// The value of curve `id` at `time`, as `Curves.sample` gives it. An id that the set lacks gives NaNs.
fn kinevoxSample(id: u32, time: f32) -> vec4f {
  return kinevoxSampleBits(id, bitcast<u32>(time));
}
