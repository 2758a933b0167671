/** `array` as `count` views of equal length. */
export function split<View extends Float64Array | Int32Array>(array: View, count: number): View[] {
  const length = array.length / count;
  return Array.from({ length: count }, (_, i) => array.subarray(i * length, (i + 1) * length) as View);
}

export function concatenate<View extends Uint8Array | Int32Array | Float64Array>(
  Type: new (length: number) => View,
  parts: ArrayLike<number>[],
): View {
  const joined = new Type(parts.reduce((sum, part) => sum + part.length, 0));
  let at = 0;
  for (const part of parts) {
    joined.set(part, at);
    at += part.length;
  }
  return joined;
}

export function copyInto<View extends Uint8Array | Int32Array | Float64Array>(
  target: View,
  source: ArrayLike<number>,
): View {
  target.set(source);
  return target;
}
