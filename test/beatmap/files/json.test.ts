import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseJson } from '../../../bindings/beatmap/files/json.js';
import { MAX_JSON_DEPTH, MAX_SPACES, toStrictJson } from '../../../bindings/beatmap/files/jsonc.js';
import { MAX_TEXT_LENGTH, textOf } from '../../../bindings/beatmap/files/text.js';
import { thrownBy } from '../../support/errors.js';
import { ENCODINGS } from './encodings.js';

test.each(Object.keys(ENCODINGS))('reads %s', (name) => {
  const text = '{\r\n"träck 🎵": [1, "日本"]}';
  expect(textOf(ENCODINGS[name](text))).toBe(text);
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
  expect(textOf(Buffer.from(text, 'utf16le')) === text).toBe(true);
});

const ANY_TOKEN = 'a number, a string in double quotes, true, false, null or punctuation';

test.each([
  ['', 1, 1, 'expected a value, got the end of the text'],
  ['{\n  "a": [1, 2,,]\n}', 2, 14, 'expected a value, got ","'],
  ['[,]', 1, 2, 'expected a value, got ","'],
  ['{\r\n"a": 1,\r\n2}', 3, 1, 'expected a name in double quotes, got "2"'],
  ['[\r1\r2]', 3, 1, 'expected a comma, got "2"'],
  ['/* a\n b */ {"a" 1}', 2, 12, 'expected a colon, got "1"'],
  ['[NaN]', 1, 2, `expected ${ANY_TOKEN}, got "NaN"`],
  ['["a\nb"]', 1, 2, 'expected a string that ends on its line, got "\\"a"'],
  ['["\\m"]', 1, 2, 'expected a string with only escapes such as \\\\ or \\", got "\\"\\\\m\\""'],
  ['{} {}', 1, 4, 'expected the end of the text, got "{"'],
  ['{} /* a', 1, 4, 'expected a comment that ends with */, got "/* a"'],
  ['{"a": [1', 1, 9, 'expected ], got the end of the text'],
  [`x${'['.repeat(1000)}`, 1, 1, `expected ${ANY_TOKEN}, got "x"`],
])('places the fault of %j', (text, line, column, reason) => {
  expect(thrownBy(() => parseJson(text))).toMatchObject({
    code: 'invalid-json',
    line,
    column,
    message: `Invalid JSON at line ${line}, column ${column}: ${reason}`,
  });
});

test('accepts what JSON.parse accepts, and besides only what it warns of', () => {
  const piece = fc.constantFrom('', ...'[]{},:"\\ \n\t-+.e01u\0/\u00a0\v\u2028', 'true', '""', '/**/');
  const outcome = (parse) => {
    try {
      return { value: parse() };
    } catch (error) {
      return { code: error.code ?? 'invalid-json', isOurs: 'line' in error };
    }
  };
  fc.assert(
    fc.property(fc.json(), fc.nat(), fc.nat(2), piece, (json, place, cut, insert) => {
      const at = place % json.length;
      const text = json.slice(0, at) + insert + json.slice(at + cut);
      let hasExtra = false;
      const ours = outcome(() => JSON.parse(toStrictJson(text, { onExtra: () => (hasExtra = true) })));
      const strict = outcome(() => JSON.parse(text));
      if (hasExtra) expect([Object.keys(ours), strict.code]).toEqual([['value'], 'invalid-json']);
      else expect(ours).toEqual(strict.code ? { ...strict, isOurs: true } : strict);
    }),
    { numRuns: 2000 },
  );
});

test('passes over comments and trailing commas, and tells of the first of each', () => {
  const extras = [];
  const text = '// head\r\n{"a": [1, /* ] */ "// no", ], // tail\n "__proto__": {"b": ",]",/**/},} // end';
  const value = parseJson(text, { onExtra: (extra) => extras.push(extra) });
  expect(JSON.stringify(value)).toBe('{"a":[1,"// no"],"__proto__":{"b":",]"}}');
  expect(extras).toEqual([
    { what: 'comment', line: 1, column: 1, count: 5 },
    { what: 'trailing comma', line: 2, column: 26, count: 3 },
  ]);
});

test('takes any run of spaces in plain JSON, and refuses a huge one in other text', () => {
  const spaces = ' '.repeat(MAX_SPACES + 1);
  expect(parseJson(`[${spaces}1]`)).toEqual([1]);
  expect(thrownBy(() => parseJson(`[${spaces}1,]`)).code).toBe('too-large');
});

test('limits nesting, and does not count brackets in strings', () => {
  const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth);
  expect(JSON.stringify(parseJson(nested(MAX_JSON_DEPTH)))).toBe(nested(MAX_JSON_DEPTH));
  expect(thrownBy(() => parseJson(`{"a":${nested(MAX_JSON_DEPTH)}}`)).code).toBe('json-too-deep');
  expect(thrownBy(() => parseJson(nested(2e6)))).toMatchObject({ code: 'json-too-deep', column: MAX_JSON_DEPTH + 1 });
  expect(thrownBy(() => parseJson(`${'["\\\\","\\"]",'.repeat(501)}0${']'.repeat(501)}`)).code).toBe('json-too-deep');
  expect(parseJson(`"\\"${'['.repeat(1000)}"`)).toHaveLength(1001);
});

test('refuses more bytes than a string can hold', () => {
  expect(thrownBy(() => parseJson(new Uint8Array(MAX_TEXT_LENGTH + 1))).code).toBe('file-too-large');
});
