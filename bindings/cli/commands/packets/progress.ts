import { formatBytes } from '../../io/text.js';

const BAR_WIDTH = 30;
const REDRAW_MS = 100;
const CLEAR_LINE = '\r\x1b[K';

function progressLine(done: number, total: number | undefined): string {
  if (total === undefined) return formatBytes(done);
  const fraction = total === 0 ? 1 : Math.min(1, done / total);
  const bar = '#'.repeat(Math.floor(fraction * BAR_WIDTH)).padEnd(BAR_WIDTH, '-');
  return `[${bar}] ${Math.floor(100 * fraction)}%  ${formatBytes(done)} of ${formatBytes(total)}`;
}

/** Shows how many of `total` bytes have gone by, if there is a terminal. */
export class ProgressBar {
  readonly #terminal: { write(text: string): unknown } | undefined;
  #drawnAt = -Infinity;

  constructor(terminal: { write(text: string): unknown } | undefined) {
    this.#terminal = terminal;
  }

  show(done: number, total: number | undefined): void {
    if (performance.now() - this.#drawnAt < REDRAW_MS) return;
    this.#drawnAt = performance.now();
    this.#terminal?.write(CLEAR_LINE + progressLine(done, total));
  }

  clear(): void {
    this.#terminal?.write(CLEAR_LINE);
  }
}
