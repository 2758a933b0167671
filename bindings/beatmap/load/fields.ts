import { describe } from '../../core/arguments.js';
import { eulerToQuaternion } from '../../points/rotation.js';
import type { Site } from '../format/difficulty.js';
import type { Report } from './report.js';

const MAX_FLOAT = 3.4e38;
const QUOTED_LITERAL = /^\s*(?:[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|true|false)\s*$/i;
const MAX_QUOTED_LENGTH = 32;

const isFloat = (value: unknown): value is number => typeof value === 'number' && Math.abs(value) <= MAX_FLOAT;

/** As .NET converts to a float: booleans and numeric text count too. */
function toFloat(value: unknown): number | undefined {
  const isNumeric =
    typeof value === 'number' || typeof value === 'boolean' || (typeof value === 'string' && value.trim() !== '');
  return isNumeric && Math.abs(Number(value)) <= MAX_FLOAT ? Number(value) : undefined;
}

/** What a number or boolean in quotes would be without them. */
export function unquoted(value: unknown): string | undefined {
  const isQuoted = typeof value === 'string' && value.length <= MAX_QUOTED_LENGTH && QUOTED_LITERAL.test(value);
  return isQuoted ? value.trim().toLowerCase() : undefined;
}

/** Reads plain fields. A missing or null one is undefined; so is one of the wrong type, after an error is reported. */
export class Fields {
  constructor(readonly report: Report) {}

  /** A number of the base game, whose reader takes it in quotes too. */
  gameNumber(site: Site, key: string): number | undefined {
    const written = site.data[key];
    if (isFloat(written)) return written;
    if (written == null) return undefined;
    const value = toFloat(written);
    if (value === undefined) this.report.badValue([...site.path, key], 'a number', written);
    return value;
  }

  /** A number of the base game that must be whole. A fraction is reported, and kept. */
  gameInteger(site: Site, key: string): number | undefined {
    const value = this.gameNumber(site, key);
    if (value !== undefined && !Number.isInteger(value)) {
      const message = `Expected a whole number, got the fraction ${value}; the game refuses the whole file`;
      this.report.error('not-whole', [...site.path, key], message, `${Math.round(value)}`);
    }
    return value;
  }

  /** A number of custom data, where the mods refuse quotes. */
  number(site: Site, key: string): number | undefined {
    const value = site.data[key];
    if (value == null) return undefined;
    if (isFloat(value)) return value;
    return this.#refuse(site, key, 'a number');
  }

  boolean(site: Site, key: string): boolean | undefined {
    const value = site.data[key];
    if (value == null) return undefined;
    if (typeof value === 'boolean' || typeof value === 'number') return Boolean(value);
    return this.#refuse(site, key, 'true or false');
  }

  /** A list of at least `minLength` numbers, in which null leaves a gap. It may be the caller's own, so do not keep it. */
  numbers(site: Site, key: string, minLength = 0): readonly (number | undefined)[] | undefined {
    const list = site.data[key];
    if (list == null) return undefined;
    if (Array.isArray(list) && list.length >= minLength && list.every(isFloat)) return list;
    const values = Array.isArray(list) ? list.map(toFloat) : undefined;
    const isSound = values?.every((value, i) => value !== undefined || (list as unknown[])[i] === null);
    if (values !== undefined && isSound && values.length >= minLength) return values;
    const [path, expected] = [[...site.path, key], `an array of ${minLength > 0 ? `${minLength} ` : ''}numbers`];
    if (values === undefined) this.report.badValue(path, expected, list);
    else {
      const stranger = (list as unknown[]).find((item, i) => item !== null && values[i] === undefined);
      const got = isSound ? `one of ${values.length}` : `${describe(stranger)} in it`;
      this.report.error('bad-value', path, `Expected ${expected}, got ${got}`);
    }
    return undefined;
  }

  vector(site: Site, key: string): number[] | undefined {
    const values = this.numbers(site, key, 3);
    return values && [values[0] ?? 0, values[1] ?? 0, values[2] ?? 0];
  }

  /** Euler degrees, as a quaternion. */
  rotation(site: Site, key: string): number[] | undefined {
    const euler = this.vector(site, key);
    return euler && eulerToQuaternion(euler);
  }

  /** A name or a list of names. Empty if there is none. */
  names(site: Site, key: string): string[] {
    const value = site.data[key] ?? '';
    if (typeof value === 'string') return value === '' ? [] : [value];
    if (Array.isArray(value) && value.every((name) => typeof name === 'string')) return [...value];
    this.report.badValue([...site.path, key], 'a name or an array of names', value);
    return [];
  }

  #refuse({ data, path }: Site, key: string, expected: string): undefined {
    const bare = unquoted(data[key]);
    if (bare === undefined) this.report.badValue([...path, key], expected, data[key]);
    else this.report.error('bad-value', [...path, key], `Expected ${expected}, got ${bare} in quotes`, bare);
    return undefined;
  }
}
