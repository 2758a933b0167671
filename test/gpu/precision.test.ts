// What must hold under any arithmetic that WGSL allows.
import { GpuScene } from 'kinevox/gpu';
import { VoxelScene } from 'kinevox/voxel';
import { expect } from 'vitest';
import { quatd, vec3d } from 'wgpu-matrix';
import { gpuTest } from '../support/gpu.js';
import { seededRandom } from '../voxel/generate.js';
import { expectSamePicture, SIZE } from '../voxel/march/pictures.js';
import { deviceWith } from './support.js';

/** A device whose compiler regroups each `(a - b) + c` and `(a - b) * c` that it can see through, for the worse. */
function regrouping(device) {
  const regrouped = (code) =>
    code
      .replace(/(?<![\w>])\(([\w.]+) - ([\w.]+)\) \+ ([\w.]+);/g, 'kinevoxSettled($1 + $3) - $2;')
      .replace(/(?<![\w>])\((\w+) - (walk\.\w+)\) \* ([\w.]+);/g, 'fma($1, $3, -kinevoxSettled($2 * $3));');
  return deviceWith(device, { createShaderModule: ({ code }) => device.createShaderModule({ code: regrouped(code) }) });
}

gpuTest('glass is right at the edge of grids 8,000 and 32,000 wide, however sums are grouped', async (device) => {
  for (const width of [8000, 32000]) {
    const scene = new VoxelScene();
    const grid = scene.addGrid({ vsid: 256, poolDims: [128, 1, 1], storage: 'sparse' });
    const x = width - 20;
    grid.setMaterial(0x80c0ff, { opacity: 0.3 });
    grid.fillBox([0, 0, 0], [0, 0, 0], 1);
    grid.fillBox([x - 15, 0, 0], [x + 15, 30, 0], 0x70a050);
    grid.fillBox([x - 6, 8, 1], [x + 6, 20, 9], 0x80c0ff);
    const options = { ...SIZE, camera: { position: [x + 21.3, -9.9, 16.7], target: [x, 14, 3], fov: 50 } };
    expectSamePicture(await new GpuScene(regrouping(device), scene).readPicture(options), scene.render(options), 0.004);
  }
});

gpuTest(
  'in a turned grid 4,096 wide, a ray that keeps the stated distance from an edge hits the right voxel',
  async (device) => {
    const random = seededRandom(7);
    const rotation = quatd.normalize([0.3, -0.5, 0.2, 0.8]);
    const scene = new VoxelScene();
    const grid = scene.addGrid({ vsid: 256, poolDims: [16, 16, 1], storage: 'sparse' });
    grid.fillBox([0, 0, 0], [0, 0, 0], 1);
    grid.fillBox([4064, 4064, 0], [4095, 4095, 0], 2);
    grid.setPose({ rotation: [...rotation], position: [10.3, -7.7, 3.1] });
    const bound = 1e-6 * (1 + Math.hypot(4096, 4096));
    const cells = Array.from({ length: 500 }, () => [
      4066 + Math.floor(28 * random()),
      4066 + Math.floor(28 * random()),
      0,
    ]);
    const rays = cells.flatMap((cell) => {
      const nearEdge = () => (random() < 0.5 ? bound : 1 - bound);
      const start = vec3d.transformQuat([cell[0] + nearEdge(), cell[1] + nearEdge(), 2], rotation);
      return [...vec3d.add(start, grid.pose.position), Infinity, ...vec3d.transformQuat([0, 0, -1], rotation), 0];
    });
    expect([...(await new GpuScene(device, scene).raycast(Float64Array.from(rays))).cell]).toEqual(cells.flat());
  },
);

gpuTest('subnormal numbers in a ray give the hits of WASM', async (device) => {
  const scene = new VoxelScene();
  scene.addGrid({ vsid: 8, poolDims: [2, 2, 1], storage: 'sparse' }).fillBox([-8, -8, 0], [7, 7, 0], 1);
  const tiny = 1e-40;
  const rays = Float32Array.from(
    [
      [0.5, 0.25, 4, Infinity, tiny, 0, -tiny, 0],
      [0.5, 0.5, 4, Infinity, tiny, -tiny, -1, 0],
      [tiny, tiny, 4, Infinity, 0, 0, -1, 0],
      [0.5, 0.5, 0.5, tiny, 1, 0, 0, 0],
      [0.5, 0.5, 4, tiny, 0, 0, -1, 0],
    ].flat(),
  );
  const expected = scene.raycast(rays);
  expect([...expected.grid]).toEqual([0, 0, 0, 0, -1]);
  expect(await new GpuScene(device, scene).raycast(rays)).toMatchObject({ grid: expected.grid, cell: expected.cell });
});
