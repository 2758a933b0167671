// Appendix C of the glTF 2.0 specification, in f64. It shares no code with the library.
const { abs, acos, hypot, max, min, sin } = Math;

export const TRACK_WIDTHS = { linear: 1, vec3: 3, vec4: 4, quaternion: 4 };

export const unit = (q) => q.map((value) => value / hypot(...q));

export function slerp(a, b, t) {
  const cosine = a.reduce((sum, value, i) => sum + value * b[i], 0);
  const sign = cosine < 0 ? -1 : 1;
  const angle = acos(min(abs(cosine), 1));
  const weight = (part) => (angle < 1e-7 ? part : sin(angle * part) / sin(angle));
  return a.map((value, i) => weight(1 - t) * value + sign * weight(t) * b[i]);
}

/** The value at `time`, before a quaternion is normalised. */
export function interpolate({ times, values, interpolation }, width, isQuaternion, time) {
  const element = (index) => Array.from(values.subarray(index * width, (index + 1) * width));
  const value = (key) => element(interpolation === 'CUBICSPLINE' ? 3 * key + 1 : key);
  const key = times.findLastIndex((keyTime) => keyTime <= time);
  if (key < 0 || key === times.length - 1 || interpolation === 'STEP') return value(max(key, 0));
  const duration = times[key + 1] - times[key];
  const t = (time - times[key]) / duration;
  const [from, to] = [value(key), value(key + 1)];
  if (interpolation !== 'CUBICSPLINE') {
    return isQuaternion ? slerp(unit(from), unit(to), t) : from.map((_, i) => (1 - t) * from[i] + t * to[i]);
  }
  const [leaving, arriving] = [element(3 * key + 2), element(3 * key + 3)];
  return from.map(
    (_, i) =>
      (2 * t ** 3 - 3 * t ** 2 + 1) * from[i] +
      duration * (t ** 3 - 2 * t ** 2 + t) * leaving[i] +
      (-2 * t ** 3 + 3 * t ** 2) * to[i] +
      duration * (t ** 3 - t ** 2) * arriving[i],
  );
}

export function sampleKeyframes(keyframes, width, isQuaternion, time) {
  const value = interpolate(keyframes, width, isQuaternion, time);
  return isQuaternion ? unit(value) : value;
}

export const sampleTrack = (track, time) =>
  sampleKeyframes(track, TRACK_WIDTHS[track.kind], track.kind === 'quaternion', time);

/** The largest difference over four lanes. Signs count, for quaternions too. */
export const gap = (actual, expected) => max(...[0, 1, 2, 3].map((lane) => abs(actual[lane] - (expected[lane] ?? 0))));

/** What errors at `time` are measured against. A quaternion shorter than 1e-6 counts as zero, and has no right value. */
export function magnitudeOf(track, time) {
  if (track.kind !== 'quaternion') return track.values.reduce((found, value) => max(found, abs(value)), 1);
  return hypot(...interpolate(track, 4, true, time)) < 1e-6 ? Infinity : 1;
}
