import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { ChunkStreamer, decodeChunk, readVoxelModel, VoxelScene } from 'kinevox/voxel';
import { describe, expect, test, vi } from 'vitest';
import { stateOf } from '../../../bindings/voxel/storage/scene-state.js';
import { hasCorpus, readCorpus } from '../../support/corpus.js';
import { thrownBy } from '../../support/errors.js';
import { summarize } from '../files/checksum.js';
import { sampleFiles } from '../files/sample-files.js';
import { voxelsOf } from '../files/voxels.js';
import { groundCells } from '../generate.js';
import { chunkOf } from '../reference.js';
import { blocksOf, seal } from './reference.js';
import { contentOf, sampleScene } from './sample-scene.js';
import { streamedScene, streamerFor } from './streamed-scene.js';

test('ids, poses, layers, instances, materials and chunks survive', () => {
  const loaded = VoxelScene.load(sampleScene().save());
  expect(loaded.save()).toEqual(sampleScene().save());
  expect(contentOf(loaded)).toEqual(contentOf(sampleScene()));
  expect(contentOf(VoxelScene.load(new VoxelScene().save()))).toEqual({ grids: [], instances: [], nextId: 0 });
});

test('a file of version 1 opens', () => {
  const stored = readFileSync(new URL('../../fixtures/scene-v1.kvs', import.meta.url));
  expect(contentOf(VoxelScene.load(stored))).toEqual(contentOf(sampleScene()));
});

test('a file of version 2 opens with all its edits, and only a streamed grid takes that version', () => {
  const stored = readFileSync(new URL('../../fixtures/scene-v2.kvs', import.meta.url));
  const visit = (grid) => {
    const streamer = streamerFor(grid);
    return [0, 4, 8, 12, 16, 20].map(
      (x) => streamer.update([x, 0, 0]) && [grid.isEdited([x / 4, 0, 0]), voxelsOf(grid)],
    );
  };
  const { scene, streamer } = streamedScene();
  const saved = scene.save();
  streamer.cancel();
  const expected = visit(scene.grids[0]);
  for (const bytes of [stored, saved]) expect(visit(VoxelScene.load(bytes).grids[0])).toEqual(expected);
  expect(expected[5]).toMatchObject([true, { '21,0,1': 0, '20,0,250': 0x111111, '20,0,251': 0, '23,3,255': 15 }]);
  expect([stored[4], saved[4], sampleScene().save()[4]]).toEqual([2, 2, 1]);
  const names = JSON.parse(blocksOf(stored)[0]).grids[0].steps.map((step) => step[3]);
  expect(new Set(names).size).toBe(8);
});

const stepNamed = (grid, name) => grid.steps.find((step) => step[3] === name);

test.each([
  [(grid) => Object.assign(grid, { bounds: undefined }), 'outside the bounds'],
  [(grid) => Object.assign(grid, { bounds: { min: [0, 0, 0] } }), 'bounds.max must be'],
  [(grid) => stepNamed(grid, 'clearBox').splice(3, 1, 'explode'), 'unknown name'],
  [(grid) => stepNamed(grid, 'clearBox').splice(0, 1, 4), 'there twice'],
  [(grid) => stepNamed(grid, 'fillSphere').pop(), 'the numbers of fillSphere'],
  [(grid) => stepNamed(grid, 'fillBox').splice(-1, 1, -1), 'color must be'],
  [(grid) => stepNamed(grid, 'setVoxels').splice(0, 1, 77), 'reaches beyond chunk [77, 0, 0]'],
  [(grid) => stepNamed(grid, 'setVoxels').splice(3, 1, 'clearVoxels'), 'a list of voxels has 16 bytes'],
  [(grid) => stepNamed(grid, 'setVoxels').splice(3, 1, 'overlay'), 'has no header'],
])('a streamed grid that contradicts itself is refused: %#', (change, message) => {
  const [json, ...blocks] = blocksOf(streamedScene().scene.save());
  const description = JSON.parse(json);
  change(description.grids[0]);
  const error = thrownBy(() => VoxelScene.load(seal('\x89KVS', [JSON.stringify(description), ...blocks], 2)));
  expect(error).toMatchObject({ code: 'damaged', message: expect.stringContaining(message) });
});

test('a scene that has used its last id loads again, and refuses another', () => {
  const scene = new VoxelScene();
  const grid = scene.addGrid({ vsid: 1, poolDims: [1, 1, 1] });
  stateOf(scene).nextId = 2 ** 31 - 1;
  scene.addInstance(grid);
  expect([() => scene.addInstance(grid), () => scene.addGrid(grid)].map((add) => thrownBy(add).code)).toEqual([
    'too-large',
    'too-large',
  ]);
  expect(VoxelScene.load(scene.save()).instances.map(({ id }) => id)).toEqual([2 ** 31 - 1]);
});

