import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { decode } from 'fast-png';
import { readVoxelModel, VoxelScene } from 'kinevox/voxel';
import { describe, expect, test } from 'vitest';
import { kinevox, ROOT, scratchFolder } from '../support/cli.js';
import { gpuTest } from '../support/gpu.js';
import { sampleFiles } from '../voxel/files/sample-files.js';
import { flatScene, model, palette, writeVox } from '../voxel/files/vox-writer.js';
import { sampleScene } from '../voxel/saving/sample-scene.js';

const SIZE = ['--size', '96x72'];

// Red lies at -x, green at +x, and blue above red.
const corner = writeVox([
  model(
    [3, 1, 3],
    [
      [0, 0, 0, 1],
      [2, 0, 0, 2],
      [0, 0, 2, 3],
    ],
  ),
  palette([0xff0000, 0x00ff00, 0x0000ff]),
]);

function render(file, flags, cwd) {
  const result = kinevox(['render', file, '-o', 'out.png', ...SIZE, ...flags], { cwd });
  expect(result.status, result.stderr).toBe(0);
  return { said: result.stdout, ...decode(readFileSync(join(cwd, 'out.png'))) };
}

/** The middle of the pixels in which one channel is far above the others. */
function middleOf({ data, width }, channel) {
  const pixels = [...Array(data.length / 4).keys()].filter((pixel) =>
    [0, 1, 2].every((other) => other === channel || data[4 * pixel + channel] > data[4 * pixel + other] + 90),
  );
  expect(pixels.length).toBeGreaterThan(50);
  const mean = (part) => pixels.reduce((sum, pixel) => sum + part(pixel), 0) / pixels.length;
  return { x: mean((pixel) => pixel % width), y: mean((pixel) => Math.floor(pixel / width)) };
}

const shareThatDiffers = (a, b) =>
  a.data.filter((value, at) => Math.abs(value - b.data[at]) > 2).length / a.data.length;

test('a model is drawn upright and unmirrored', () => {
  const picture = render('corner.vox', ['--backend', 'wasm'], scratchFolder({ 'corner.vox': corner }));
  const [red, green, blue] = [0, 1, 2].map((channel) => middleOf(picture, channel));
  expect([picture.width, picture.height, picture.said]).toEqual([
    96,
    72,
    'Wrote out.png, 96x72, with the WASM marcher\n',
  ]);
  expect(green.x).toBeGreaterThan(red.x + 10);
  expect(blue.y).toBeLessThan(red.y - 10);
});

test('each picture flag changes the picture', () => {
  const cwd = scratchFolder(sampleFiles());
  const plain = render('map.vxl', ['--backend', 'wasm'], cwd);
  const changes = [
    ...['--azimuth -60', '--elevation 70', '--position -40,-40,-30', '--target 0,0,0', '--fov 90', '--sun -1,1,-1'],
    ...['--fog 50', '--lod 4', '--supersample 1', '--debug steps', '--night'],
  ];
  for (const change of changes) {
    const changed = render('map.vxl', ['--backend', 'wasm', ...change.split(' ')], cwd);
    expect(shareThatDiffers(plain, changed), change).toBeGreaterThan(0);
  }
});

test('--light may be repeated, and takes a range, a colour and an intensity', () => {
  const cwd = scratchFolder({ 'corner.vox': corner });
  const lit = (...lights) => ['--backend', 'wasm', '--night', ...lights.flatMap((light) => ['--light', light])];
  const picture = render('corner.vox', lit('-3,-4,0,9,FF0000,2', '2,-3,0,20,#00ff00'), cwd);
  const [red, green] = [0, 1].map((channel) => middleOf(picture, channel));
  expect(green.x).toBeGreaterThan(red.x + 10);
  expect(picture.data.filter((value, at) => at % 4 === 2 && value > 120)).toHaveLength(0);
  for (const light of ['1,2', '1,2,3,9,red']) {
    const { stderr } = kinevox(['render', 'corner.vox', '-o', 'out.png', ...lit(light)], { cwd });
    expect(stderr).toContain('Expected x,y,z[,range[,RRGGBB[,intensity]]]');
  }
});

gpuTest('WebGPU is used where there is an adapter, and draws the same', () => {
  const cwd = scratchFolder(sampleFiles());
  const picture = render('model.vox', [], cwd);
  expect(picture.said).toContain('with WebGPU on ');
  expect(shareThatDiffers(picture, render('model.vox', ['--backend', 'wasm'], cwd))).toBeLessThan(0.003);
});

