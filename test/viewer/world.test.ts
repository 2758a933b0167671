// Files, edits and tools in the World tab. They share one window, since each new one compiles its shaders again.
import { readFileSync } from 'node:fs';
import { readVox, VoxelScene } from 'kinevox/voxel';
import { expect } from 'vitest';
import { sampleVox, sampleVxl } from '../voxel/files/sample-files.js';
import { flatScene, model, palette, writeVox } from '../voxel/files/vox-writer.js';
import { column, writeVoxlap } from '../voxel/files/vxl-writer.js';
import { difference, isBlue, isGreen, isRed, PATIENCE, share } from './page.js';
import { countBricks, rows, save, testsOfWorldTab } from './world-tab.js';

const desktopTest = testsOfWorldTab();

desktopTest('dropped files replace the scene, and bad ones leave it', async (viewer) => {
  const { page, drop, picture, expectText } = viewer;
  const house = await picture();
  // The roof is above the lawn.
  expect(share(rows(house, 0, 0.5), isRed)).toBeGreaterThan(0.01);
  expect(share(rows(house, 0.625, 1), isRed)).toBe(0);
  expect(share(rows(house, 0.625, 1), isGreen)).toBeGreaterThan(0.1);

  await drop({ '<b>cut.vox': sampleVox().subarray(0, 100) });
  await expectText('message-text').toMatch(/^<b>cut\.vox: the "MAIN" chunk runs \d+ bytes past the end of the file/);
  expect(difference(house, await picture())).toBe(0);

  await drop({ 'cover.jpg': 'JFIF' });
  await expectText('message-text').toMatch(/^cover\.jpg: Nothing to show/);

  // An overlay that took part in the drag would swallow the release after some numbers of moves.
  for (const moves of [1, 2, 3, 4, 5]) {
    await drop({ [`${moves}.vox`]: sampleVox() }, moves);
    await expectText('world-title').toBe(`${moves}.vox`);
  }

  await drop({ '<img src=x>.vxl': sampleVxl() });
  await expectText('world-title').toBe('<img src=x>.vxl');
  expect(await page.isVisible('#message')).toBe(false);
  const map = await picture();
  expect([share(map, isRed), share(map, isGreen) > 0.01]).toEqual([0, true]);

  const farApart = flatScene([[0], [0, { _t: '900000 900000 0' }]]);
  await drop({ 'far.vox': writeVox([model([1, 1, 1], [[0, 0, 0, 1]]), palette([0xff0000]), ...farApart]) });
  await expectText('world-title').toBe('far.vox');
  await expectText('resident-chunks').toBe('2');
  expect(share(await picture(), isRed)).toBeGreaterThan(0.01);
});

