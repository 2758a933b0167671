import { expectArray, expectObject } from '../../core/arguments.js';
import { type JsonListener, MAX_JSON_DEPTH, MAX_LIST_LENGTH, toStrictJson } from './jsonc.js';
import { textOf } from './text.js';

const QUOTE = 0x22;
const COMMA = 0x2c;
const BACKSLASH = 0x5c;
/** With this bit, square brackets read as braces. */
const BRACE_BIT = 0x20;
const OPEN_BRACE = 0x7b;
const CLOSE_BRACE = 0x7d;

/**
 * Parses JSON given as text, or as UTF-8 or UTF-16 bytes. Comments and trailing commas are passed over.
 * @throws KinevoxError `invalid-json` or `json-too-deep`, with `line` and `column` from 1; `file-too-large`, `too-large`.
 */
export function parseJson(input: string | Uint8Array, listener: JsonListener = {}): unknown {
  const text = textOf(input);
  try {
    // jsonc-parser is slower than JSON.parse, so it reads only what is not plain JSON or is over a limit.
    if (isWithinLimits(text)) return JSON.parse(text);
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
    expectRead(name, input as object);
    return input;
  }
  expectArray(name, input, 'Uint8Array');
  return parseJson(input, listener);
}

/** What only leads to a file's content would otherwise pass for parsed JSON that lacks every key. */
function expectRead(name: string, input: { then?: unknown; read?: unknown; arrayBuffer?: unknown }): void {
  const refuse = (got: string) =>
    new TypeError(`${name} must be JSON text, its bytes or the parsed object, got ${got}`);
  if (typeof input.then === 'function') throw refuse('a promise; await it');
  if (typeof input.read === 'function') throw refuse('a file that is not read yet; pass what its read() gives');
  if (typeof input.arrayBuffer === 'function') throw refuse('a file that is not read yet; pass what its text() gives');
}

/** Counts levels and commas, and builds nothing. It is exact up to the first fault, where JSON.parse stops too. */
function isWithinLimits(text: string): boolean {
  const commas = new Int32Array(MAX_JSON_DEPTH + 1);
  for (let at = 0, depth = 0; at < text.length && depth >= 0; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) {
      while (++at < text.length && text.charCodeAt(at) !== QUOTE) if (text.charCodeAt(at) === BACKSLASH) at++;
    } else if (code === COMMA) {
      if (++commas[depth] === MAX_LIST_LENGTH) return false;
    } else if ((code | BRACE_BIT) === OPEN_BRACE) {
      if (++depth > MAX_JSON_DEPTH) return false;
      commas[depth] = 0;
    } else if ((code | BRACE_BIT) === CLOSE_BRACE) depth--;
  }
  return true;
}
