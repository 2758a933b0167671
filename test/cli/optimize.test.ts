import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { HARD, MAP_FILES } from '../beatmap/files/sample-files.js';
import { mapFolder } from './maps.js';

const SMALL = HARD.replace('[0, 1, 0, 0.25], [0, 2, 0, 0.5], ', '');
const asText = (files) => Object.entries(files).map(([name, bytes]) => [name, Buffer.from(bytes).toString()]);
const OPTIMIZED = asText({ ...MAP_FILES, 'HardStandard.dat': SMALL });
const zipContent = (path) => asText(unzipSync(readFileSync(path)));

test('writes one difficulty, and reports keys, bytes and error', () => {
  const { outputOf, path } = mapFolder();
  expect(outputOf('optimize my-map/HardStandard.dat -o small.dat')).toMatch(
    /HardStandard.dat +2 of 8 \(25.0%\) +33 B of \d+ B \(\d.\d%\) +0 +0 deg/,
  );
  expect(readFileSync(path('small.dat'), 'utf8')).toBe(SMALL);
  expect(readFileSync(path('my-map/HardStandard.dat'), 'utf8')).toBe(HARD);
});

test('minifies and rounds on request, v4 too', () => {
  const v4 = '{ "version": "4.1.0", "colorNotes": [{ "b": 1.50 },] } // mine';
  const { outputOf, path } = mapFolder({ 'my-map/ExpertStandard.dat': v4 });
  outputOf('optimize my-map --minify --round -o small.zip');
  expect(Object.fromEntries(zipContent(path('small.zip')))).toMatchObject({
    'HardStandard.dat': JSON.stringify(JSON.parse(SMALL)),
    'ExpertStandard.dat': '{"version":"4.1.0","colorNotes":[{"b":1.5}]}',
  });
});

test('prints a difficulty of a zip, with the report apart', () => {
  const { stdout, stderr } = mapFolder().run('optimize my-map.zip -d hard -o - --json');
  expect(stdout).toBe(SMALL);
  const sizes = { keysBefore: 8, keysAfter: 6, bytesBefore: HARD.length, bytesAfter: SMALL.length };
  expect(JSON.parse(stderr).difficulties).toEqual([
    { file: 'HardStandard.dat', ...sizes, maxError: 0, maxAngleError: 0 },
  ]);
});

test('copies a folder whole, also into itself and twice, or zips it', () => {
  const { outputOf, path } = mapFolder({ 'my-map/art/cover.png': 'png' });
  const expected = [...OPTIMIZED, ['art/cover.png', 'png']];
  outputOf('optimize my-map -o small.zip');
  expect(zipContent(path('small.zip')).sort()).toEqual(expected.sort());
  outputOf('optimize my-map -o my-map/small');
  outputOf('optimize my-map -o my-map/small');
  expect(readdirSync(path('my-map/small'))).toHaveLength(expected.length);
  for (const [name, text] of expected) expect(readFileSync(path(`my-map/small/${name}`), 'utf8')).toBe(text);
});

test('rewrites a zip, and overwrites its input when asked', () => {
  const { outputOf, path } = mapFolder();
  outputOf('optimize my-map.zip -o out/');
  expect(zipContent(path('out/my-map.zip'))).toEqual(OPTIMIZED);
  outputOf('optimize my-map.zip --in-place');
  expect(zipContent(path('my-map.zip'))).toEqual(OPTIMIZED);
  outputOf('optimize my-map --in-place');
  expect(readFileSync(path('my-map/HardStandard.dat'), 'utf8')).toBe(SMALL);
});

test('never overwrites its input unasked', () => {
  const { expectFailure, outputOf, path } = mapFolder({ 'linked/other': '' });
  symlinkSync(path('my-map/HardStandard.dat'), path('linked/HardStandard.dat'));
  expectFailure('optimize my-map', 2, '-o PATH, --in-place or --dry-run');
  for (const pair of [
    'my-map/HardStandard.dat -o my-map',
    'my-map -d Hard -o my-map/ExpertStandard.dat',
    'my-map/Info.dat -o ./my-map/',
    'my-map -o linked',
    'my-map.zip -o my-map.zip',
  ]) {
    expectFailure(`optimize ${pair}`, 2, 'is the input; use --in-place');
  }
  expectFailure('optimize my-map/HardStandard.dat -o my-map/Info.dat', 2, "a map's Info.dat");
  outputOf('optimize my-map --dry-run');
  expect(readFileSync(path('my-map/HardStandard.dat'), 'utf8')).toBe(HARD);
});

test('writes nothing if a difficulty is broken, but passes over one of an unknown version', () => {
  const broken = mapFolder({ 'my-map/ExpertStandard.dat': '{\n,' });
  broken.expectFailure('optimize my-map -o out', 1, 'ExpertStandard.dat: Invalid JSON at line 2, column 1');
  expect(existsSync(broken.path('out'))).toBe(false);

  const mixed = mapFolder({ 'my-map/ExpertStandard.dat': '{"version":"5.0.0"}' });
  expect(mixed.run('optimize my-map -o out')).toMatchObject({ status: 0, stderr: expect.stringContaining('5.0.0') });
  expect(readFileSync(mixed.path('out/ExpertStandard.dat'), 'utf8')).toBe('{"version":"5.0.0"}');
});

test('refuses an output that cannot hold the map', () => {
  const { expectFailure } = mapFolder();
  expectFailure('optimize my-map -o one.dat', 2, 'pick one with --difficulty: HardStandard.dat, ExpertStandard.dat');
  expectFailure('optimize my-map.zip -o out', 2, 'must end in .zip');
  expectFailure('optimize my-map/HardStandard.dat -o out.zip', 2, 'give its map folder');
});