desktopTest('edits of a model outlive its frames and other files, and end at a plain limit', async (viewer) => {
  const { page, drop, picture, text, expectText, asksBeforeLeaving, repeatUntilChanged } = viewer;
  await drop({ 'house.vox': sampleVox() });
  await expectText('world-title').toBe('house.vox');
  const house = await picture();
  await page.mouse.click(300, 230, { button: 'middle' });
  await repeatUntilChanged(() => page.keyboard.press('q', { delay: 300 }), house, 0.02);
  await page.click('#reset-camera');
  expect([difference(house, await picture()), await text('packets')]).toEqual([0, '0']);

  for (let block = 0; block < 3; block++) await page.keyboard.press('b');
  const edited = await picture();
  expect(difference(house, edited)).toBeGreaterThan(0.001);
  await page.press('#model-frame', 'ArrowRight');
  expect(difference(edited, await picture())).toBeGreaterThan(0.005);
  await page.press('#model-frame', 'ArrowLeft');
  expect(difference(edited, await picture())).toBe(0);

  await drop({ 'house.vox': sampleVox() });
  await expectText('scene').toMatch(/^Endless terrain.*house\.vox \(unsaved\)house\.vox #2$/);
  expect(difference(house, await picture())).toBe(0);
  await page.selectOption('#scene', 'house.vox (unsaved)');
  expect(difference(edited, await picture())).toBe(0);

  // Both kinds of file open again as what was shown.
  for (const ending of ['kvs', 'vox']) {
    const [download] = await Promise.all([page.waitForEvent('download'), page.click(`#save-${ending}`)]);
    expect([download.suggestedFilename(), await text('message-text')]).toEqual([
      `house.${ending}`,
      'The file holds only the frame that is shown.',
    ]);
    await drop({ [`copy.${ending}`]: readFileSync(await download.path()) });
    await expectText('world-title').toBe(`copy.${ending}`);
    expect(difference(edited, await picture())).toBeLessThan(0.5 * difference(edited, house));
    await page.selectOption('#scene', 'house.vox (saved)');
  }
  await page.press('#model-frame', 'ArrowRight');
  await page.press('#world-canvas', 'b');
  await save(page, 'kvs');
  expect(await text('message-text')).toMatch(/leaves out 3 of your edits/);
  expect(await text('scene')).toContain('house.vox (unsaved)');

  // A map fills its pool, and this one reaches nearly to the top.
  await drop({ 'high.vxl': writeVoxlap(32, () => column([{ start: 3, top: [0x808080] }])) });
  await expectText('world-title').toBe('high.vxl');
  await page.keyboard.down('ArrowDown');
  await expect
    .poll(() => page.keyboard.press('b').then(() => text('message-text')), { timeout: PATIENCE, interval: 1 })
    .toBe('You cannot build further in this direction.');
  await page.keyboard.up('ArrowDown');
  expect(await asksBeforeLeaving()).toBe(true);
});

desktopTest('the terrain streams in, is dug and built on, and goes on without end', async (viewer) => {
  const { page, drop, picture, text, expectText, repeatUntilChanged } = viewer;
  const uploaded = async () => Number((await text('uploaded')).replace(/\D/g, ''));
  // A key that was tapped since the last frame was meant for the scene that is being left.
  await page.evaluate(() => {
    const { requestAnimationFrame } = window;
    const waiting = [];
    window.requestAnimationFrame = (callback) => waiting.push(callback);
    window.isHeld = () => waiting.length > 0;
    window.resumeFrames = () => {
      window.requestAnimationFrame = requestAnimationFrame;
      for (const callback of waiting) requestAnimationFrame(callback);
    };
  });
  await expect.poll(() => page.evaluate('isHeld()'), { timeout: PATIENCE }).toBe(true);
  await page.press('#world-canvas', 'ArrowDown', { delay: 300 });
  await page.selectOption('#scene', 'Endless terrain');
  await expectText('world-title').toBe('Endless terrain');
  await page.evaluate('resumeFrames()');
  const start = await picture();
  expect(share(rows(start, 0, 0.125), (r, _, b) => b > r + 20)).toBeGreaterThan(0.8);
  expect(share(rows(start, 0.5, 1), isGreen)).toBeGreaterThan(0.15);
  expect(share(rows(start, 0.5, 1), isBlue)).toBeGreaterThan(0.1);
  expect(await text('frame-time')).toMatch(/^[\d.]+ ms$/);

  await page.mouse.click(300, 290);
  await expectText('packets').toBe('12');
  const dug = await picture();
  expect(difference(start, dug)).toBeGreaterThan(0.0005);
  await page.mouse.click(330, 280, { button: 'right' });
  const isBrick = (r, g, b) => r > 1.5 * g && g > 1.2 * b;
  expect(share(await picture(), isBrick)).toBeGreaterThan(share(dug, isBrick));

  // The edits are there after a look at a model.
  const built = await picture();
  await drop({ 'house.vox': sampleVox() });
  await expectText('world-title').toBe('house.vox');
  await page.selectOption('#scene', 'Endless terrain (unsaved)');
  await expectText('world-title').toBe('Endless terrain');
  expect(difference(built, await picture())).toBe(0);

  await page.focus('#world-canvas');
  await repeatUntilChanged(() => page.keyboard.press('q', { delay: 500 }), built, 0.1);
  expect(share(await picture(), isGreen)).toBeGreaterThan(0.05);
  await page.keyboard.press('r');
  expect(difference(built, await picture())).toBe(0);

  const before = await uploaded();
  await page.keyboard.down('w');
  await expect.poll(uploaded, { timeout: PATIENCE }).toBeGreaterThan(before + 200);
  await page.keyboard.up('w');
  expect(difference(built, await picture())).toBeGreaterThan(0.1);

  await page.check('#animate');
  const whileFlying = await uploaded();
  await expect.poll(uploaded, { timeout: PATIENCE }).toBeGreaterThan(whileFlying);
  await page.uncheck('#animate');
});

desktopTest('what is built at the crosshair on the terrain is in the saved file, with every camera', async (viewer) => {
  const { page, picture, text, expectText } = viewer;
  await page.selectOption('#scene', { index: 0 });
  await expectText('world-title').toBe('Endless terrain');
  await page.click('#reset-camera');
  let before = countBricks(VoxelScene.load(await save(page, 'kvs')).grids);
  const modes = await page.locator('#camera-mode option').allTextContents();
  expect(modes).toEqual(['Orbit', 'Fly', 'Walk']);
  for (const mode of modes) {
    await page.selectOption('#camera-mode', mode);
    await picture();
    await page.press('#world-canvas', 'b');
    await expectText('scene').toContain('Endless terrain (unsaved)');
    const after = countBricks(VoxelScene.load(await save(page, 'kvs')).grids);
    expect(after, mode).toBeGreaterThan(before);
    expect([await text('message-text'), await text('scene')].join()).toMatch(/holds all your edits.*terrain \(saved\)/);
    before = after;
  }
  await page.selectOption('#camera-mode', 'Orbit');
});

desktopTest(
  'Export holds objects that lie far apart, with their edits',
  async ({ page, drop, picture, expectText }) => {
    const cube = Array.from({ length: 8 }, (_, at) => [at & 1, (at >> 1) & 1, at >> 2, 1]);
    const objects = flatScene([[0], [1, { _t: '200 0 0' }]]);
    await drop({
      'two.vox': writeVox([model([2, 2, 2], cube), model([1, 1, 1], [[0, 0, 0, 1]]), palette([0xff0000]), ...objects]),
    });
    await expectText('world-title').toBe('two.vox');
    await picture();
    await page.press('#world-canvas', 'b');
    const exported = readVox(await save(page, 'vox'));
    expect([exported.voxelCount, countBricks([exported]), exported.bounds.max[0]]).toEqual([10, 1, 200]);
    expect(await page.isVisible('#message')).toBe(false);
  },
);

desktopTest('cameras, tools and debug views work by keyboard', async (viewer) => {
  const { page, drop, pressAt, picture, expectText } = viewer;
  await drop({ 'keys.vox': sampleVox() });
  await expectText('world-title').toBe('keys.vox');
  let before = await picture();
  async function expectChange(action, amount = 0.001) {
    await action();
    const after = await picture();
    expect(difference(before, after), String(action)).toBeGreaterThan(amount);
    before = after;
  }
  const press = (key) => page.press('#world-canvas', key, { delay: 150 });
  await expectChange(() => press('b'));
  // On a Russian keyboard X digs. On Colemak the place of S moves back, though it types the R that resets.
  await expectChange(() => pressAt('KeyX', 'ч'));
  const home = before;
  await expectChange(() => press('ArrowLeft'));
  await expectChange(() => press('-'));
  await pressAt('KeyS', 'r');
  before = await picture();
  expect(difference(home, before)).toBeGreaterThan(0.001);
  await page.press('#camera-mode', 'ArrowDown');
  await expectChange(() => press('ArrowUp'));
  await page.keyboard.press('r');
  before = await picture();

  await expectChange(() => page.check('#night'));
  // More than the lamp's own pixels: it lights the house.
  await expectChange(() => press('l'), 0.025);
  await expectChange(() => press('g'));
  for (let view = 0; view < 3; view++) await expectChange(() => page.press('#debug-view', 'ArrowDown'));
  expect(await page.inputValue('#debug-view')).toBe('chunks');
});

desktopTest('glass can be built, and another file opened, while a shader compiles', async (viewer) => {
  const { page, drop, picture, expectText } = viewer;
  async function open(name) {
    await drop({ [name]: sampleVox() });
    await expectText('world-title').toBe(name);
  }
  async function whileCompiling(name, action) {
    await page.evaluate('holdsCompiler = true; releaseCompiler = undefined');
    await open(name);
    await page.waitForFunction(() => window.releaseCompiler !== undefined);
    await action();
    await page.evaluate('holdsCompiler = false; releaseCompiler()');
    return picture();
  }
  await page.selectOption('#camera-mode', 'Orbit');
  await page.selectOption('#debug-view', '');
  await page.uncheck('#night');
  const plain = await whileCompiling('left.vox', () => open('plain.vox'));
  expect(await page.isVisible('#message')).toBe(false);
  const withGlass = await whileCompiling('glass.vox', () => page.press('#world-canvas', 'g'));
  expect(difference(plain, withGlass)).toBeGreaterThan(0);
});
