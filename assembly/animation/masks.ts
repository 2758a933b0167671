import { NO_SECTION, SPAN_BYTES, SPAN_END, SPAN_NODE, SPAN_SECTION, SPAN_SHARE, SPAN_START } from './layout';

/**
 * Turns a mask into a list of spans at `out`, from the list with a span for each property. Neighbours with the same share
 * become one span, and what the mask leaves out gets none, so that it is not even sampled.
 */
export function findSpans(properties: usize, mask: usize, out: usize): void {
  let next = out;
  for (let property = properties; load<i32>(property, SPAN_SECTION) !== NO_SECTION; property += SPAN_BYTES) {
    const share = load<f32>(mask + load<u32>(property, SPAN_NODE) * 4);
    if (share === 0) continue;
    const last = next - SPAN_BYTES;
    const isJoined =
      next > out &&
      load<u32>(last, SPAN_SECTION) === load<u32>(property, SPAN_SECTION) &&
      load<u32>(last, SPAN_END) === load<u32>(property, SPAN_START) &&
      load<f32>(last, SPAN_SHARE) === share;
    if (isJoined) store<u32>(last, load<u32>(property, SPAN_END), SPAN_END);
    else {
      v128.store(next, v128.load(property));
      store<f32>(next, share, SPAN_SHARE);
      next += SPAN_BYTES;
    }
  }
  store<i32>(next, NO_SECTION, SPAN_SECTION);
}
