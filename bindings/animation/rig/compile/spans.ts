// Writes the lists that say which parts of a pose a call needs.
import {
  NO_SECTION,
  SPAN_BYTES,
  SPAN_END,
  SPAN_NODE,
  SPAN_SECTION,
  SPAN_SHARE,
  SPAN_START,
} from '../../../../assembly/animation/layout.js';
import type { ImageWriter } from '../../../core/image-writer.js';
import type { SpanLists } from '../tables.js';

/** Where one property lies in a pose. */
export interface Span {
  section: number;
  start: number;
  end: number;
  node: number;
}

function writeList(image: ImageWriter, spans: readonly Span[]): number {
  const offset = image.reserve(spans.length * SPAN_BYTES + 4);
  image.later(() => {
    for (const [i, { section, start, end, node }] of spans.entries()) {
      const at = offset + i * SPAN_BYTES;
      image.i32(at + SPAN_SECTION, section);
      image.i32(at + SPAN_START, start);
      image.i32(at + SPAN_END, end);
      image.f32(at + SPAN_SHARE, 1);
      image.i32(at + SPAN_NODE, node);
    }
    image.i32(offset + spans.length * SPAN_BYTES + SPAN_SECTION, NO_SECTION);
  });
  return offset;
}

export function writeSpans(image: ImageWriter, unordered: Iterable<Span>): SpanLists {
  const spans = [...unordered].sort((a, b) => a.start - b.start);
  const joined: Span[] = [];
  for (const span of spans) {
    const last = joined.at(-1);
    if (last?.section === span.section && last.end === span.start) last.end = span.end;
    else joined.push({ ...span });
  }
  const byProperty = writeList(image, spans);
  const whole = joined.length === spans.length ? byProperty : writeList(image, joined);
  return { whole, byProperty, maskedBytes: (spans.length + 1) * SPAN_BYTES };
}
