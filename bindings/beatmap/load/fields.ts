import { eulerToQuaternion } from '../../points/rotation.js';
import type { Site } from '../format/difficulty.js';
import type { Report } from './report.js';

const MAX_FLOAT = 3.4e38;

/** As .NET converts to a float: booleans and numeric text count too. */
function toFloat(value: unknown): number | undefined {
  const isNumeric =
    typeof value === 'number' || typeof value === 'boolean' || (typeof value === 'string' && value.trim() !== '');
  return isNumeric && Math.abs(Number(value)) <= MAX_FLOAT ? Number(value) : undefined;
}

/** Reads plain fields. A missing or null one is undefined; so is one of the wrong type, after an error is reported. */
export class Fields {
  constructor(readonly report: Report) {}

  number({ data, path }: Site, key: string): number | undefined {
    if (data[key] == null) return undefined;
    const value = toFloat(data[key]);
    if (value === undefined) this.report.badValue([...path, key], 'a number', data[key]);
    return value;
  }

  boolean({ data, path }: Site, key: string): boolean | undefined {
    const value = data[key];
    if (value == null) return undefined;
    if (typeof value === 'boolean' || typeof value === 'number') return Boolean(value);
    if (typeof value === 'string' && /^(true|false)$/i.test(value)) return value.toLowerCase() === 'true';
    this.report.badValue([...path, key], 'true or false', value);
    return undefined;
  }

  /** A list of at least `minLength` numbers, in which null leaves a gap. */
  numbers({ data, path }: Site, key: string, minLength = 0): (number | undefined)[] | undefined {
    const list = data[key];
    if (list == null) return undefined;
    const values = Array.isArray(list) ? list.map(toFloat) : undefined;
    const isSound = values?.every((value, i) => value !== undefined || (list as unknown[])[i] === null);
    if (values !== undefined && isSound && values.length >= minLength) return values;
    this.report.badValue([...path, key], `an array of ${minLength > 0 ? `${minLength} ` : ''}numbers`, list);
    return undefined;
  }

  vector(site: Site, key: string): number[] | undefined {
    return this.numbers(site, key, 3)
      ?.slice(0, 3)
      .map((value) => value ?? 0);
  }

  /** Euler degrees, as a quaternion. */
  rotation(site: Site, key: string): number[] | undefined {
    const euler = this.vector(site, key);
    return euler && eulerToQuaternion(euler);
  }

  /** A name or a list of names. Empty if there is none. */
  names({ data, path }: Site, key: string): string[] {
    const value = data[key] ?? [];
    if (typeof value === 'string') return value === '' ? [] : [value];
    if (Array.isArray(value) && value.every((name) => typeof name === 'string')) return [...value];
    this.report.badValue([...path, key], 'a name or an array of names', value);
    return [];
  }
}