gpuTest('WASM draws the picture when the device is lost, unless WebGPU was asked for', () => {
  const cwd = scratchFolder({ 'corner.vox': corner });
  const losing = `import { globals } from '${pathToFileURL(`${ROOT}node_modules/webgpu/index.js`)}';
    const { createShaderModule } = globals.GPUDevice.prototype;
    globals.GPUDevice.prototype.createShaderModule = function (descriptor) {
      this.destroy();
      return createShaderModule.call(this, descriptor);
    };`;
  const env = { ...process.env, NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(losing)}` };
  const run = (...flags) => kinevox(['render', 'corner.vox', '-o', 'lost.png', ...SIZE, ...flags], { cwd, env });
  expect(run('--backend', 'webgpu')).toMatchObject({ status: 1, stderr: expect.stringContaining('the GPU stopped') });
  expect(run().stdout).toContain('with the WASM marcher (the GPU stopped while drawing)');
  expect(decode(readFileSync(join(cwd, 'lost.png'))).data).toEqual(
    render('corner.vox', ['--backend', 'wasm'], cwd).data,
  );
});

test('a saved scene is drawn as the model that it was made of, and inspected', () => {
  const scene = new VoxelScene();
  scene.addModel(readVoxelModel(sampleFiles()['map.vxl']), { storage: 'sparse' });
  const cwd = scratchFolder({ ...sampleFiles(), 'map.kvs': scene.save(), 'all.kvs': sampleScene().save() });
  const [saved, original] = ['map.kvs', 'map.vxl'].map((name) => render(name, ['--backend', 'wasm'], cwd));
  expect(shareThatDiffers(saved, original)).toBe(0);
  expect(JSON.parse(kinevox(['inspect', 'all.kvs', '--json'], { cwd }).stdout)).toMatchObject({
    format: 'kvs',
    instanceCount: 2,
    bounds: { min: [-8, expect.any(Number), expect.any(Number)] },
    grids: [
      { id: 1, storage: 'dense' },
      { id: 3, storage: 'sparse', materials: 1 },
    ],
  });
  expect(kinevox(['inspect', 'all.kvs'], { cwd }).stdout).toMatch(/\.kvs, z points down\nInstances +2\n/);
});

test.each(['sparse', 'dense'])('300 specks on a diagonal are drawn from %s grids', (storage) => {
  const specks = Array.from({ length: 300 }, (_, at) => [0, { _t: `${200 * at} ${200 * at} ${200 * at}` }]);
  const file = writeVox([model([1, 1, 1], [[0, 0, 0, 1]]), palette([0xff0000]), ...flatScene(specks)]);
  const flags = `--backend wasm --storage ${storage} --position 59800,59797,59801 --target 59800.5,59800.5,59800.5`;
  expect(middleOf(render('specks.vox', flags.split(' '), scratchFolder({ 'specks.vox': file })), 0).x).toBeCloseTo(
    48,
    -1,
  );
  expect(
    Math.max(
      ...readVoxelModel(file)
        .split()
        .map(({ voxelCount }) => voxelCount),
    ),
  ).toBeLessThan(4);
});

describe('a failure is one line, and writes nothing', () => {
  test.each([
    [['gone.vox', '-o', 'out.png'], 1, 'gone.vox: no such file or directory'],
    [['cut.vox', '-o', 'out.png'], 1, 'cut.vox: '],
    [['corner.vox', '-o', 'corner.vox'], 2, 'corner.vox is the input'],
    [['corner.vox', '-o', 'out.png', '--frame', '1'], 2, '--frame must be from 0 to 0, got 1'],
    [['corner.vox', '-o', 'out.png', '--size', '0x9'], 2, 'Expected an integer from 1 to 8192'],
  ])('%j', (args, status, message) => {
    const cwd = scratchFolder({ 'corner.vox': corner, 'cut.vox': corner.subarray(0, 50) });
    const result = kinevox(['render', ...args], { cwd });
    expect([result.status, result.stderr.split('\n').length]).toEqual([status, 2]);
    expect(result.stderr).toContain(message);
    expect(readdirSync(cwd)).toEqual(['corner.vox', 'cut.vox']);
  });
});

test('inspect gives far-apart models a grid each', () => {
  const apart = writeVox([
    model([2, 2, 2], [[0, 0, 0, 1]]),
    ...flatScene([
      [0, {}],
      [0, { _t: '90000 0 0' }],
    ]),
  ]);
  const cwd = scratchFolder({ 'apart.vox': apart });
  const facts = JSON.parse(kinevox(['inspect', 'apart.vox', '--json'], { cwd }).stdout);
  expect(facts).toMatchObject({
    voxelCount: 2,
    bounds: { min: [-1, -1, -1], max: [89_999, -1, -1] },
    grids: [0, 1].map(() => ({ chunkCount: 1, poolDims: [1, 1, 1] })),
    gpu: { occupancyPages: 1, refusal: null },
  });
  expect(facts.gpu.bytes).toBeGreaterThan(facts.grids[0].poolBytes + facts.grids[1].poolBytes);
  expect(kinevox(['inspect', 'apart.vox'], { cwd }).stdout).toMatch(
    /Bounds +\(-1, -1, -1\) to \(89999, -1, -1\), 90001 x 1 x 1\n/,
  );
});
