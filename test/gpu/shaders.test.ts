import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { decode } from 'fast-png';
import { GpuScene, TRAVERSAL_WGSL } from 'kinevox/gpu';
import { readGridStaticMeta, VoxelScene } from 'kinevox/voxel';
import { expect, test } from 'vitest';
import { ROOT, scratchFolder } from '../support/cli.js';
import { gpuTest } from '../support/gpu.js';
import { seededRandom } from '../voxel/generate.js';
import { World } from '../voxel/march/brute-force.js';
import { pixelAt } from '../voxel/march/pictures.js';
import { awkwardRays, randomRays, randomWorld, ray } from '../voxel/march/worlds.js';
import { runShader, storageOf } from './support.js';

const snakeCase = (name) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

gpuTest(
  "a shader reads every field of a second grid's meta, from the tables and from its own binding",
  async (device) => {
    const scene = new VoxelScene();
    scene.addGrid({ vsid: 4, poolDims: [8, 8, 4] }).fillBox([0, 0, 0], [9, 9, 9], 1);
    const grid = scene.addGrid({ vsid: 32, poolDims: [16, 2, 1] });
    grid.setVoxels(Int32Array.of(-100, 200, -1300, 350, 300, 3300), Uint32Array.of(1, 2));
    const fields = Object.entries(readGridStaticMeta(scene.buffers.staticMeta, 1));
    const reads = fields.flatMap(([name, value]) =>
      Array.isArray(value) ? value.map((_, at) => `${snakeCase(name)}[${at}]`) : [snakeCase(name)],
    );
    const values = fields.flatMap(([, value]) => value);
    expect(values).toHaveLength(37);
    const paths = ['kinevoxMeta(1)', 'metas[1]'].flatMap((source) => reads.map((read) => `${source}.${read}`));
    const code = `
    @group(1) @binding(1) var<storage, read> metas: array<GridStaticMeta>;
    @compute @workgroup_size(1) fn main() {
      ${paths.map((path, at) => `out[${at}] = i32(${path});`).join('\n')}
      out[${paths.length}] = i32(arrayLength(&metas));
    }`;
    const gpuScene = new GpuScene(device, scene);
    const out = await runShader(device, gpuScene, code, {
      words: paths.length + 1,
      inputs: [gpuScene.bindings.staticMeta],
    });
    expect([...out]).toEqual([...values, ...values, 2]);
  },
);

const TRACE_RAYS = `
  @group(1) @binding(1) var<storage, read> rays: array<array<vec4f, 2>>;
  @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) {
    let ray = kinevoxRay(rays[id.x][0].xyz, rays[id.x][1].xyz, rays[id.x][0].w);
    let hit = kinevoxTrace(ray);
    let words = array(
      i32(hit.steps), hit.grid, bitcast<i32>(hit.t), hit.cell.x, hit.cell.y, hit.cell.z, dot(hit.normal, vec3i(1, 2, 3)),
    );
    for (var at = 0u; at < 7; at++) { out[7 * id.x + at] = words[at]; }
  }`;

async function trace(device, scene, rays, skips = true) {
  const constants = skips ? {} : { kinevoxSkipping: 0, kinevoxIsPaged: 0 };
  const inputs = [storageOf(device, Float32Array.from(rays.flat()))];
  const options = { words: 7 * rays.length, threads: rays.length, inputs, constants };
  const out = await runShader(device, new GpuScene(device, scene), TRACE_RAYS, options);
  return rays.map((_, at) => ({
    steps: out[7 * at],
    grid: out[7 * at + 1],
    rest: [...out.subarray(7 * at + 2, 7 * at + 7)],
  }));
}

gpuTest('skipping changes no bit of a hit', async (device) => {
  const random = seededRandom(4);
  const world = randomWorld(random, undefined, 'mixed');
  expect(world.scene.grids.length).toBeGreaterThan(1);
  const rays = [...awkwardRays(random, world, 500), ...randomRays(random, world, 500)];
  const [skipping, plain] = await Promise.all([true, false].map((skips) => trace(device, world.scene, rays, skips)));
  const withoutSteps = (hits) => hits.map(({ grid, rest }) => [grid, ...rest]);
  expect(skipping.filter(({ grid }) => grid >= 0).length).toBeGreaterThan(300);
  expect(withoutSteps(skipping)).toEqual(withoutSteps(plain));
});

gpuTest('the pyramid, the mips, the column words and the boxes each save steps', async (device) => {
  const world = new World();
  world.add({ vsid: 4, poolDims: [256, 1, 1] }, [
    [0, 0, 0, 1],
    [1023, 3, 0, 1],
  ]);
  world.add({ vsid: 128, poolDims: [1, 1, 1] }, [[127, 0, 0, 1]], { position: [0, 100, 0] });
  world.add({ vsid: 1, poolDims: [1, 1, 1] }, [[0, 0, 255, 1]], { position: [0, 300, 0] });
  const rays = [
    ray([4.5, 3.5, 0.5], [1, 0, 0]),
    ray([0.5, 100.5, 0.5], [1, 0, 0]),
    ray([0.5, 300.5, 0.5], [0, 0, 1]),
    ray([-5, 50, 0.5], [1, 0, 0]),
  ];
  const stepsWith = async (skips) => (await trace(device, world.scene, rays, skips)).map(({ steps }) => steps);
  expect(await stepsWith(false)).toEqual([254 + 4, 128, 256, 0]);
  expect(await stepsWith(true)).toEqual([22 + 5, 3 + 11, 8 + 1, 0]);
});

gpuTest('the shader itself takes rays that are not finite for misses, and ends far ones', async (device) => {
  const world = new World();
  world.add({ vsid: 8, poolDims: [2, 2, 1] }, [
    [0, 0, 0, 1],
    [9, 9, 0, 1],
  ]);
  const good = ray([-3, 0.5, 0.5], [1, 0, 0]);
  const spoiled = [0, 1, 2, 4, 5, 6].flatMap((at) => [NaN, Infinity, -Infinity].map((bad) => good.with(at, bad)));
  const bad = [...spoiled, good.with(3, NaN), good.with(3, -1), good.with(4, 0), good.with(0, -3e38)];
  const oblique = [1e8, 1e15, 1e29].map((far) => ray([-far, -far, -far], [1, 1, 1]));
  const hits = await trace(device, world.scene, [good, good.with(0, -1e29), ...bad, ...oblique]);
  expect(hits.slice(0, -oblique.length).map(({ grid }) => grid)).toEqual([0, 0, ...bad.map(() => -1)]);
  expect(Math.max(...hits.map(({ steps }) => steps))).toBeLessThan(100);
});

test("the traversal leaves a user's names free", () => {
  const names = [...TRAVERSAL_WGSL.matchAll(/^(?:fn|struct|const|override|@group.*>) (\w+)/gm)].map(
    (match) => match[1],
  );
  expect(names.filter((name) => !/^kinevox/i.test(name))).toEqual(['GridStaticMeta']);
});

gpuTest('the custom shader example draws what its lookout sees', () => {
  const path = join(scratchFolder(), 'map.png');
  const run = spawnSync(process.execPath, [join(ROOT, 'examples/custom-shader/main.js'), path], { encoding: 'utf8' });
  expect(run.status, run.stderr).toBe(0);
  const { data, width } = decode(readFileSync(path));
  const groundAt = (x, y) => pixelAt({ pixels: data, width }, 4 * x, 4 * (64 - y));
  expect(groundAt(36, 32)).toEqual([0x80, 0xc0, 0x60, 255]);
  expect(groundAt(50, 32)).toEqual([0x20, 0x30, 0x18, 255]);
});
