import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { ROOT } from '../support/cli.js';
import { publicSignatures, publicSurface } from './surface.js';

const recorded = readFileSync(new URL('surface.txt', import.meta.url), 'utf8')
  .trimEnd()
  .split('\n');
const surface = publicSurface();
const built = (name) => import(pathToFileURL(`${ROOT}dist/${name}.js`).href);
const PARTS = ['lpvec3', 'packets', 'points', 'animation', 'beatmap', 'voxel'];

test('nothing that was offered is gone', () => {
  expect(recorded.filter((line) => !surface.includes(line))).toEqual([]);
});

// `vitest --update` records both files. A name that goes is removed by hand, with an upgrade step in the changelog.
test('whatever is offered was added to surface.txt on purpose', async () => {
  const lines = [...new Set([...recorded, ...surface])].sort();
  await expect(`${lines.join('\n')}\n`).toMatchFileSnapshot('surface.txt');
});

test('no signature changes unseen', async () => {
  await expect(publicSignatures()).toMatchFileSnapshot('signatures.txt');
});

test.each([...PARTS, 'gpu'])(
  'kinevox/%s exports only declared values, and the one Arena and KinevoxError',
  async (name) => {
    const [root, entry] = [await built('index'), await built(name)];
    expect(Object.keys(entry).filter((key) => !recorded.includes(`kinevox/${name} ${key}`))).toEqual([]);
    expect([entry.Arena, entry.KinevoxError]).toEqual([root.Arena, root.KinevoxError]);
    if (name !== 'gpu') expect(Object.keys(entry).filter((key) => root[key] !== entry[key])).toEqual([]);
  },
);
