import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../support/cli.js';
import { sampleVox } from '../voxel/files/sample-files.js';
import { testsInOneWindow } from './page.js';

/** Software WebGPU takes a long time for each pixel. */
const COARSE = '?scale=0.2';

export const sampleOnDisk = () => join(scratchFolder({ 'house.vox': sampleVox() }), 'house.vox');
export const rows = (pixels, from, to) => pixels.slice(pixels.length * from, pixels.length * to);

export async function save(page, ending) {
  const [download] = await Promise.all([page.waitForEvent('download'), page.click(`#save-${ending}`)]);
  return readFileSync(await download.path());
}

/** The voxels that the Build tool made, in grids or models. */
export function countBricks(parts) {
  let count = 0;
  for (const part of parts)
    part.forEachVoxel((_x, _y, _z, color) => (count += color === 0xd9683c), { surfaceOnly: true });
  return count;
}

async function showHouse({ page, open, expectText }) {
  await page.addInitScript(() => {
    const { requestDevice } = GPUAdapter.prototype;
    window.devices = [];
    GPUAdapter.prototype.requestDevice = async function () {
      window.devices.unshift(await requestDevice.call(this));
      return window.devices[0];
    };
    // Every picture in this window must find its shader compiled, also the first with a lamp or with glass.
    GPUDevice.prototype.createRenderPipeline = ({ label }) => console.error(`The page waits for ${label} to compile`);
    const { createRenderPipelineAsync } = GPUDevice.prototype;
    GPUDevice.prototype.createRenderPipelineAsync = async function (descriptor) {
      if (window.holdsCompiler) await new Promise((resolve) => Object.assign(window, { releaseCompiler: resolve }));
      return createRenderPipelineAsync.call(this, descriptor);
    };
  });
  await open(COARSE, sampleOnDisk());
  await expectText('world-title').toBe('house.vox');
}

/** Tests in one window that first shows a house. Its `devices` lists the graphics devices, the newest first. */
export const testsOfWorldTab = (device = undefined) => testsInOneWindow(showHouse, device);
