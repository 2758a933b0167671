// JSON as people edit it, with comments and trailing commas, read by jsonc-parser without building its values.
import type { JSONVisitor } from 'jsonc-parser';
import { describe } from '../../core/arguments.js';
import { KinevoxError } from '../../core/errors.js';
import type { JsonExtra } from '../diagnostic.js';
import type { JsonPath } from '../format/values.js';
import { loadJsoncParser } from './jsonc.deferred.js';

/** Real maps nest about ten deep. Anything that recurses over a parsed value is safe at this depth. */
export const MAX_JSON_DEPTH = 500;
/** The largest real maps have under a million objects. */
export const MAX_LIST_LENGTH = 4_000_000;
/** jsonc-parser takes some 32 bytes of heap for each character in a run of spaces and tabs. */
export const MAX_SPACES = 4_000_000;

export interface JsonListener {
  onExtra?(extra: JsonExtra): void;
  /** Hears of an array of over MAX_LIST_LENGTH items before any value is built, and may throw. */
  onLongList?(path: JsonPath): void;
}

const EXPECTED: Readonly<Record<string, string>> = {
  PropertyNameExpected: 'a name in double quotes',
  ValueExpected: 'a value',
  ColonExpected: 'a colon',
  CommaExpected: 'a comma',
  CloseBraceExpected: '}',
  CloseBracketExpected: ']',
  EndOfFileExpected: 'the end of the text',
  UnexpectedEndOfComment: 'a comment that ends with */',
  UnexpectedEndOfString: 'a string that ends on its line',
  UnexpectedEndOfNumber: 'a whole number or one with decimals',
  InvalidUnicode: 'four hex digits after \\u',
  InvalidEscapeCharacter: 'a string with only escapes such as \\\\ or \\"',
  InvalidCharacter: 'a string without tabs or control characters',
};
const ZIP_SIGNATURE = 'PK\x03\x04';
const ANY_TOKEN = 'a number, a string in double quotes, true, false, null or punctuation';

let parser: ReturnType<typeof loadJsoncParser> | undefined;

function errorAt(line: number, character: number, code: string, reason: string): KinevoxError {
  const place = { line: line + 1, column: character + 1 };
  const message = `Invalid JSON at line ${place.line}, column ${place.column}: ${reason}`;
  return Object.assign(new KinevoxError(code, message), place);
}

function expectFewSpaces(text: string): void {
  if (text.length <= MAX_SPACES) return;
  for (const [{ length }] of text.matchAll(/(?<![ \t])[ \t]{256}[ \t]*/g)) {
    if (length <= MAX_SPACES) continue;
    throw new KinevoxError('too-large', `The text has ${length} spaces in a row; the limit is ${MAX_SPACES}`);
  }
}

/**
 * Shows every token to `visitor`, up to the first fault.
 * @throws KinevoxError `invalid-json`, `json-too-deep` or `too-large`.
 */
export function visitJson(text: string, visitor: JSONVisitor): void {
  if (text.startsWith(ZIP_SIGNATURE)) throw errorAt(0, 0, 'invalid-json', 'this is a zip, which openMapZip opens');
  expectFewSpaces(text);
  parser ??= loadJsoncParser();
  const { printParseErrorCode, visit } = parser;
  let depth = 0;
  const entering =
    (onBegin: JSONVisitor['onArrayBegin']): JSONVisitor['onArrayBegin'] =>
    (offset, length, line, character, path) => {
      if (++depth > MAX_JSON_DEPTH) {
        throw errorAt(line, character, 'json-too-deep', `it nests more than ${MAX_JSON_DEPTH} levels deep`);
      }
      onBegin?.(offset, length, line, character, path);
    };
  const leaving =
    (onEnd: JSONVisitor['onArrayEnd']): JSONVisitor['onArrayEnd'] =>
    (offset, length, line, character) => {
      depth--;
      onEnd?.(offset, length, line, character);
    };
  const guarded: JSONVisitor = {
    ...visitor,
    onObjectBegin: entering(visitor.onObjectBegin),
    onArrayBegin: entering(visitor.onArrayBegin),
    onObjectEnd: leaving(visitor.onObjectEnd),
    onArrayEnd: leaving(visitor.onArrayEnd),
    onError(error, offset, length, line, character) {
      const found = offset >= text.length ? 'the end of the text' : describe(text.slice(offset, offset + length));
      const expected = EXPECTED[printParseErrorCode(error)] ?? ANY_TOKEN;
      throw errorAt(line, character, 'invalid-json', `expected ${expected}, got ${found}`);
    },
  };
  visit(text, guarded, { allowTrailingComma: true });
}

/** `text` without its comments and trailing commas, so that JSON.parse gives what it gives for a clean file. */
export function toStrictJson(text: string, { onExtra, onLongList }: JsonListener): string {
  const extras = new Map<JsonExtra['what'], JsonExtra>();
  const cuts: [start: number, end: number][] = [];
  const cut = (what: JsonExtra['what'], offset: number, length: number, line: number, character: number) => {
    const extra = extras.get(what) ?? { what, line: line + 1, column: character + 1, count: 0 };
    extras.set(what, extra);
    extra.count++;
    cuts.push([offset, offset + length]);
  };

  /** Of the values so far in each open array or object, under one for the root. */
  const counts = [0];
  /** The last comma, until a value follows it. */
  const comma = { offset: -1, line: 0, character: 0 };
  const onValue = (pathOf: () => JsonPath) => {
    comma.offset = -1;
    if (counts[counts.length - 1]++ === MAX_LIST_LENGTH) onLongList?.(pathOf().slice(0, -1));
  };
  const onBegin: JSONVisitor['onArrayBegin'] = (_offset, _length, _line, _character, pathOf) => {
    onValue(pathOf);
    counts.push(0);
  };
  const onEnd = () => {
    counts.pop();
    if (comma.offset >= 0) cut('trailing comma', comma.offset, 1, comma.line, comma.character);
    comma.offset = -1;
  };
  visitJson(text, {
    onObjectBegin: onBegin,
    onArrayBegin: onBegin,
    onObjectEnd: onEnd,
    onArrayEnd: onEnd,
    onLiteralValue: (_value, _offset, _length, _line, _character, pathOf) => onValue(pathOf),
    onSeparator(_separator, offset, _length, line, character) {
      comma.offset = offset;
      comma.line = line;
      comma.character = character;
    },
    onComment: (offset, length, line, character) => cut('comment', offset, length, line, character),
  });

  for (const extra of extras.values()) onExtra?.(extra);
  cuts.sort((a, b) => a[0] - b[0]).push([text.length, text.length]);
  return cuts.map(([start], index) => text.slice(index === 0 ? 0 : cuts[index - 1][1], start)).join('');
}
