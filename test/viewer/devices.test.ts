// The World tab on a slow GPU, on a phone, and after its graphics device is lost.
import { VoxelScene } from 'kinevox/voxel';
import { expect } from 'vitest';
import { sampleVox } from '../voxel/files/sample-files.js';
import { difference, isRed, PHONE, share, viewerTest } from './page.js';
import { countBricks, rows, sampleOnDisk, save, testsOfWorldTab } from './world-tab.js';

viewerTest('a slow adapter gets fewer pixels, and a still picture all of them', async (viewer) => {
  const { page, open, picture, expectText } = viewer;
  await page.addInitScript(() => {
    const { onSubmittedWorkDone } = GPUQueue.prototype;
    // What the pixels show does not matter here, and the first draw takes seconds to compile.
    GPURenderPassEncoder.prototype.draw = () => {};
    // The page's clock moves only when the GPU finishes, so the test decides how slow that is.
    let clock = 0;
    window.frameCost = 1;
    performance.now = () => clock;
    GPUQueue.prototype.onSubmittedWorkDone = async function () {
      await onSubmittedWorkDone.call(this);
      clock += window.frameCost;
    };
  });
  await page.setViewportSize({ width: 200, height: 200 });
  await open('', sampleOnDisk());
  await expectText('world-title').toBe('house.vox');
  await expectText('resolution').toMatch(/^200 /);
  await page.setViewportSize({ width: 150, height: 200 });
  await page.focus('#world-canvas');
  await page.keyboard.down('ArrowLeft');
  await expectText('resolution').toMatch(/^150 /);
  await page.evaluate('frameCost = 200');
  await expectText('resolution').toMatch(/^30 /);
  await page.keyboard.up('ArrowLeft');
  await picture();
  await expectText('resolution').toMatch(/^150 /);
});

const phoneTest = testsOfWorldTab(PHONE);

phoneTest(
  'a phone shows the picture and a hint, and fingers turn, move, zoom, build, walk and jump',
  async ({ page, swipe, flick, picture, text, repeatUntilChanged }) => {
    const shown = await Promise.all(['#camera-mode', '#world-keys', '#world-touches'].map((id) => page.isVisible(id)));
    expect([shown, await page.evaluate('document.documentElement.scrollWidth')]).toEqual([[false, false, true], 375]);
    const house = await picture();
    const build = await page.locator('#tools button:has-text("Build")').boundingBox();

    await swipe(
      [
        [160, 330],
        [215, 330],
      ],
      [
        [145, 330],
        [230, 330],
      ],
    );
    expect(share(await picture(), isRed)).toBeGreaterThan(1.8 * share(house, isRed));
    await page.tap('#reset-camera');
    await swipe(
      [
        [160, 300],
        [215, 300],
      ],
      [
        [160, 450],
        [215, 450],
      ],
    );
    const lowered = await picture();
    expect([house, lowered].map((pixels) => share(rows(pixels, 0, 0.55), isRed) > 0)).toEqual([true, false]);
    expect(share(lowered, isRed)).toBeGreaterThan(0.5 * share(house, isRed));
    await page.tap('#reset-camera');
    // The first tap after a flick counts.
    await flick(100, 330, 200);
    await page.touchscreen.tap(build.x + 10, build.y + 10);
    const turned = await picture();
    expect([difference(house, turned) > 0.01, await text('packets')]).toEqual([true, '0']);
    await page.touchscreen.tap(187, 400);
    expect([difference(turned, await picture()) > 0, await text('packets')]).toEqual([true, '0']);
    await page.tap('#world-title');
    await page.selectOption('#camera-mode', 'Walk');
    await page.tap('#world-title');
    const standing = await picture();
    await page.$eval('#world-canvas', (canvas) => {
      new MutationObserver(() => (window.hasMoved ||= canvas.ariaBusy === 'true')).observe(canvas, {
        attributes: true,
      });
    });
    await page.tap('#jump');
    await page.waitForFunction(() => window.hasMoved);
    expect(difference(standing, await picture())).toBeLessThan(0.001);
    const { x, y } = await page.locator('#stick').boundingBox();
    await repeatUntilChanged(() => swipe([[x + 56, y + 56]], [[x + 56, y + 112]], 300), standing, 0.01);
    expect(await page.locator('#world .toolbar').boundingBox()).toSatisfy(({ x }) => x >= 0);
  },
);

// The last in this window, which has no device afterwards.
phoneTest('edits outlive a lost device, and can be saved after it is lost for good', async (viewer) => {
  const { page, drop, picture, expectText } = viewer;
  await page.tap('#world-title');
  await page.selectOption('#camera-mode', 'Orbit');
  await page.tap('#world-title');
  await drop({ 'last.vox': sampleVox() });
  await expectText('world-title').toBe('last.vox');
  await picture();
  await page.press('#world-canvas', 'b');
  const before = await picture();

  await page.evaluate('devices[0].destroy()');
  await page.waitForFunction(() => window.devices.length === 2);
  expect([difference(before, await picture()), await page.isVisible('#message')]).toEqual([0, false]);
  await page.press('#world-canvas', 'b');
  expect(difference(before, await picture())).toBeGreaterThan(0);

  await page.evaluate('navigator.gpu.requestAdapter = async () => null; devices[0].destroy()');
  await page.waitForSelector('#no-gpu');
  await page.tap('#world-title');
  expect(countBricks(VoxelScene.load(await save(page, 'kvs')).grids)).toBeGreaterThan(0);
});
