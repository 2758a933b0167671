import { strToU8, zipSync } from 'fflate';
import { expect } from 'vitest';
import { difference, isBlue, isRed, share, viewerTest } from './page.js';

const difficulty = (color, customEvents = []) =>
  JSON.stringify({
    version: '3.3.0',
    colorNotes: [8, 40].map((b) => ({ b, x: 1, y: 1, c: color, d: 1, customData: { track: 'a' } })),
    customData: { customEvents },
  });

const INFO = JSON.stringify({
  _songName: '<i>Song</i>',
  _beatsPerMinute: 90,
  _difficultyBeatmapSets: [
    {
      _beatmapCharacteristicName: 'Standard',
      _difficultyBeatmaps: ['Easy', 'Gone', 'Hard'].map((name) => ({
        _difficulty: name,
        _beatmapFilename: `${name}.dat`,
      })),
    },
  ],
});

viewerTest('the generated map plays, pauses and scrubs', async ({ page, open, picture, text, expectText }) => {
  await open('?scale=0.5#beatmap');
  const start = await picture();
  expect(Number(await text('live-objects'))).toBeGreaterThan(100);
  expect(share(start, isBlue)).toBeGreaterThan(0.01);
  expect(share(start, isRed)).toBeGreaterThan(0.001);

  await page.click('#play');
  await expectText('beat').toMatch(/^Beat [5-9]\./);
  await page.press('#beatmap-canvas', 'Space');
  expect(await text('play')).toBe('Play');
  expect(difference(start, await picture())).toBeGreaterThan(0.05);

  await page.fill('#scrubber', '3');
  await page.press('#scrubber', 'ArrowRight');
  expect(await text('beat')).toMatch(/^Beat 4\.00 /);
  expect(difference(start, await picture())).toBe(0);
});

viewerTest('a dropped difficulty lists its faults, which jump to their beat', async (viewer) => {
  const { page, open, drop, picture, text, expectText } = viewer;
  await open('#curve');
  const fault = { b: 39.5, t: 'AnimateTrack', d: { track: 'a', '<img src=x>': [1] } };
  await drop({ 'Hard.dat': difficulty(0, [fault]) });
  await expectText('beatmap-title').toBe('Hard.dat');
  await page.fill('#scrubber', '20');
  expect([share(await picture(), isRed), await text('live-objects')]).toEqual([0, '0']);

  await page.click('#diagnostics button:has-text("<img src=x>")');
  expect(await text('beat')).toMatch(/^Beat 39\.50 /);
  const note = await picture();
  expect(share(note, isRed)).toBeGreaterThan(0.001);

  await drop({ 'Broken.dat': '{ "version": ' });
  await expectText('message-text').toMatch(/^Broken\.dat: .*line 1/);
  expect([await text('beatmap-title'), difference(note, await picture())]).toEqual(['Hard.dat', 0]);
});

viewerTest('a zip or an Info.dat gives the title, the tempo and the difficulties', async (viewer) => {
  const { page, open, drop, picture, expectText } = viewer;
  await open('#curve');
  const files = { 'Info.dat': INFO, 'Easy.dat': difficulty(0), 'Hard.dat': difficulty(1) };
  await drop({
    'map.zip': zipSync(Object.fromEntries(Object.entries(files).map(([name, json]) => [name, strToU8(json)]))),
  });
  await expectText('beatmap-title').toBe('<i>Song</i>');
  expect(await page.inputValue('#bpm')).toBe('90');
  expect(share(await picture(), isRed)).toBe(0);

  await page.selectOption('#difficulty', 'Gone (Standard)');
  await expectText('message-text').toContain('"Gone.dat", which is not there');
  expect(await page.inputValue('#difficulty')).toBe('Hard (Standard)');
  await page.selectOption('#difficulty', 'Easy (Standard)');
  await expect.poll(async () => share(await picture(), isRed), { timeout: 30_000 }).toBeGreaterThan(0.0005);

  await drop({ 'info.dat': INFO.replace('90', '75'), 'Easy.dat': files['Easy.dat'] });
  await expect.poll(() => page.inputValue('#bpm'), { timeout: 30_000 }).toBe('75');
});
