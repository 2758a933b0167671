// Walks the small files of a map, in which a wrong value is an error with its path.
import { mustBe } from '../../core/arguments.js';
import { KinevoxError } from '../../core/errors.js';

/** A value of a file, which may be absent. */
export class Place {
  /** @param code Of the errors in this file. */
  constructor(
    readonly value: unknown,
    readonly code: string,
    readonly path = '',
  ) {}

  member(name: string): Place {
    const value = (this.value as Record<string, unknown> | undefined)?.[name];
    return new Place(value, this.code, this.path ? `${this.path}.${name}` : name);
  }

  /** A member of custom data, which editors write with or without an underscore. */
  modMember(name: string): Place {
    const underscored = this.member(`_${name}`);
    return underscored.value === undefined ? this.member(name) : underscored;
  }

  items(): Place[] {
    if (!Array.isArray(this.value)) throw this.invalid('an array');
    return this.value.map((value, index) => new Place(value, this.code, `${this.path}[${index}]`));
  }

  /** For a list that the map can do without. */
  optionalItems(): Place[] {
    return Array.isArray(this.value) ? this.items() : [];
  }

  /** Empty for anything but text. */
  label(): string {
    return typeof this.value === 'string' ? this.value : '';
  }

  /** An absent number is 0, and one in quotes counts. Undefined for anything else. */
  optionalNumber(): number | undefined {
    const number = typeof this.value === 'string' ? Number(this.value) : (this.value ?? 0);
    return typeof number === 'number' && Number.isFinite(number) ? number : undefined;
  }

  number(): number {
    const number = this.optionalNumber();
    if (number === undefined) throw this.invalid('a number');
    return number;
  }

  positiveNumber(): number {
    const number = this.number();
    if (number <= 0) throw this.invalid('a number above 0');
    return number;
  }

  invalid(expected: string): KinevoxError {
    return new KinevoxError(this.code, mustBe(this.path, expected, this.value), { path: this.path });
  }
}
