// v4 splits each object and event into a timed entry and a row of a table, which entries share.
import { EMPTY_SITE, InnerSite, type Site } from '../format/sites.js';
import { isObject } from '../format/values.js';
import type { Reader } from './reader.js';

/** One table, whose rows are read when the first entry points to them, so that each fault is reported once. */
export class Table<Row> {
  readonly #written: readonly unknown[];
  readonly #rows = new Map<number, Row>();

  constructor(
    readonly reader: Reader,
    readonly key: string,
    readonly readRow: (row: Site) => Row,
  ) {
    this.#written = reader.difficulty.list(reader.difficulty.root, key);
  }

  /** The row whose index `entry` holds under `indexKey`. Undefined, after an error, if there is none. */
  rowOf(entry: Site, indexKey: string): Row | undefined {
    const { difficulty, fields, report } = this.reader;
    const index = fields.gameNumber(entry, indexKey) ?? 0;
    const known = this.#rows.get(index);
    if (known !== undefined) return known;
    const data = this.#written[index];
    if (data === undefined) {
      const message = `${this.key} has no row ${index}: it has ${this.#written.length}`;
      report.error('missing-row', [...entry.path, indexKey], message);
      return undefined;
    }
    if (!isObject(data)) report.badValue([this.key, index], 'an object', data);
    const row = this.readRow(isObject(data) ? new InnerSite(data, difficulty.root, this.key, index) : EMPTY_SITE);
    this.#rows.set(index, row);
    return row;
  }
}
