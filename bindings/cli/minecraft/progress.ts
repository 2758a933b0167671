import { formatBytes } from '../io/text.js';

const BAR_WIDTH = 30;
const REDRAW_MS = 100;
const CLEAR_LINE = '\r\x1b[K';

function progressLine(done: number, total: number | undefined): string {
  if (total === undefined) return formatBytes(done);
  const fraction = total === 0 ? 1 : Math.min(1, done / total);
  const bar = '#'.repeat(Math.floor(fraction * BAR_WIDTH)).padEnd(BAR_WIDTH, '-');
  return `[${bar}] ${Math.floor(100 * fraction)}%  ${formatBytes(done)} of ${formatBytes(total)}`;
}

/** Passes chunks on, and meanwhile shows how many of `total` bytes have gone by. Leaves the line empty. */
export async function* withProgress(
  chunks: AsyncIterable<Uint8Array>,
  total: number | undefined,
  terminal: { write(text: string): unknown },
): AsyncGenerator<Uint8Array> {
  let done = 0;
  let drawnAt = -Infinity;
  try {
    for await (const chunk of chunks) {
      done += chunk.length;
      if (performance.now() - drawnAt >= REDRAW_MS) {
        drawnAt = performance.now();
        terminal.write(CLEAR_LINE + progressLine(done, total));
      }
      yield chunk;
    }
  } finally {
    terminal.write(CLEAR_LINE);
  }
}
