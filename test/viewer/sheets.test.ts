import { decode } from 'fast-png';
import { expect } from 'vitest';
import { viewerTest } from './page.js';

viewerTest('a curve is plotted as it is typed, or its error is shown', async ({ page, open, text }) => {
  const plot = async () => Buffer.from(decode(await page.locator('#plot').screenshot()).data);
  await open('#curve');
  const preset = await plot();
  await page.selectOption('#property', 'dissolve');
  expect(await text('curve-error')).not.toBe('');

  await page.fill('#definition', '[[0, 0], [1, 1, "easeOutBounce"]]');
  expect([await text('curve-error'), await page.locator('#plot circle').count()]).toEqual(['', 2]);
  expect((await plot()).equals(preset)).toBe(false);

  await page.fill('#definition', '[[0, 0], [1, 1, "ease<b>"]]');
  expect(await text('curve-error')).toContain('ease<b>');
  await page.fill('#definition', '[[0, 0');
  expect(await text('curve-error')).toContain('JSON');
  expect(await page.locator('#plot circle').count()).toBe(2);

  for (const button of await page.locator('#presets button').all()) {
    await button.click();
    expect(await text('curve-error')).toBe('');
  }
});

viewerTest(
  'the benchmark loads when it is run, in a worker, and can be stopped',
  async ({ page, open, expectText }) => {
    await open('#benchmark');
    expect(page.workers()).toEqual([]);
    await page.fill('#benchmark-filter', 'points/');
    await page.click('#run-benchmark');
    const first = page.locator('#benchmark-results li').first();
    expect(await first.textContent()).toMatch(/^points\/.*×.*WASM[\d.]+ [nµm]s per .*JS[\d.]+ [nµm]s per /);
    for (const bar of await first.locator('.bar div').all()) expect((await bar.boundingBox()).width).toBeGreaterThan(0);
    expect(page.workers()).toHaveLength(1);
    await page.click('#run-benchmark');
    await expectText('benchmark-status').toBe('Stopped.');

    await page.fill('#benchmark-filter', 'no such case');
    await page.click('#run-benchmark');
    await expectText('benchmark-status').toBe('No case matches the filter.');
  },
);

viewerTest(
  'without WebGPU the page says so, and the other views work by keyboard',
  async ({ page, open, expectText }) => {
    await page.addInitScript(() => delete Navigator.prototype.gpu);
    await open('');
    await expectText('no-gpu-reason').toContain('This browser does not offer it');
    expect(await page.isVisible('#no-gpu')).toBe(true);
    for (const key of ['Tab', 'ArrowRight', 'ArrowRight']) await page.keyboard.press(key);
    expect([await page.isVisible('#no-gpu'), await page.isVisible('#plot svg')]).toEqual([false, true]);
    expect(page.url()).toMatch(/#curve$/);
  },
);
