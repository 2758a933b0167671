import { join } from 'node:path';
import { expect } from 'vitest';
import { matchFile, matchRecording, meadowChunk, movement, TYPES } from '../minecraft/sample-files.js';
import { recordingOf } from '../minecraft/writer.js';
import { scratchFolder } from '../support/cli.js';
import { difference, isGreen, PATIENCE, share, testsInOneWindow, viewerTest } from './page.js';

const NAME = '<b>Steve</b>';
const isLava = (r, g, b) => r > 240 && g < 180 && b < 80;

const replayTest = testsInOneWindow(
  async ({ page, open, drop, expectText }) => {
    await open('?scale=0.08#replay');
    await page.waitForSelector('#replay-empty');
    await drop({ 'match.mcpr': matchFile(NAME) });
    await expectText('replay-chunks').toBe('9');
  },
  { viewport: { width: 900, height: 560 } },
);

/** How many pixels of the marks have exactly this colour. */
const markedWith = (page, color) =>
  page.evaluate((color) => {
    const canvas = document.getElementById('replay-marks');
    const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d');
    copy.drawImage(canvas, 0, 0);
    const { data } = copy.getImageData(0, 0, canvas.width, canvas.height);
    return data.filter((_, at) => at % 4 === 0 && color.every((value, channel) => data[at + channel] === value)).length;
  }, color);

replayTest('a dropped replay shows its world, and the bar and the keys seek both ways', async (viewer) => {
  const { page, picture, text, expectText } = viewer;
  expect([await text('replay-title'), await text('replay-time')]).toEqual(['match.mcpr', '0:01.2 / 0:10']);
  const first = await picture();
  expect([share(first, isGreen) > 0.3, share(first, isLava)]).toEqual([true, 0]);

  const { width } = await page.locator('#replay-scrubber').boundingBox();
  await page.click('#replay-scrubber', { position: { x: 0.9 * width, y: 6 } });
  await expectText('replay-entities').toBe('2');
  expect(share(await picture(), isLava)).toBeGreaterThan(0.03);
  for (const key of ['Home', 'ArrowRight']) await page.keyboard.press(key);
  await expectText('replay-entities').toBe('3');
  expect(difference(first, await picture())).toBe(0);
});

replayTest('it plays at the chosen speed, and stops at the end', async ({ page, expectText }) => {
  await page.selectOption('#replay-speed', '16');
  await page.click('#replay-play');
  await expectText('replay-time').toBe('0:10.0 / 0:10');
  await expectText('replay-play').toBe('Play');
  await page.selectOption('#replay-speed', '0.1');
  await page.keyboard.press('Space');
  await expectText('replay-time').toMatch(/^0:00\.[1-9]/);
  await page.keyboard.press('Space');
  await expectText('replay-play').toBe('Play');
});

replayTest('the camera follows a player, who has a name, a trail and an arrow, until it is moved', async (viewer) => {
  const { page, picture, expectText } = viewer;
  for (const key of ['Home', 'ArrowRight']) await page.keyboard.press(key);
  await expectText('replay-entities').toBe('3');
  await page.selectOption('#replay-follow', { label: NAME });
  await expectText('replay-place').toBe('4, 65, 12');
  await page.focus('#replay-canvas');
  for (let second = 1; second < 5; second++) await page.keyboard.press('ArrowRight');
  await expectText('replay-place').toBe('10, 65, 12');

  const marks = { names: [255, 255, 255, 255], trails: [0x6f, 0xe0, 0xcf, 255], arrows: [0xff, 0xcf, 0x70, 255] };
  for (const [name, color] of Object.entries(marks)) {
    expect(await markedWith(page, color), name).toBeGreaterThan(5);
    await page.click(`#replay-${name}`);
    await expect.poll(() => markedWith(page, color), { timeout: PATIENCE }).toBe(0);
  }

  const followed = () => page.$eval('#replay-follow', (list) => list.selectedOptions[0].text);
  await page.keyboard.press('r');
  await expectText('replay-place').toBe('8, 65, 8');
  await page.keyboard.press('q');
  await expect.poll(followed, { timeout: PATIENCE }).toBe('Nobody');
  await page.keyboard.press('r');
  // The place may have read the same all along, so it does not show that the camera is back.
  await picture();
  await expectText('replay-place').toBe('8, 65, 8');
  await page.click('#replay-canvas');
  await expect.poll(followed, { timeout: PATIENCE }).toBe('Alex');
});

