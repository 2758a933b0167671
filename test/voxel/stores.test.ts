// The choice between the dense and the sparse store stays in a few files.
import { readdirSync, readFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { VoxelScene } from 'kinevox/voxel';
import { expect, test } from 'vitest';
import { stateOf } from '../../bindings/voxel/storage/scene-state.js';
import { ROOT } from '../support/cli.js';

/** The source files under a folder that have a match outside their comments. */
function filesWith(folder, pattern) {
  const names = readdirSync(join(ROOT, folder), { recursive: true }).filter((name) => name.endsWith('.ts'));
  const codeOf = (name) => readFileSync(join(ROOT, folder, name), 'utf8').replace(/\/\*[\s\S]*?\*\/|\/\/.*/g, '');
  return names
    .filter((name) => pattern.test(codeOf(name)))
    .map((name) => name.replaceAll(sep, '/'))
    .sort();
}

test('of the kernels, only the lookups and the inner loops that are written for each store ask for it', () => {
  expect(filesWith('assembly/voxel', /\bisSparse\b/)).toEqual([
    'collision/mover/patch/gather.ts',
    'collision/search.ts',
    'march/levels.ts',
    'march/march.ts',
    'march/walk.ts',
    'query/lookup.ts',
    'storage/open-grid.ts',
  ]);
});

test('a scene knows which stores its grids have', () => {
  const scene = new VoxelScene();
  const stores = () => ['dense', 'sparse'].filter((storage) => stateOf(scene).hasGridOf(storage));
  const grids = ['sparse', 'dense', 'sparse'].map((storage) =>
    scene.addGrid({ vsid: 1, poolDims: [1, 1, 1], storage }),
  );
  const seen = grids.map((grid) => {
    const before = stores();
    scene.removeGrid(grid);
    return before;
  });
  expect([...seen, stores()]).toEqual([['dense', 'sparse'], ['dense', 'sparse'], ['sparse'], []]);
});
