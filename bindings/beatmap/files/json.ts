import { describe, expectArray, expectObject } from '../../core/arguments.js';
import { KinevoxError } from '../../core/errors.js';
import { findSyntaxFault } from './syntax.js';
import { decodeText } from './text.js';

export { decodeText };

/** Real maps nest about ten deep. Anything that recurses over a parsed value is safe at this depth. */
export const MAX_JSON_DEPTH = 500;

export const QUOTE = 0x22;
export const BACKSLASH = 0x5c;
/** `[` and `{` differ only in this bit, as do `]` and `}`. */
export const BRACE_BIT = 0x20;
export const OPEN_BRACE = 0x7b;
export const CLOSE_BRACE = 0x7d;
const LINE_FEED = 0x0a;
const CARRIAGE_RETURN = 0x0d;

/**
 * Parses JSON given as text, or as UTF-8 or UTF-16 bytes, with or without a byte-order mark.
 * @throws KinevoxError `invalid-json` or `json-too-deep`, with `line` and `column` from 1; `file-too-large`.
 */
export function parseJson(input: string | Uint8Array): unknown {
  const text = typeof input === 'string' ? input.replace(/^\ufeff/, '') : decodeText(input);
  const tooDeep = findExcessDepth(text);
  if (tooDeep >= 0) {
    // In a text that is not JSON at all, the earlier fault is the one to report.
    const fault = findSyntaxFault(text.slice(0, tooDeep));
    if (fault !== undefined && fault.index < tooDeep) throw syntaxError(text, fault.index, fault.expected);
    throw errorAt(text, tooDeep, 'json-too-deep', `it nests more than ${MAX_JSON_DEPTH} levels deep`);
  }
  try {
    return JSON.parse(text);
  } catch (error) {
    const fault = findSyntaxFault(text);
    throw fault === undefined ? error : syntaxError(text, fault.index, fault.expected);
  }
}

/** The value of an argument that may be JSON text, the bytes of such a text, or an object already parsed. */
export function readJsonArgument(name: string, input: unknown): unknown {
  if (typeof input === 'string') return parseJson(input);
  if (!ArrayBuffer.isView(input) && !(input instanceof ArrayBuffer)) {
    expectObject(name, input);
    return input;
  }
  expectArray(name, input, 'Uint8Array');
  return parseJson(input);
}

/** The index of the first bracket past the limit, or -1. It runs first because JSON.parse spends memory on every level. */
function findExcessDepth(text: string): number {
  let depth = 0;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code === QUOTE) {
      for (index++; index < text.length && text.charCodeAt(index) !== QUOTE; index++) {
        if (text.charCodeAt(index) === BACKSLASH) index++;
      }
    } else if ((code | BRACE_BIT) === OPEN_BRACE) {
      if (++depth > MAX_JSON_DEPTH) return index;
    } else if ((code | BRACE_BIT) === CLOSE_BRACE) depth--;
  }
  return -1;
}

function syntaxError(text: string, index: number, expected: string): KinevoxError {
  const word = /^(?:\w+|.)/su.exec(text.slice(index, index + 24))?.[0];
  const found = word === undefined ? 'the end of the text' : describe(word);
  return errorAt(text, index, 'invalid-json', `expected ${expected}, got ${found}`);
}

function errorAt(text: string, index: number, code: string, reason: string): KinevoxError {
  let line = 1;
  let lineStart = 0;
  for (let at = 0; at < index; at++) {
    const character = text.charCodeAt(at);
    if (character === LINE_FEED || (character === CARRIAGE_RETURN && text.charCodeAt(at + 1) !== LINE_FEED)) {
      line++;
      lineStart = at + 1;
    }
  }
  const column = index - lineStart + 1;
  const error = new KinevoxError(code, `Invalid JSON at line ${line}, column ${column}: ${reason}`);
  return Object.assign(error, { line, column });
}
