import { expectArray, expectObject } from '../../core/arguments.js';
import { type JsonListener, MAX_JSON_DEPTH, MAX_LIST_LENGTH, toStrictJson } from './jsonc.js';
import { textOf } from './text.js';

/** However they nest, this many arrays and objects take under 64 MB. */
const FEW_CONTAINERS = 1_000_000;

/**
 * Parses JSON given as text, or as UTF-8 or UTF-16 bytes. Comments and trailing commas are passed over.
 * @throws KinevoxError `invalid-json` or `json-too-deep`, with `line` and `column` from 1; `file-too-large`.
 */
export function parseJson(input: string | Uint8Array, listener: JsonListener = {}): unknown {
  const text = textOf(input);
  // jsonc-parser is slower than JSON.parse, so it reads only what is not plain JSON or may be over a limit.
  const isModest = !hasOver(text, '[{', FEW_CONTAINERS) && !hasOver(text, ',', MAX_LIST_LENGTH - 1);
  try {
    const value: unknown = isModest ? JSON.parse(text) : undefined;
    if (isModest && !nestsDeeper(value, MAX_JSON_DEPTH)) return value;
  } catch {
    // Engines word their errors differently, and some give no place.
  }
  return JSON.parse(toStrictJson(text, listener));
}

/** The value of an argument that may be JSON text, the bytes of such a text, or an object already parsed. */
export function readJsonArgument(name: string, input: unknown, listener?: JsonListener): unknown {
  if (typeof input === 'string') return parseJson(input, listener);
  if (!ArrayBuffer.isView(input) && !(input instanceof ArrayBuffer)) {
    expectObject(name, input);
    return input;
  }
  expectArray(name, input, 'Uint8Array');
  return parseJson(input, listener);
}

/** Whether `characters` together occur more than `most` times, in strings or not. */
function hasOver(text: string, characters: string, most: number): boolean {
  if (text.length <= most) return false;
  let count = 0;
  for (const character of characters) {
    for (let at = text.indexOf(character); at >= 0; at = text.indexOf(character, at + 1)) {
      if (++count > most) return true;
    }
  }
  return false;
}

function nestsDeeper(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (levels === 0) return true;
  if (Array.isArray(value)) {
    for (let i = 0; i < value.length; i++) {
      // With value[i], V8 would convert every array of numbers that it sees into one of boxed numbers.
      const item: unknown = value.at(i);
      if (typeof item === 'object' && nestsDeeper(item, levels - 1)) return true;
    }
    return false;
  }
  for (const key in value) {
    const member = (value as Record<string, unknown>)[key];
    if (typeof member === 'object' && nestsDeeper(member, levels - 1)) return true;
  }
  return false;
}
