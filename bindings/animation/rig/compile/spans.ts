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
import type { SpanLists } from '../tables.js';
import type { ImageWriter } from './image-writer.js';

/** Where one property lies in a pose. */
export interface Span {
  section: number;
  start: number;
  end: number;
  node: number;
}

function writeList(image: ImageWriter, spans: readonly Span[]): number {
  const offset = image.reserve(spans.length * SPAN_BYTES + 4);
  image.later((integers, floats) => {
    for (const [i, { section, start, end, node }] of spans.entries()) {
      const at = offset + i * SPAN_BYTES;
      integers[(at + SPAN_SECTION) / 4] = section;
      integers[(at + SPAN_START) / 4] = start;
      integers[(at + SPAN_END) / 4] = end;
      floats[(at + SPAN_SHARE) / 4] = 1;
      integers[(at + SPAN_NODE) / 4] = node;
    }
    integers[(offset + spans.length * SPAN_BYTES + SPAN_SECTION) / 4] = NO_SECTION;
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
