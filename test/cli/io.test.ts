import { chmodSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isSameFile } from '../../bindings/cli/io/input.js';
import { writeOutput } from '../../bindings/cli/io/output.js';
import { csvLine, formatBytes, printable, table } from '../../bindings/cli/io/text.js';
import { kinevox, ROOT, scratchFolder } from '../support/cli.js';

test('a write that fails half way leaves the old file, and no draft', async () => {
  const folder = scratchFolder({ 'rows.csv': 'old' });
  async function* rows() {
    yield 'new';
    throw new Error('cut');
  }
  await expect(writeOutput(join(folder, 'rows.csv'), rows())).rejects.toThrow('cut');
  expect([readdirSync(folder), readFileSync(join(folder, 'rows.csv'), 'utf8')]).toEqual([['rows.csv'], 'old']);
});

test('a write goes through a link and keeps the mode', async () => {
  const folder = scratchFolder({ real: 'old' });
  const [real, link] = [join(folder, 'real'), join(folder, 'link')];
  chmodSync(real, 0o600);
  symlinkSync(real, link);
  await writeOutput(link, ['a', Uint8Array.of(98)]);
  expect([readFileSync(real, 'utf8'), statSync(real).mode & 0o777]).toEqual(['ab', 0o600]);
  expect([await isSameFile(real, link), await isSameFile(real, folder)]).toEqual([true, false]);
});

test('text stays text in terminals and spreadsheets', () => {
  expect(printable('a\u001b[2J\n\u202eé')).toBe('a\\u001b[2J\\u000a\\u202eé');
  expect(csvLine(['=1+1', 'a,"b"', -1, undefined])).toBe(`'=1+1,"a,""b""",-1,\n`);
  const rows = [
    ['a', '1'],
    ['\t', '22'],
  ];
  expect(table(rows, ['left', 'right'])).toBe('a        1\n\\u0009  22\n');
  expect([0, 999, 1500, 2.5e9].map(formatBytes)).toEqual(['0 B', '999 B', '1.5 kB', '2.5 GB']);
});

test('--help succeeds, and a wrong flag is one line with status 2', () => {
  expect(kinevox(['--help'])).toMatchObject({ status: 0, stdout: expect.stringContaining('Usage: kinevox') });
  expect(kinevox(['--zzz\u001b'])).toMatchObject({ status: 2, stderr: "kinevox: unknown option '--zzz\\u001b'\n" });
});

test("the commands have no KinevoxError beside the library's", () => {
  const scripts = readdirSync(join(ROOT, 'dist/cli')).filter((name) => name.endsWith('.js'));
  const holding = (text) => scripts.filter((name) => readFileSync(join(ROOT, 'dist/cli', name), 'utf8').includes(text));
  expect([holding('new KinevoxError(').length > 0, holding('name = "KinevoxError"')]).toEqual([true, []]);
});
