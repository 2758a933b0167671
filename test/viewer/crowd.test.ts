import { expect, test } from 'vitest';
import { Festival } from '../../examples/viewer/crowd/festival.js';
import { makeMesh, VERTEX_FLOATS } from '../../examples/viewer/crowd/mesh.js';
import { difference, isRed, share, viewerTest } from './page.js';

test('every character stays on the ground, and the cheer raises its hands', () => {
  const festival = new Festival(130);
  const { vertices } = makeMesh();
  const { rig, crowd } = festival;
  expect(new Set(crowd.clips).size).toBe(4);
  for (const seconds of [0, 0.4, 3.8]) {
    festival.seek(seconds);
    const matrices = rig.pose(crowd);
    const heightAt = (joint, [x, y, z]) =>
      [x, y, z, 1].reduce((sum, v, i) => sum + v * matrices[16 * joint + 4 * i + 1], 0);
    const faults = [...crowd.clips.keys()].filter((character) => {
      const heights = Array.from({ length: vertices.length / VERTEX_FLOATS }, (_, at) => {
        const vertex = vertices.subarray(at * VERTEX_FLOATS);
        return heightAt(character * rig.jointCount + vertex[6], vertex);
      });
      const [lowest, highest] = [Math.min(...heights), Math.max(...heights)];
      return !(lowest > -0.12 && lowest < 0.2) || (crowd.blend.weights[character] === 1 && highest - lowest < 1.75);
    });
    expect(faults).toEqual([]);
  }
  expect([Math.min(...crowd.blend.weights), Math.max(...crowd.blend.weights)]).toEqual([0, 1]);
});

viewerTest('WASM and the GPU pose the same crowd, each with its time', async (viewer) => {
  const { page, open, picture, text, repeatUntilChanged } = viewer;
  await open('?scale=0.5#curve');
  await page.click('[aria-controls=crowd]');
  const start = await picture();
  if (!(await page.isVisible('#crowd-poser'))) await page.click('#crowd summary');
  expect(share(start, isRed)).toBeGreaterThan(0.005);
  const figures = () => Promise.all(['joints', 'wasm-time', 'gpu-time', 'sent'].map((id) => text(`crowd-${id}`)));
  const time = expect.stringMatching(/^\d+\.\d\d ms/);
  expect(await figures()).toEqual(['1,900', time, 'not run yet', '122 kB']);

  await page.selectOption('#crowd-poser', 'gpu');
  expect(difference(start, await picture())).toBeLessThan(0.001);
  expect(await figures()).toEqual(['1,900', time, time, '2 kB']);

  const playBriefly = () =>
    page
      .click('#crowd-play')
      .then(() => page.waitForTimeout(300))
      .then(() => page.keyboard.press('Space'));
  await repeatUntilChanged(playBriefly, start, 0.01);
  expect(await text('crowd-play')).toBe('Play');
  const later = await picture();
  await page.selectOption('#crowd-poser', 'wasm');
  expect(difference(later, await picture())).toBeLessThan(0.001);

  await page.mouse.move(480, 120);
  await page.mouse.down();
  await page.mouse.move(400, 160);
  await page.mouse.up();
  expect(difference(later, await picture())).toBeGreaterThan(0.1);
  await page.keyboard.press('r');
  expect(difference(later, await picture())).toBeLessThan(0.001);
});
