import { expect } from 'vitest';
import { difficulty, info, silence, zip } from './map-files.js';
import { PHONE, testsInOneWindow, viewerTest } from './page.js';

const phoneTest = testsInOneWindow(async ({ page, open, drop }) => {
  await open('?scale=0.1#curve');
  const faults = ['a', 'b', 'c', 'd', 'e', 'f'].map((name, b) => ({
    b,
    t: 'AnimateTrack',
    d: { track: `no ${name}` },
  }));
  const files = {
    'Info.dat': info('A map with a rather long title', ['Hard'], {}, 'song.egg'),
    'song.egg': silence(1),
  };
  await drop({ 'map.zip': zip({ ...files, 'Hard.dat': difficulty(0, faults) }) });
  await page.waitForSelector('#sound');
  await page.keyboard.press('d');
  // The controls of a replay, without the wait for its picture.
  await page.$eval('#replay', (tab) => tab.classList.add('opened'));
  await page.$eval('#replay-time', (label) => label.append('10:00.0 / 10:00'));
}, PHONE);

/** What is wrong with the visible controls: each that leaves the window, and each pair of them that overlaps. */
function findClashes() {
  const parts = [
    ...document.querySelectorAll('.panel, #message, .toolbar, #stick, #jump, #look-ahead, .sheet, header'),
  ];
  const shown = parts.filter((part) => part.checkVisibility());
  const nameOf = (part) => part.id || part.className || part.tagName;
  const clashes = [];
  for (const part of [...shown, ...document.querySelectorAll('[role=tab], .toolbar button, #dismiss')]) {
    const { left, top, right, bottom } = part.getBoundingClientRect();
    if (left < 0 || top < 0 || right > innerWidth + 1 || bottom > innerHeight + 1)
      clashes.push(`${nameOf(part)} is cut off`);
  }
  for (const [at, first] of shown.entries()) {
    const a = first.getBoundingClientRect();
    if (a.height < 34) clashes.push(`${nameOf(first)} is squeezed`);
    for (const second of shown.slice(at + 1)) {
      const b = second.getBoundingClientRect();
      const overlap = Math.min(a.right - b.left, b.right - a.left, a.bottom - b.top, b.bottom - a.top);
      if (overlap > 1) clashes.push(`${nameOf(first)} meets ${nameOf(second)}`);
    }
  }
  return clashes;
}

for (const [width, height] of [
  [375, 667],
  [320, 568],
  [667, 375],
]) {
  phoneTest(`at ${width} x ${height}, no panel or message covers a control`, async ({ page, drop, expectText }) => {
    await page.setViewportSize({ width, height });
    await drop({ [`${'A long name '.repeat(12)}${width}.txt`]: 'nothing' });
    await expectText('message-text').toContain(`${width}.txt`);
    for (const tab of await page.locator('[role=tab]').all()) {
      await tab.tap();
      const name = await tab.textContent();
      const folded = page.locator('section:not([hidden]) .panel:not([open]) > summary');
      if ((await folded.count()) > 0) await folded.tap();
      for (const camera of name === 'World' ? ['Orbit', 'Walk'] : [undefined]) {
        if (camera) await page.selectOption('#camera-mode', camera);
        if (camera === 'Walk') await page.waitForSelector('#stick');
        expect.soft(await page.evaluate(findClashes), `${name} ${camera ?? ''}`).toEqual([]);
      }
    }
  });
}

viewerTest('with a mouse, every tab is whole at any width', async ({ page, open }) => {
  await open('#curve');
  for (const width of [801, 841, 1061, 1101, 1200, 1440]) {
    await page.setViewportSize({ width, height: 600 });
    const hidden = await page.$eval('[role=tablist]', (list) => list.scrollWidth - list.clientWidth);
    expect.soft(hidden, `${width} pixels`).toBe(0);
  }
});
