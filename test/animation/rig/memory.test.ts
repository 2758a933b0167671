import { NodeIO } from '@gltf-transform/core';
import { expect, test } from 'vitest';
import { Arena, Rig, rigFromGltf } from '../../../bindings/animation/index.js';
import { planBands } from '../../../bindings/animation/rig/compile/bands.js';
import { readClips } from '../../../bindings/animation/rig/compile/read-clips.js';
import { planSections } from '../../../bindings/animation/rig/compile/sections.js';
import { corpusPath, hasCorpus } from '../../support/corpus.js';
import { chain, channel, MANY_SECTIONS, randomCrowd, randomRig } from './random-rigs.js';
import { referenceMorphWeights, referencePose, worstError } from './reference.js';

const arena = new Arena(2 ** 25);

function compiled(options) {
  arena.reset();
  return { rig: new Rig({ ...options, arena }), bytes: arena.used };
}

test('clips that store only some sections match the reference', () => {
  const options = randomRig(MANY_SECTIONS);
  const properties = readClips(options).nodes.flatMap(({ translation, rotation }) => [translation, rotation]);
  expect(planBands(properties).flatMap((band) => planSections(band, properties.length)).length).toBeGreaterThan(8);
  const crowd = randomCrowd(options, { seed: 1, count: 22, layers: 3 });
  const { rig } = compiled(options);
  expect(worstError(rig.pose(crowd), referencePose(options, crowd))).toBeLessThan(1e-5);
  for (const [node, count] of rig.morphCounts.entries()) {
    if (count === 0) continue;
    const expected = referenceMorphWeights(options, crowd, node, count);
    expect(worstError(rig.morphWeights(crowd, node), expected, count)).toBeLessThan(1e-5);
  }
});

test.each(['translation', 'weights'])(
  '2,000 clips that each change the %s of one of 2,000 nodes stay small',
  (path) => {
    const clips = Array.from({ length: 2000 }, (_, node) => ({
      channels: [channel(node, path, [0, 1], [0, 0, 0, node, 0, 0])],
    }));
    const { rig, bytes } = compiled({ ...chain(2000, clips), parents: new Int32Array(2000).fill(-1) });
    expect(bytes).toBeLessThan(4e6);
    const crowd = { clips: Uint32Array.of(1234, 7), times: Float32Array.of(0.5, 1) };
    if (path === 'weights') expect(Array.from(rig.morphWeights(crowd, 1234))).toEqual([617, 0, 0, 0, 0, 0]);
    else expect(Array.from(rig.pose(crowd).filter((x, i) => i % 16 === 12 && x !== 0))).toEqual([617, 7]);
  },
);

test.skipIf(!hasCorpus)('the Knight takes under 4.5 MB, and matches the reference', async () => {
  const options = rigFromGltf(await new NodeIO().read(corpusPath('characters', 'Knight.glb')));
  const { rig, bytes } = compiled(options);
  expect(bytes).toBeLessThan(4.5e6);
  const crowd = randomCrowd(options, { seed: 1, count: 30, loop: true, layers: 1 });
  expect(worstError(rig.pose(crowd), referencePose(options, crowd))).toBeLessThan(1e-5);
});
