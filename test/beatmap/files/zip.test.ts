import { openMapZip } from 'kinevox/beatmap';
import { expect, test } from 'vitest';
import { MAX_ZIP_ENTRIES } from '../../../bindings/core/zip.js';
import { INFO_V2, INFO_V4, zipOf } from './packages.js';

const CENTRAL_HEADER = Buffer.from('PK\x01\x02');
const CRC_FIELD = 16;
const SIZE_FIELD = 24;

const FILES = { 'HardStandard.dat': 'hard'.repeat(100), 'ExpertStandard.dat': 'expert', 'Info.dat': INFO_V2 };
const renamed = (rename) => Object.fromEntries(Object.entries(FILES).map(([name, data]) => [rename(name), data]));
const textOf = async (difficulty) => Buffer.from(await difficulty.read()).toString();

/** A zip whose directory states another value for its first file. */
function misstated(files, field, value) {
  const zip = Buffer.from(zipOf(files));
  zip.writeUInt32LE(value, zip.indexOf(CENTRAL_HEADER) + field);
  return zip;
}

test.each([
  ['flat', FILES, 'ExpertStandard.dat'],
  ['v4', { ...FILES, 'Info.dat': INFO_V4 }, 'ExpertStandard.dat'],
  ['upper case', renamed((name) => name.toUpperCase()), 'EXPERTSTANDARD.DAT'],
  ['backslashes', renamed((name) => `map\\${name}`), 'map\\ExpertStandard.dat'],
  ['dot folder', renamed((name) => `./${name}`), './ExpertStandard.dat'],
  ['two cases of a name', { 'info.dat': 'x', ...FILES, 'expertstandard.dat': 'other' }, 'ExpertStandard.dat'],
  [
    'nested, with extras',
    { '__MACOSX/Info.dat': 'x', 'a/b/autosaves/Info.dat': 'x', 'a/': '', ...renamed((name) => `a/b/${name}`) },
    'a/b/ExpertStandard.dat',
  ],
])('opens a zip: %s', async (_, files, file) => {
  const { title, difficulties } = await openMapZip(zipOf(files));
  expect(title).toBe('Sample');
  expect(difficulties[1]).toMatchObject({ file, difficulty: 'Expert', bpm: 120, njs: 18, offset: -0.5 });
  expect(await textOf(difficulties[1])).toBe('expert');
});

test('opens a Blob and stored entries, and reads a file twice', async () => {
  const [hard] = (await openMapZip(new Blob([zipOf(FILES, { level: 0 })]))).difficulties;
  expect([await textOf(hard), await textOf(hard)]).toEqual([FILES['HardStandard.dat'], FILES['HardStandard.dat']]);
});

test('lists the difficulties of a zip without an Info.dat', async () => {
  const map = await openMapZip(zipOf({ 'A.dat': 'a', '._A.dat': '', 'BPMInfo.dat': '', 'old/B.dat': '' }));
  expect(map).toEqual({ difficulties: [{ file: 'A.dat', read: expect.any(Function) }] });
});

test('never inflates the song', async () => {
  const { difficulties } = await openMapZip(misstated({ 'song.egg': 'la', ...FILES }, CRC_FIELD, 1));
  expect(await Promise.all(difficulties.map(textOf))).toHaveLength(2);
});

test.each([
  ['a wrong checksum', misstated(FILES, CRC_FIELD, 1), 'invalid-zip'],
  ['more bytes than stated', misstated(FILES, SIZE_FIELD, 10), 'invalid-zip'],
  ['fewer bytes than stated', misstated(FILES, SIZE_FIELD, 1000), 'invalid-zip'],
  ['too many bytes', misstated(FILES, SIZE_FIELD, 2 ** 31), 'file-too-large'],
  ['no file', zipOf({ 'ExpertStandard.dat': 'expert', 'Info.dat': INFO_V2 }), 'missing-file'],
])('refuses a difficulty with %s, and still reads the next', async (_, zip, code) => {
  const [hard, expert] = (await openMapZip(zip)).difficulties;
  await expect(hard.read()).rejects.toMatchObject({ code });
  expect(await textOf(expert)).toBe('expert');
});

test.each([
  ['invalid-zip', () => zipOf(FILES).subarray(0, 200)],
  ['not-a-map', () => zipOf({ 'song.egg': '' })],
  ['several-maps', () => zipOf({ 'a/Info.dat': INFO_V2, 'b/info.dat': INFO_V2 })],
  ['too-many-files', () => zipOf({ ...Array(MAX_ZIP_ENTRIES + 1).fill('') }, { level: 0 })],
])('refuses a zip with %s', async (code, makeZip) => {
  await expect(openMapZip(makeZip())).rejects.toMatchObject({ code });
});

test('names the Info.dat that is broken', async () => {
  await expect(openMapZip(zipOf({ 'a/info.dat': '{' }))).rejects.toThrow(/^a\/info.dat: Invalid JSON at line 1/);
});

test('refuses wrong arguments', async () => {
  await expect(openMapZip('map.zip')).rejects.toThrow(TypeError);
});