describe('a few kilobytes that describe a solid chunk', () => {
  /** The block of a chunk with one run of one colour in each column. */
  function solidBlock(vsid, colorOf = () => 0x80123456) {
    const columns = vsid * vsid;
    const header = Buffer.from(Uint32Array.of(vsid, columns, columns, columns, 256 * columns).buffer);
    const runs = [Buffer.alloc(columns, 1), Buffer.alloc(2 * columns, Uint8Array.of(0, 255))];
    const colors = new Uint32Array(columns).map((_, at) => colorOf(at));
    return Buffer.concat([header, ...runs, ...runs, Buffer.alloc(columns, 255), Buffer.from(colors.buffer)]);
  }

  function solidFile(storage, vsid, colorOf) {
    const scene = new VoxelScene();
    scene.addGrid({ vsid: 1, poolDims: [1, 1, 1], storage }).fillBox([0, 0, 0], [0, 0, 0], 0);
    const description = JSON.parse(blocksOf(scene.save())[0]);
    description.grids[0].vsid = vsid;
    return seal('\x89KVS', [JSON.stringify(description), solidBlock(vsid, colorOf)]);
  }

  test('load into a sparse grid, are measured and save again without an array of all its colours', () => {
    const file = solidFile('sparse', 256);
    let longest = 0;
    const noteLength = (array) => {
      longest = Math.max(longest, array.length);
      return array;
    };
    // Only arrays that are made from a length count, not views of WASM memory.
    const construct = (Type, args) => (typeof args[0] === 'number' ? noteLength(new Type(...args)) : new Type(...args));
    vi.stubGlobal('Uint32Array', new Proxy(Uint32Array, { construct }));
    try {
      const scene = VoxelScene.load(file, { maxBytes: 2 ** 20 });
      expect(scene.findBounds()).toEqual({ min: [0, 0, 0], max: [256, 256, 256] });
      expect(blocksOf(scene.save())[1].equals(solidBlock(256))).toBe(true);
    } finally {
      vi.unstubAllGlobals();
    }
    expect(longest).toBe(256 ** 3 / 16);
  });

  test('are refused where they would take more than maxBytes', () => {
    const colorful = solidFile('sparse', 128, (at) => at % 251);
    const refusals = [
      () => VoxelScene.load(solidFile('dense', 1024)),
      () => decodeChunk(seal('\x89KVC', [solidBlock(1024)])),
      () => VoxelScene.load(colorful, { maxBytes: 2 ** 20 }),
    ];
    for (const load of refusals) {
      expect(thrownBy(load)).toMatchObject({
        code: 'limit-exceeded',
        message: expect.stringContaining('raise maxBytes'),
      });
    }
    expect(VoxelScene.load(colorful, { maxBytes: 2 ** 23 }).grids[0].getVoxel(5, 0, 9)).toBe(5);
    expect(() => VoxelScene.load(colorful, { maxBytes: NaN })).toThrow('maxBytes must be above 0');
  });
});

test('poses keep every bit', () => {
  const part = fc.double({ min: 0.01, max: 1e6, noNaN: true });
  const property = fc.property(fc.array(part, { minLength: 8, maxLength: 8 }), ([voxelSize, x, y, z, ...rotation]) => {
    const scene = new VoxelScene();
    const grid = scene.addGrid({ vsid: 1, poolDims: [1, 1, 1] });
    grid.setPose({ position: [x, -y, z], rotation, voxelSize });
    expect(VoxelScene.load(scene.save()).grids[0].pose).toEqual(grid.pose);
  });
  fc.assert(property, { numRuns: 20 });
});

test('the first model says which way is up', () => {
  const scene = new VoxelScene();
  for (const name of ['map.vxl', 'model.vox']) scene.addModel(readVoxelModel(sampleFiles()[name]));
  expect(VoxelScene.load(scene.save()).up).toEqual([0, 0, -1]);
});

test.each([
  [(scene) => scene.grids[0].chunks.pop(), 'the count of chunks'],
  [(scene) => scene.grids[0].chunks.fill([0, 0, 0, 0]), 'two chunks of grid 1 lie in one slot'],
  [(scene) => Object.assign(scene.grids[0], { vsid: 4 }), 'in a grid of vsid 4'],
  [(scene) => scene.grids[0].chunks[0].pop(), 'the entry of a chunk'],
  [(scene) => scene.grids[0].chunks[0].splice(3, 1, 3), 'the edit state'],
  [(scene) => Object.assign(scene.grids[1].materials[0], { opacity: undefined }), 'opacity is missing'],
  [(scene) => Object.assign(scene, { more: Array(9999).fill({}) }), 'describes no scene'],
  [(scene) => Object.assign(scene.grids[0], { rotation: undefined }), 'rotation is missing'],
  [(scene) => Object.assign(scene.grids[0], { voxelSize: 0 }), 'voxelSize must be'],
  [(scene) => Object.assign(scene.instances[0], { id: 1 }), 'id must be'],
  [(scene) => Object.assign(scene.instances[0], { grid: 77 }), 'must be a Grid'],
  [(scene) => Object.assign(scene, { nextId: 2 }), 'nextId must be'],
  [(scene) => Object.assign(scene, { up: 'z' }), 'up must be'],
])('a description that contradicts itself is refused: %#', (change, message) => {
  const [json, ...chunks] = blocksOf(sampleScene().save());
  const description = JSON.parse(json);
  change(description);
  const error = thrownBy(() => VoxelScene.load(seal('\x89KVS', [JSON.stringify(description), ...chunks])));
  expect(error).toMatchObject({ name: 'KinevoxError', code: 'damaged', message: expect.stringContaining(message) });
});

