import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { ASSET_LOADERS } from '../../scripts/build/bundle.js';
import { ROOT } from '../support/cli.js';

const MAY_IMPORT = {
  lpvec3: [],
  packets: ['lpvec3'],
  points: [],
  animation: ['points'],
  beatmap: ['points'],
  voxel: [],
  gpu: ['voxel', 'points', 'animation'],
};

test.each(Object.entries(MAY_IMPORT))('%s imports only core and %j, and nothing from node:', async (name, allowed) => {
  const { metafile } = await build({
    absWorkingDir: ROOT,
    entryPoints: [`bindings/${name}/index.ts`],
    bundle: true,
    format: 'esm',
    packages: 'external',
    loader: ASSET_LOADERS,
    metafile: true,
    write: false,
  });
  const folders = new Set(Object.keys(metafile.inputs).map((path) => path.split(/[/.]/)[1]));
  expect([...folders].sort()).toEqual(['core', name, ...allowed].sort());
  const imported = Object.values(metafile.inputs).flatMap(({ imports }) => imports.map(({ path }) => path));
  expect(imported.filter((path) => path.startsWith('node:'))).toEqual([]);
});
