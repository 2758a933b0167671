// WGSL need not keep infinities or subnormal numbers, not even through a bitcast, and divides well only by numbers of
// ordinary size. Key times may be any of these. So times stay bits until they have been brought to an ordinary size.

// Integers in the order of the floats with these bits. Both zeros give 0.
fn kinevoxFloatRanks(bits: vec4u) -> vec4i {
  let magnitudes = vec4i(bits & vec4u(0x7fffffff));
  return select(magnitudes, -magnitudes, bits > vec4u(0x7fffffff));
}

// The floats with these bits, all times the one power of two that brings the float `unit` to between 1 and 2^24. That is
// exact, but for what is too far from `unit` to matter.
fn kinevoxScaleTimes(bits: vec3u, unit: u32) -> vec3f {
  let exponents = vec4i((vec4u(bits, unit) >> vec4u(23)) & vec4u(0xff));
  let digits = vec3f((bits & vec3u(0x7fffff)) | select(vec3u(0x800000), vec3u(), exponents.xyz == vec3i()));
  let shifts = max(exponents.xyz, vec3i(1)) - max(exponents.w, 1);
  return ldexp(select(digits, -digits, bits > vec3u(0x7fffffff)), clamp(shifts, vec3i(-64), vec3i(64)));
}

// A GPU's division is not exact, and the fraction must be 1 at the time of a key and no earlier: some easings jump there.
fn kinevoxFraction(elapsed: f32, duration: f32) -> f32 {
  const belowOne = 0x1.fffffep-1f;
  if (elapsed <= 0) { return 0; }
  if (elapsed >= duration) { return 1; }
  return min(elapsed / duration, belowOne);
}

