import { join } from 'node:path';
import { VoxelScene } from 'kinevox/voxel';
import { expect } from 'vitest';
import { scratchFolder } from '../support/cli.js';
import { flatScene, model, palette, writeVox } from '../voxel/files/vox-writer.js';
import { column, writeVoxlap } from '../voxel/files/vxl-writer.js';
import { voxelsIn } from '../voxel/generate.js';
import { difference, isRed, share, testsInOneWindow } from './page.js';
import { save } from './world-tab.js';

const EYE_HEIGHT = 3.2;
const RED = palette([0xff0000]);
const solid = (size, isInside) => {
  const last = size.map((side) => side - 1);
  return model(
    size,
    voxelsIn([0, 0, 0], last, isInside).map((voxel) => [...voxel, 1]),
  );
};
const PLATE = writeVox([solid([8, 8, 1]), RED]);

const walkingTest = testsInOneWindow(async ({ page, open, expectText }) => {
  // The viewer compares the settings of its pictures as JSON, which is where its camera can be watched.
  await page.addInitScript(() => {
    const { stringify } = JSON;
    window.heights = [];
    JSON.stringify = (value, ...rest) => {
      if (value?.camera) {
        window.heights.push(value.camera.position[2]);
        window.sightDrop = value.camera.position[2] - value.camera.target[2];
      }
      return stringify(value, ...rest);
    };
  });
  await open('?scale=0.1', join(scratchFolder({ 'plate.vox': PLATE }), 'plate.vox'));
  await expectText('world-title').toBe('plate.vox');
  await page.selectOption('#camera-mode', 'Walk');
});

async function show({ page, drop, expectText, picture }, name, bytes) {
  await drop({ [name]: bytes });
  await expectText('world-title').toBe(name);
  await page.focus('#world-canvas');
  return picture();
}

walkingTest('a model that opens on foot is in view and bears the walker, though its middle is air', async (viewer) => {
  const apart = flatScene([[0], [0, { _t: '30 0 0' }], [0, { _t: '0 30 20' }]]);
  const standing = await show(viewer, 'apart.vox', writeVox([solid([4, 4, 4]), RED, ...apart]));
  expect(share(standing, isRed)).toBeGreaterThan(0.05);
  await viewer.page.keyboard.press('Space');
  expect(difference(standing, await viewer.picture())).toBe(0);
});

walkingTest('a walker that leaves a model falls, cannot jump on air, and comes back', async (viewer) => {
  const { page, picture } = viewer;
  await show(viewer, 'edge.vox', PLATE);
  await page.evaluate('heights = heights.slice(-1)');
  // Once the walker falls, frames wait for the key to come up. Otherwise it could be back and walk on before that.
  await page.evaluate(() => {
    const { onSubmittedWorkDone } = GPUQueue.prototype;
    const released = new Promise((resolve) => addEventListener('keyup', resolve, { once: true }));
    GPUQueue.prototype.onSubmittedWorkDone = async function () {
      if (window.heights.at(-1) < window.heights[0] - 2) await released;
      return onSubmittedWorkDone.call(this);
    };
  });
  await page.keyboard.down('w');
  await page.waitForFunction(() => window.heights.at(-1) < window.heights[0] - 2);
  await page.keyboard.up('w');
  const back = await picture();
  const heights = await page.evaluate('heights');
  expect(Math.min(...heights)).toBeLessThan(heights[0] - 20);
  expect([heights.at(-1), share(back, isRed) > 0.05]).toEqual([expect.closeTo(heights[0], 6), true]);
  for (let jump = 0; jump < 2; jump++) await page.keyboard.press('Space').then(picture);
  expect(await page.evaluate('heights.at(-1)')).toBeCloseTo(heights[0], 6);
});

walkingTest('a block at the feet of a walker in a tunnel is refused', async (viewer) => {
  const { page, picture, expectText } = viewer;
  // The first camera looks in through the mouth, at the floor.
  const floorTop = -2;
  const isTunnel = ([x, y, z]) => z === 0 || (y >= 8 && (z === 5 || x % 15 === 0));
  await show(viewer, 'tunnel.vox', writeVox([solid([16, 16, 6], isTunnel), RED]));
  expect(await page.evaluate('heights.at(-1)')).toBeCloseTo(floorTop + EYE_HEIGHT, 6);
  await page.keyboard.down('ArrowDown');
  await page.waitForFunction(() => window.sightDrop > 15.9);
  await page.keyboard.up('ArrowDown');
  const floor = await picture();
  await page.keyboard.press('b');
  await expectText('message-text').toBe('You cannot build further from here. Move back.');
  expect(difference(floor, await picture())).toBe(0);
});

walkingTest('a block is low enough to jump onto', async (viewer) => {
  const flat = writeVoxlap(256, () => column([{ start: 250, top: [0x808080] }]));
  await show(viewer, 'flat.vxl', flat);
  await viewer.page.keyboard.press('b');
  const { min, max } = VoxelScene.load(await save(viewer.page, 'kvs')).findBounds();
  expect([...min, ...max.slice(0, 2)]).toEqual([0, 0, 247, 256, 256]);
});
