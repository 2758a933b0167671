import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { ChunkStreamer, readVoxelModel, VoxelScene } from 'kinevox/voxel';
import { describe, expect, test } from 'vitest';
import { hasCorpus, readCorpus } from '../../support/corpus.js';
import { thrownBy } from '../../support/errors.js';
import { summarize } from '../files/checksum.js';
import { sampleFiles } from '../files/sample-files.js';
import { groundCells } from '../generate.js';
import { chunkOf } from '../reference.js';
import { blocksOf, seal } from './reference.js';
import { contentOf, sampleScene } from './sample-scene.js';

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