replayTest('a drag turns the picture', async ({ page, picture }) => {
  const before = await picture();
  await page.mouse.move(500, 200);
  await page.mouse.down();
  await page.mouse.move(700, 200, { steps: 2 });
  await page.mouse.up();
  expect(difference(before, await picture())).toBeGreaterThan(0.05);
});

replayTest('loading shows its progress and can be cancelled, which leaves the replay', async ({ page, drop, text }) => {
  // The file stalls after its first megabyte, until the test lets it go on.
  await page.evaluate(() => {
    const { slice } = Blob.prototype;
    const gate = new Promise((resolve) => Object.assign(window, { goOn: resolve })).then(() =>
      Object.assign(Blob.prototype, { slice }),
    );
    Blob.prototype.slice = function (start, end) {
      const part = slice.call(this, start, end);
      const read = part.arrayBuffer.bind(part);
      return start < 2 ** 20 ? part : Object.assign(part, { arrayBuffer: () => gate.then(read) });
    };
  });
  const long = Buffer.concat([matchRecording(), Buffer.alloc(2 ** 21)]);
  await drop({ 'recording.tmcpr': long, 'metaData.json': '{"protocol":770}' });
  await expect
    .poll(() => page.$eval('#replay-progress', ({ value }) => value), { timeout: PATIENCE })
    .toBeGreaterThan(0.4);
  await page.click('#replay-cancel');
  await page.evaluate(() => window.goOn());
  await page.waitForSelector('#replay-loading', { state: 'hidden' });
  expect([await text('replay-title'), await text('message-text')]).toEqual(['match.mcpr', '']);
});

replayTest('a broken file is named, and a cut one plays as far as it goes', async ({ drop, text, expectText }) => {
  await drop({ 'lone.tmcpr': matchRecording() });
  await expectText('message-text').toMatch(/^lone.tmcpr: .*metaData.json/);
  expect(await text('replay-title')).toBe('match.mcpr');
  await drop({ 'recording.tmcpr': matchRecording().subarray(0, -200), 'metaData.json': '{"protocol":770}' });
  await expectText('message-text').toContain('cut short');
  await expectText('replay-time').toBe('0:01.2 / 0:06');
});

replayTest('a click follows a creature that can be seen, and none under the ground', async (viewer) => {
  const { page, drop, expectText } = viewer;
  const followed = () => page.$eval('#replay-follow', (list) => list.selectedOptions[0].text);
  for (const [y, expected] of [
    [40, 'Nobody'],
    [64, 'Entity 3'],
  ]) {
    const pig = { id: 3, uuid: 3, flags: TYPES.pig, vector: [0, 0, 0], position: [12.5, y, 8.5] };
    const recording = recordingOf([[100, meadowChunk(0, 0)], ...movement(100, 'spawn', pig)]);
    await drop({ [`${y}.tmcpr`]: recording, 'metaData.json': '{"protocol":770}' });
    // The only entity is followed, so it is in the middle of the picture.
    await expectText('replay-place').toBe(`12, ${y}, 8`);
    await page.selectOption('#replay-follow', { label: 'Nobody' });
    await page.click('#replay-canvas');
    expect(await followed()).toBe(expected);
  }
});

viewerTest(
  'a bare recording that the command names opens with its metaData.json',
  async ({ page, open, expectText }) => {
    // No picture is needed, and a new window would take seconds to compile for one.
    await page.addInitScript(() => delete Navigator.prototype.gpu);
    const folder = scratchFolder({ 'my match.tmcpr': matchRecording(), 'metaData.json': '{"protocol":770}' });
    await open('', join(folder, 'my match.tmcpr'));
    await expectText('replay-title').toBe('my match.tmcpr');
    await expectText('replay-time').toBe('0:01.2 / 0:10');
  },
);
