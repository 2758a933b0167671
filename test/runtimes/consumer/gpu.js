// Every shader of kinevox/gpu, against the WASM that it mirrors.
import { GpuScene } from 'kinevox/gpu';
import { frameBox, VoxelScene } from 'kinevox/voxel';

const device = await (await navigator.gpu.requestAdapter()).requestDevice();

function expectClose(what, actual, expected, tolerance, allowedMisses = 0) {
  const misses = expected.filter((value, at) => !(Math.abs(value - actual[at]) <= tolerance));
  if (misses.length > allowedMisses) throw new Error(`${what}: ${misses.length} of ${expected.length} values differ`);
}

const scene = new VoxelScene();
scene.addGrid({ vsid: 16, poolDims: [2, 2, 1] }).fillSphere([16, 16, 16], 9, 0xe08030);
const gpuScene = new GpuScene(device, scene);
const rays = Float32Array.of(16.5, 16.5, 99, Infinity, 0, 0, -1, 0);
expectClose('rays', (await gpuScene.raycast(rays)).t, scene.raycast(rays).t, 1e-4);
const view = { camera: frameBox({ min: [0, 0, 0], max: [32, 32, 32] }), width: 32, height: 32 };
expectClose('picture', (await gpuScene.readPicture(view)).pixels, scene.render(view).pixels, 2, 40);

device.destroy();
console.log('all shaders work');
