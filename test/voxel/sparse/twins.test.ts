import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Mirror, seededRandom } from '../generate.js';
import { Twins } from './twins.js';

test('after random edits, streaming and changes of instances, dense and sparse scenes have equal voxels and hits', async () => {
  let hitCount = 0;
  const run = async (seed) => {
    const twins = new Twins(seededRandom(seed));
    const mirror = new Mirror(twins.scenes[1]);
    hitCount += await twins.run((side, rays, options) => {
      mirror.sync();
      return twins.scenes[side].raycast(rays, undefined, options);
    });
    mirror.expectEqual();
  };
  await fc.assert(fc.asyncProperty(fc.noShrink(fc.integer()), run), { numRuns: 10 });
  expect(hitCount).toBeGreaterThan(3000);
});