test('a small file that asks for too much is refused before the work', () => {
  const [json, ...chunks] = blocksOf(sampleScene().save());
  const refusalOf = (...blocks) => thrownBy(() => VoxelScene.load(seal('\x89KVS', blocks)));
  expect(refusalOf(Buffer.alloc(2 ** 26 + 1, '['))).toMatchObject({ code: 'limit-exceeded', offset: 16 });
  expect(refusalOf(json, Buffer.alloc(2 ** 20), ...chunks.slice(1)).message).toContain('too long for its chunk');
  const grid = { ...JSON.parse(json).grids[1], poolDims: [1024, 1024, 1], chunks: [] };
  const grids = Array.from({ length: 200 }, (_, id) => ({ ...grid, id }));
  expect(refusalOf(JSON.stringify({ nextId: 200, grids, instances: [] }))).toMatchObject({
    code: 'scene-too-large',
    message: expect.stringContaining('The saved pools'),
  });
});

test('empty grids and instances count against maxBytes', () => {
  const [json] = blocksOf(sampleScene().save());
  const grid = { ...JSON.parse(json).grids[1], vsid: 1, poolDims: [1, 1, 1], materials: [], chunks: [] };
  const [instance] = JSON.parse(json).instances;
  function fileOf(gridCount, instanceCount) {
    const grids = Array.from({ length: gridCount }, (_, id) => ({ ...grid, id }));
    const instances = Array.from({ length: instanceCount }, (_, at) => ({ ...instance, id: gridCount + at, grid: 0 }));
    return seal('\x89KVS', [JSON.stringify({ nextId: gridCount + instanceCount, grids, instances })]);
  }
  const load = (...counts) => VoxelScene.load(fileOf(...counts), { maxBytes: 2 ** 20 });
  expect([thrownBy(() => load(128, 0)).code, thrownBy(() => load(1, 1024)).code]).toEqual(
    Array(2).fill('limit-exceeded'),
  );
  expect(load(60, 500).instances).toHaveLength(500);
});

test('a streamer still saves, or completes, the chunks that were edited before the scene was saved', async () => {
  const scene = new VoxelScene();
  const grid = scene.addGrid({ vsid: 2, poolDims: [4, 4, 1] });
  const ground = chunkOf(groundCells(2, 200, 0x80123456));
  for (const x of [0, 1]) grid.refreshChunk([x, 0, 0], ground);
  grid.setVoxels(Int32Array.of(2, 0, 9, 4, 0, 9), Uint32Array.of(7, 7));
  const [loaded] = VoxelScene.load(scene.save()).grids;
  const saved = [];
  await new ChunkStreamer(loaded, { source: () => ground, save: ([x]) => saved.push(x), radius: [1, 1, 0] }).flush();
  expect([saved, loaded.getVoxel(4, 0, 9), loaded.getVoxel(4, 0, 255)]).toEqual([[1, 2], 7, 0x123456]);
});

test('a scene and a model are told apart', () => {
  expect(() => VoxelScene.load(sampleFiles()['model.vox'])).toThrow('expected a saved scene, got a MagicaVoxel');
  expect(() => readVoxelModel(sampleScene().save())).toThrow('got a saved scene, which VoxelScene.load reads');
});

describe.skipIf(!hasCorpus)('real files', () => {
  const files = hasCorpus ? Object.entries(JSON.parse(readCorpus('models', 'expected.json')).files) : [];

  test.each(files)('%s keeps its checksum, and saves smaller', (name, { world, solid = world }) => {
    const file = readCorpus('models', name);
    const scene = new VoxelScene();
    scene.addModel(readVoxelModel(file), { storage: 'sparse' });
    const saved = scene.save();
    expect(summarize(VoxelScene.load(saved).grids)).toMatchObject(solid);
    expect(saved.length).toBeLessThan(file.length);
  });
});

test('the bounds take in the grids and instances of the given layers', () => {
  const scene = new VoxelScene();
  const grid = scene.addGrid({ vsid: 8, poolDims: [2, 1, 1] });
  expect(scene.findBounds()).toBeUndefined();
  grid.fillBox([-1, 2, 3], [4, 2, 9], 1);
  scene.addInstance(grid, { position: [0, 0, 100], rotation: [0, 0, 1, 0], voxelSize: 2 }).layers = 2;
  expect(scene.findBounds({ layers: 1 })).toEqual({ min: [-1, 2, 3], max: [5, 3, 10] });
  expect(scene.findBounds()).toEqual({ min: [-10, -6, 3], max: [5, 3, 120] });
});
