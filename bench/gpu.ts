// `npm run gpu`: every test and every case that uses WebGPU, and 1080p pictures, on whatever adapter is there.
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { GpuScene } from 'kinevox/gpu';
import type { Picture, PictureOptions, Storage } from 'kinevox/voxel';
import { table } from '../bindings/cli/io/text.js';
import { NO_ADAPTER_ADVICE } from '../bindings/cli/webgpu/adapter.js';
import { TEXTURE_RENDER_ATTACHMENT } from '../bindings/gpu/flags.js';
import { timePass } from './harness/timestamps.js';
import { nodeEnvironment } from './hosts/node-environment.js';
import { terrainCamera, terrainScene } from './inputs/voxel-rays.js';
import { formatTime } from './report/figures.js';

const TARGET = { width: 1920, height: 1080, format: 'rgba8unorm' } as const;
const LOOKS: Record<string, Partial<PictureOptions>> = {
  'primary rays': { shadows: false, ambientOcclusion: false },
  'shadows and occlusion': {},
};
/** f32 and f64 disagree on a few pixels at edges. */
const MOST_DIFFERING_SHARE = 0.005;

const differingShare = ({ pixels }: Picture, other: Picture) =>
  pixels.reduce((count, value, at) => count + Number(Math.abs(value - other.pixels[at]) > 2), 0) / pixels.length;

async function pictureRows(device: GPUDevice, storage: Storage): Promise<string[][]> {
  const scene = terrainScene(storage);
  const gpuScene = new GpuScene(device, scene);
  const view = device
    .createTexture({ size: TARGET, format: TARGET.format, usage: TEXTURE_RENDER_ATTACHMENT })
    .createView();
  const rows: string[][] = [];
  for (const [look, settings] of Object.entries(LOOKS)) {
    const options = { camera: terrainCamera(0.4), ...settings, ...TARGET };
    const share = differingShare(await gpuScene.readPicture(options), scene.render(options));
    if (share > MOST_DIFFERING_SHARE)
      throw new Error(`${storage}, ${look}: ${share} of the picture differs from WASM's`);
    const nanoseconds = await timePass(device, (encoder, timestampWrites) => {
      const colorAttachments = [{ view, loadOp: 'clear', storeOp: 'store' } as const];
      const pass = encoder.beginRenderPass({ colorAttachments, timestampWrites });
      gpuScene.draw(options, pass, TARGET);
      pass.end();
    });
    rows.push([storage, look, nanoseconds === undefined ? 'no timestamp queries' : formatTime(nanoseconds)]);
  }
  gpuScene.destroy();
  return rows;
}

const adapter = await nodeEnvironment.device();
if (adapter === undefined) throw new Error(NO_ADAPTER_ADVICE);
console.log(`Adapter: ${adapter.name}\n`);

const testFiles = readdirSync('test', { recursive: true, encoding: 'utf8' })
  .map((name) => `test/${name}`)
  .filter((path) => path.endsWith('.test.ts') && !path.includes('node_modules'))
  .filter((path) => /support\/gpu\.js/.test(readFileSync(path, 'utf8')));
const statuses = [
  ['node_modules/vitest/vitest.mjs', 'run', '--project', 'unit', ...testFiles],
  [...process.execArgv, 'bench/main.ts', 'wgsl'],
].map((command) => spawnSync(process.execPath, command, { stdio: 'inherit' }).status);

const rows = [...(await pictureRows(adapter.device, 'dense')), ...(await pictureRows(adapter.device, 'sparse'))];
console.log(`A 1080p picture of a 512 x 512 terrain, on ${adapter.name}`);
console.log(table([['Store', 'Look', 'Pass'], ...rows], ['left', 'left', 'right']));
// The device would keep the process alive.
process.exit(Number(statuses.some((status) => status !== 0)));
