// Parsers for flag values, in the form commander calls them.
import { InvalidArgumentError } from 'commander';

export function parseFinite(text: string): number {
  const value = text.trim() === '' ? Number.NaN : Number(text);
  if (!Number.isFinite(value)) throw new InvalidArgumentError('Expected a number.');
  return value;
}

export function parsePositive(text: string): number {
  const value = parseFinite(text);
  if (value <= 0) throw new InvalidArgumentError('Expected a number above 0.');
  return value;
}

export function integerParser(min: number, max: number): (text: string) => number {
  return (text) => {
    const value = parseFinite(text);
    if (Number.isInteger(value) && value >= min && value <= max) return value;
    throw new InvalidArgumentError(`Expected an integer from ${min} to ${max}.`);
  };
}
