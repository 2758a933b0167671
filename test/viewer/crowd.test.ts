import { expect, test } from 'vitest';
import { Festival } from '../../examples/viewer/crowd/festival.js';
import { makeMesh, VERTEX_FLOATS } from '../../examples/viewer/crowd/mesh.js';
import { JOINT_NAMES } from '../../examples/viewer/crowd/skeleton.js';
import { difference, isRed, share, viewerTest } from './page.js';

test('every character stays on the ground, and the cheer raises its hands', () => {
  const festival = new Festival(130, { cheer: true, sway: true, look: true });
  const { vertices } = makeMesh();
  const { rig, crowd } = festival;
  expect(new Set(crowd.clips).size).toBe(4);
  expect(rig.pose(crowd)).toHaveLength(130 * 19 * 16);
  for (const seconds of [0, 0.4, 3.8]) {
    festival.seek(seconds, [0, 5, 20]);
    const matrices = rig.pose(crowd);
    const heightAt = (joint, [x, y, z]) =>
      [x, y, z, 1].reduce((sum, v, i) => sum + v * matrices[16 * joint + 4 * i + 1], 0);
    const faults = [...crowd.clips.keys()].filter((character) => {
      const heights = Array.from({ length: vertices.length / VERTEX_FLOATS }, (_, at) => {
        const vertex = vertices.subarray(at * VERTEX_FLOATS);
        return heightAt(character * rig.jointCount + vertex[6], vertex);
      });
      const [lowest, highest] = [Math.min(...heights), Math.max(...heights)];
      return !(lowest > -0.12 && lowest < 0.2) || (festival.cheer.weights[character] === 1 && highest - lowest < 1.75);
    });
    expect(faults).toEqual([]);
  }
  expect([Math.min(...festival.cheer.weights), Math.max(...festival.cheer.weights)]).toEqual([0, 1]);
});

test('the cheer and the sway leave the legs alone, and heads turn to the eye', () => {
  const posed = (extras, eye = [0, 0, 0]) => {
    const festival = new Festival(130, extras);
    festival.seek(0.4, eye);
    return { festival, matrices: festival.rig.pose(festival.crowd) };
  };
  const plain = posed({}).matrices;
  const movedBy = (extras) => {
    const { matrices } = posed(extras);
    return JOINT_NAMES.filter((_, joint) =>
      matrices.some((value, i) => (i >> 4) % JOINT_NAMES.length === joint && Math.abs(value - plain[i]) > 1e-3),
    );
  };
  const upperBody = JOINT_NAMES.filter((name) => /chest|neck|head|Shoulder|Elbow|Wrist/.test(name));
  expect([movedBy({ cheer: true }), movedBy({ sway: true }), movedBy({ look: true })]).toEqual([
    upperBody,
    ['spine', ...upperBody],
    ['head'],
  ]);

  // The first character stays in its place and faces outwards, so an eye further round its ring is to its left.
  const angle = posed({}).festival.places[1] + 0.5;
  const [turn] = posed({ look: true }, [1e4 * Math.sin(angle), 0, 1e4 * Math.cos(angle)]).festival.crowd.turns;
  expect(2 * Math.asin(turn.rotations[1])).toBeCloseTo(0.5, 3);
});

viewerTest('each layer shows, and a smaller crowd gets its own frame time', async ({ page, open, picture, text }) => {
  await open('?scale=0.5#crowd');
  let before = await picture();
  for (const extra of ['cheer', 'sway', 'look']) {
    await page.click(`#crowd-${extra}`);
    const after = await picture();
    expect(difference(before, after), extra).toBeGreaterThan(0);
    before = after;
  }

  // One frame seems to take ten minutes, as a large crowd's may on a slow adapter.
  await page.evaluate(() => {
    const [now, wait] = [performance.now.bind(performance), GPUQueue.prototype.onSubmittedWorkDone];
    GPUQueue.prototype.onSubmittedWorkDone = function () {
      GPUQueue.prototype.onSubmittedWorkDone = wait;
      performance.now = () => now() + 600_000;
      return wait.call(this);
    };
  });
  const frameTimeOf = async (count) => {
    await page.selectOption('#crowd-count', count);
    await picture();
    return Number.parseFloat(await text('crowd-frame-time'));
  };
  expect(await frameTimeOf('1000')).toBeGreaterThan(600_000);
  expect(await frameTimeOf('100')).toBeLessThan(100_000);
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
  expect(await figures()).toEqual(['1,900', time, time, '5 kB']);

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
