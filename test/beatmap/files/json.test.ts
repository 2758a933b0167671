import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeText, MAX_JSON_DEPTH, parseJson } from '../../../bindings/beatmap/files/json.js';
import { findSyntaxFault } from '../../../bindings/beatmap/files/syntax.js';
import { MAX_TEXT_LENGTH } from '../../../bindings/beatmap/files/text.js';
import { thrownBy } from '../../support/errors.js';
import { ENCODINGS } from './encodings.js';

test.each(Object.keys(ENCODINGS))('reads %s', (name) => {
  const text = '{\r\n"träck 🎵": [1, "日本"]}';
  expect(decodeText(ENCODINGS[name](text))).toBe(text);
  expect(parseJson(ENCODINGS[name](text))).toEqual({ 'träck 🎵': [1, '日本'] });
});

test('reads a string with a byte-order mark, and shared memory', () => {
  expect(parseJson('\ufeff[1]')).toEqual([1]);
  const shared = new Uint8Array(new SharedArrayBuffer(3));
  shared.set(Buffer.from('[2]'));
  expect(parseJson(shared)).toEqual([2]);
});

test('keeps a surrogate pair that straddles two pieces of a long UTF-16 text', () => {
  const text = `"${'a'.repeat(2 ** 23 - 2)}🎵"`;
  expect(decodeText(Buffer.from(text, 'utf16le')) === text).toBe(true);
});

test.each([
  ['', 1, 1, 'expected a value, got the end of the text'],
  ['{\n  "a": [1, 2,]\n}', 2, 14, 'expected a value, got "]"'],
  ['{\r\n"a": 1,\r\n}', 3, 1, 'expected a name in double quotes, got "}"'],
  ['[\r1\r2]', 3, 1, 'expected a comma or ], got "2"'],
  ['{"a" 1}', 1, 6, 'expected a colon, got "1"'],
  ['[NaN]', 1, 2, 'expected a value, got "NaN"'],
  ['["a\nb"]', 1, 4, 'expected a closing quote, got "\\n"'],
  ['["C:\\maps"]', 1, 5, 'expected an escape such as \\\\ or \\", got "\\\\"'],
  ['{} // note', 1, 4, 'expected the end of the text, got "/"'],
  [`x${'['.repeat(1000)}`, 1, 1, 'expected a value, got "x"'],
])('places the fault of %j', (text, line, column, reason) => {
  expect(thrownBy(() => parseJson(text))).toMatchObject({
    code: 'invalid-json',
    line,
    column,
    message: `Invalid JSON at line ${line}, column ${column}: ${reason}`,
  });
});

test('finds a fault exactly where JSON.parse refuses', () => {
  const piece = fc.constantFrom('', ...'[]{},:"\\ \n\t-+.e01u\0', 'true', '""');
  const isJson = (text) => {
    try {
      JSON.parse(text);
      return true;
    } catch {
      return false;
    }
  };
  fc.assert(
    fc.property(fc.json(), fc.nat(), fc.nat(2), piece, (json, place, cut, insert) => {
      const at = place % json.length;
      const text = json.slice(0, at) + insert + json.slice(at + cut);
      expect(findSyntaxFault(text) === undefined).toBe(isJson(text));
    }),
    { numRuns: 3000 },
  );
});

test('limits nesting, and does not count brackets in strings', () => {
  const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth);
  expect(JSON.stringify(parseJson(nested(MAX_JSON_DEPTH)))).toBe(nested(MAX_JSON_DEPTH));
  expect(thrownBy(() => parseJson(nested(1e6)))).toMatchObject({ code: 'json-too-deep', column: MAX_JSON_DEPTH + 1 });
  expect(parseJson(`"\\"${'['.repeat(1000)}"`)).toHaveLength(1001);
});

test('refuses more bytes than a string can hold', () => {
  expect(thrownBy(() => parseJson(new Uint8Array(MAX_TEXT_LENGTH + 1))).code).toBe('file-too-large');
});
