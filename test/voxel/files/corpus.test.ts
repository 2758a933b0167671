import { readVoxelModel, VoxelScene, writeVox } from 'kinevox/voxel';
import { describe, expect, test } from 'vitest';
import { hasCorpus, readCorpus } from '../../support/corpus.js';
import { summarize } from './checksum.js';

describe.skipIf(!hasCorpus)('real files', () => {
  const files = hasCorpus ? Object.entries(JSON.parse(readCorpus('models', 'expected.json')).files) : [];

  test.each(files)('%s matches as a model and in a scene', (name, { world, solid = world, coloured = world }) => {
    const model = readVoxelModel(readCorpus('models', name));
    expect([model.voxelCount, model.bounds]).toEqual([solid.count, { min: solid.min, max: solid.max }]);
    expect(summarize([model], (color) => color !== undefined)).toEqual(coloured);
    const scene = new VoxelScene();
    expect(summarize(model.split({ gap: 8 }).map((part) => scene.addModel(part)))).toMatchObject(solid);
  });

  test.each(files.filter(([name]) => name.endsWith('.vox')))('%s is exported whole', (name, { world }) => {
    const model = readVoxelModel(readCorpus('models', name));
    const exported = readVoxelModel(writeVox(new VoxelScene().addModel(model, { storage: 'sparse' })));
    expect(summarize([exported])).toEqual(world);
    expect([...exported.materials.keys()].sort()).toEqual([...model.materials.keys()].sort());
  });

  test('the deer has four different frames', () => {
    const deer = readVoxelModel(readCorpus('models', 'deer.vox'));
    const sums = Array.from({ length: deer.frameCount }, (_, frame) => summarize([deer.frame(frame)]).posSum);
    expect(new Set(sums).size).toBe(4);
  });
});
