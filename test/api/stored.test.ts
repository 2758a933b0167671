import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import * as kinevox from 'kinevox';
import { expect, test } from 'vitest';
import { restore, storedBy, voxelsOf } from './release/stored.js';

const stored = JSON.parse(gunzipSync(readFileSync(new URL('release/stored.json.gz', import.meta.url))));

test.each(['dense', 'sparse'])('chunks that the release stored load into a %s grid', (storage) => {
  expect(voxelsOf(restore(new kinevox.VoxelScene(), stored.chunks, storage))).toEqual(stored.voxels);
});

test('chunks, dense buffers and beatmap instances have the layouts of the release', () => {
  const { instances, ...words } = storedBy(kinevox);
  expect({ ...words, instances: stored.instances }).toEqual(stored);
  expect(instances).toEqual(stored.instances.map((value) => expect.closeTo(value, 5)));
});
