import { expect } from 'vitest';
import { PATIENCE, viewerTest } from './page.js';

viewerTest('a curve is plotted as it is typed, with its problems, and is never replaced', async (viewer) => {
  const { page, open, text, asksBeforeLeaving } = viewer;
  const dots = () => page.locator('#plot circle').count();
  async function problemsOf(definition) {
    await page.press('#definition', 'ControlOrMeta+a');
    await page.keyboard.insertText(definition);
    return text('curve-problems');
  }
  await open('#curve');
  expect(await problemsOf('[[0, 0, 0, 0], [1, 1, 1, 1, "splineCatmulRom"]]')).toMatch(
    /^Warning.*Try splineCatmullRom$/,
  );
  await page.selectOption('#property', 'dissolve');
  expect(await text('curve-problems')).toMatch(/^Error at point 1/);

  expect([await problemsOf('[[0, 0], /* up */ [1, 1, "easeOutBounce"],]'), await dots()]).toEqual(['', 2]);
  expect(await problemsOf('[[0, 0], [1, 1, "EaseOutExpo"]]')).toMatch(/^Warning at point 2.*Try easeOutExpo$/);
  expect([await problemsOf('[[0, 0], [1, 0.8], [0, 0.5]]'), await dots()]).toEqual([
    expect.stringMatching(/^Warning at point 3/),
    3,
  ]);
  expect(await problemsOf('[[0, 0], [1, 1, "ease<b>"]]')).toContain('ease<b>');
  for (const [slip, cause] of [
    ['[[0,0],[1,1]];', 'semicolon'],
    ['[[+1,0]]', 'no + sign'],
    ['[[01,0]]', 'extra 0'],
    ['[[.5,0]]', '0 before the point'],
    ['[[1.,0]]', 'digit after'],
    ['[[1/3,0]]', 'plain number'],
    ["[[0,0,'easeStep']]", 'straight double quotes'],
    ['[[0,0,easeStep]]', 'Words need double quotes'],
    ['[[0,0 1]]', 'comma'],
  ]) {
    expect(await problemsOf(slip), slip).toContain(cause);
  }
  const unfinished = '[[0, 0]\n [1, 1]]';
  expect([await problemsOf(unfinished), await dots()]).toEqual(['Error at line 2, column 2A comma is missing', 3]);

  for (const name of ['Easings', 'Spline', 'Rotation', 'Rainbow']) {
    await page.click(`#presets button:text("${name}")`);
    expect(await text('curve-problems')).toBe('');
  }
  await problemsOf('[1, 0, 0, 1]');
  await page.click('#presets button:text("Yours 1")');
  expect([await page.inputValue('#property'), await page.inputValue('#definition')]).toEqual(['dissolve', unfinished]);
  expect(await asksBeforeLeaving()).toBe(true);
});

viewerTest('the plot stays in view beside thirty warnings', async ({ page, open }) => {
  await open('#curve');
  for (const [width, height] of [
    [1100, 700],
    [375, 667],
    [667, 375],
  ]) {
    await page.setViewportSize({ width, height });
    await page.click('#presets button:text("Easings")');
    const before = await page.locator('#plot').boundingBox();
    await page.press('#definition', 'ControlOrMeta+a');
    await page.keyboard.insertText(JSON.stringify(Array.from({ length: 30 }, (_, i) => [i, 0, 0, i / 30, `flag${i}`])));
    await page.locator('#curve-problems li').nth(29).scrollIntoViewIfNeeded();
    expect(await page.locator('#plot').boundingBox()).toEqual(before);
    expect(before.y + before.height).toBeLessThanOrEqual(height);
  }
});

viewerTest(
  'the benchmark loads when it is run, in a worker, and can be stopped',
  async ({ page, open, expectText }) => {
    await open('#benchmark');
    expect(page.workers()).toEqual([]);
    await page.locator('#benchmark-filter').pressSequentially('LpVec3 Decode-F32\n');
    const first = page.locator('#benchmark-results li').first();
    expect(await first.textContent()).toMatch(/^lpvec3\/decode-f32.*×.*WASM[\d.]+ [nµm]s per .*JS[\d.]+ [nµm]s per /);
    for (const bar of await first.locator('.bar div').all()) expect((await bar.boundingBox()).width).toBeGreaterThan(0);
    await expectText('benchmark-status').toBe('Done.');
    await page.fill('#benchmark-filter', '');
    await page.click('#run-benchmark');
    await expectText('benchmark-status').toMatch(/^Running .* [1-9]\d+ more to go$/);
    await expect.poll(() => page.workers(), { timeout: PATIENCE }).toHaveLength(1);
    await page.click('#run-benchmark');
    await expectText('benchmark-status').toBe('Stopped.');

    await page.fill('#benchmark-filter', 'no such case');
    await page.click('#run-benchmark');
    await expectText('benchmark-status').toMatch(/^No case matches the filter/);
    await page.click('#benchmark-names button:text-is("beatmap/load-corpus")');
    await expectText('benchmark-status').toMatch(/^Done\. Left out.*: 1\.$/);
    expect([await page.inputValue('#benchmark-filter'), await page.isVisible('#benchmark-names')]).toEqual([
      'beatmap/load-corpus',
      false,
    ]);
  },
);

viewerTest(
  'without WebGPU the page says so, leaves problems readable, and the other views work by keyboard',
  async ({ page, open, drop, expectText }) => {
    await page.addInitScript(() => delete Navigator.prototype.gpu);
    await open('');
    await expectText('no-gpu-reason').toContain('This browser does not offer it');
    expect(await page.isVisible('#no-gpu')).toBe(true);
    for (const key of ['Tab', 'End', 'ArrowLeft']) await page.keyboard.press(key);
    expect([await page.isVisible('#no-gpu'), await page.isVisible('#plot svg')]).toEqual([false, true]);
    expect(page.url()).toMatch(/#curve$/);

    const customEvents = [{ b: 4, t: 'AnimateTrack', d: { track: 'nobody' } }];
    await drop({
      'Hard.dat': JSON.stringify({ version: '3.3.0', colorNotes: [{ b: 1 }], customData: { customEvents } }),
    });
    await expectText('diagnostics').toContain('nobody');
    const [notice, panel] = await Promise.all(
      ['#no-gpu', '#beatmap-panel'].map((id) => page.locator(id).boundingBox()),
    );
    expect(panel.y).toBeGreaterThanOrEqual(notice.y + notice.height);
    await page.click('#diagnostics button');
  },
  { viewport: { width: 880, height: 500 } },
);
