import { gpuSceneSize } from 'kinevox/gpu';
import { readVoxelModel, VoxelScene } from 'kinevox/voxel';
import { describe, expect, test } from 'vitest';
import { hillChunk } from '../../../bench/inputs/voxel-chunks.js';
import { hasCorpus, readCorpus } from '../../support/corpus.js';
import { expectSameChunk } from './chunks.js';

const modelNamed = (name) => readVoxelModel(readCorpus('models', name));

test('terrain with a random colour for every surface voxel takes what fits 4096 x 4096 into 143 MB', () => {
  const scene = new VoxelScene();
  const grid = scene.addGrid({ poolDims: [4, 4, 1], storage: 'sparse' });
  for (let at = 0; at < 16; at++) grid.refreshChunk([at & 3, at >> 2, 0], hillChunk(128, at & 3, at >> 2));
  expect(gpuSceneSize(scene).bytes).toBeLessThan(143e6 / 64);
});

describe.skipIf(!hasCorpus)('real files', () => {
  const names = hasCorpus ? Object.keys(JSON.parse(readCorpus('models', 'expected.json')).files) : [];

  test.each(names)('%s has the same chunks in both stores', (name) => {
    for (const part of modelNamed(name).split({ gap: 8 })) {
      const scene = new VoxelScene();
      const sparse = scene.addModel(part, { storage: 'sparse' });
      const dense = scene.addModel(part, { vsid: sparse.vsid });
      expect([sparse.storage, sparse.chunkIndices()]).toEqual(['sparse', dense.chunkIndices()]);
      for (const index of dense.chunkIndices()) expectSameChunk(sparse.getChunk(index), dense.getChunk(index));
    }
  });

  test.each(['aceofspades.vxl', 'monu10.vox'])('%s takes under a tenth of its dense size', (name) => {
    const [dense, sparse] = ['dense', 'sparse'].map((storage) => {
      const scene = new VoxelScene();
      scene.addModel(modelNamed(name), { storage });
      return gpuSceneSize(scene).bytes;
    });
    expect(sparse).toBeLessThan(dense / 10);
  });
});
