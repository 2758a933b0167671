import { loadBeatmap, openMapFiles, openMapZip, optimizeBeatmap, readCurve, readMapInfo } from 'kinevox/beatmap';
import { expect, test } from 'vitest';
import { INFO_V2, toBytes, zipOf } from './packages.js';
import { inFolder, MAP_FILES } from './sample-files.js';

const asFiles = (files) => Object.entries(files).map(([name, content]) => new File([toBytes(content)], name));
const textOf = async ({ read }) => Buffer.from(await read()).toString();

test('opens loose files in any order, a folder and a zip alike, with the song', async () => {
  const files = asFiles({ 'cover.jpg': 'jpg', ...MAP_FILES });
  const inside = files.map((file) =>
    Object.assign(new File([file], file.name), { webkitRelativePath: `a/${file.name}` }),
  );
  const plain = Object.entries(inFolder('a', MAP_FILES)).map(([name, bytes]) => ({ name, read: async () => bytes }));
  const maps = [...[files, files.toReversed(), new Set(inside), plain].map(openMapFiles), openMapZip(zipOf(MAP_FILES))];
  for (const [index, map] of (await Promise.all(maps)).entries()) {
    const folder = index === 2 || index === 3 ? 'a/' : '';
    expect(map.difficulties).toMatchObject([{ file: `${folder}HardStandard.dat`, njs: 14 }, { njs: 18 }]);
    expect([map.song.file, await textOf(map.song)]).toEqual([`${folder}song.egg`, 'OggS'.repeat(50)]);
    expect(loadBeatmap(await map.difficulties[0].read(), map.difficulties[0]).tracks).toEqual(['lead']);
  }
});

test('opens a map without its song or one of its difficulties', async () => {
  const map = await openMapFiles(asFiles({ 'Info.dat': INFO_V2, 'ExpertStandard.dat': 'expert' }));
  expect(map.song).toBeUndefined();
  await expect(map.difficulties[0].read()).rejects.toMatchObject({ code: 'missing-file' });
  expect(await textOf(map.difficulties[1])).toBe('expert');
});

test('passes on the warnings about Info.dat', async () => {
  const { diagnostics } = await openMapFiles(asFiles({ 'Info.dat': `${JSON.stringify(INFO_V2)}\n// mine` }));
  expect(diagnostics).toMatchObject([{ code: 'comment', line: 2, column: 1 }]);
});

test('refuses other files and wrong arguments', async () => {
  await expect(openMapFiles(asFiles({ 'cover.jpg': '' }))).rejects.toMatchObject({ code: 'not-a-map' });
  for (const wrong of [undefined, 'Info.dat', [null], [{ name: 'Info.dat' }], [new Blob([])]]) {
    await expect(openMapFiles(wrong)).rejects.toThrow(TypeError);
  }
});

test.each([loadBeatmap, readCurve, readMapInfo])('%o names a step that was left out before it', async (read) => {
  const [entry] = (await openMapZip(zipOf(MAP_FILES))).difficulties;
  expect(() => read(entry)).toThrow(/not read yet; pass what its read\(\) gives/);
  expect(() => read(entry.read())).toThrow(/a promise; await it/);
  expect(() => read(asFiles(MAP_FILES)[1])).toThrow(/not read yet; pass what its text\(\) gives/);
});

test.each([loadBeatmap, readCurve, readMapInfo, optimizeBeatmap])('%o says what opens a zip', (read) => {
  const error = { code: 'invalid-json', line: 1, column: 1, message: expect.stringContaining('openMapZip') };
  expect(() => read(zipOf(MAP_FILES))).toThrow(expect.objectContaining(error));
});
