// Makes users' text safe for the place where it is shown.

/** Escapes what a terminal would act on: control characters, line breaks and changes of direction. */
export function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** JSON that ends in a line break. `JSON.stringify` alone leaves some of what a terminal would act on. */
export function jsonText(value: unknown, indent?: number): string {
  return `${JSON.stringify(value, null, indent).replace(/[^\n]+/g, printable)}\n`;
}

/** One CSV line. Text that a spreadsheet would run as a formula gets a leading apostrophe. */
export function csvLine(cells: readonly (string | number | undefined)[]): string {
  const quoted = cells.map((cell) => {
    if (typeof cell !== 'string') return cell ?? '';
    const text = printable(cell).replace(/^[=+\-@]/, "'$&");
    return /[",]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  });
  return `${quoted.join(',')}\n`;
}

/** Rows as aligned columns for a terminal. */
export function table(rows: readonly (readonly string[])[], alignment: readonly ('left' | 'right')[] = []): string {
  const cells = rows.map((row) => row.map(printable));
  const widths: number[] = [];
  for (const row of cells) {
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, cell.length);
  }
  const pad = (cell: string, column: number) =>
    alignment[column] === 'right' ? cell.padStart(widths[column]) : cell.padEnd(widths[column]);
  return cells.map((row) => `${row.map(pad).join('  ').trimEnd()}\n`).join('');
}

export function formatCount(count: number): string {
  return count.toLocaleString('en-US');
}

export function formatBytes(bytes: number): string {
  const units = ['B', 'kB', 'MB', 'GB', 'TB'];
  const power = Math.min(units.length - 1, Math.floor(Math.log10(Math.max(1, Math.abs(bytes))) / 3));
  return `${(bytes / 1000 ** power).toFixed(power === 0 ? 0 : 1)} ${units[power]}`;
}
