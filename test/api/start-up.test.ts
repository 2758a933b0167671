import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { SIZE_BUDGETS } from '../../scripts/build/sizes.js';
import { bundleBuilt } from '../support/bundle.js';
import { ROOT } from '../support/cli.js';

const { exports } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
const entryPoints = Object.values(exports).filter(({ types }) => types);

test('every entry point has a size budget', () => {
  const names = entryPoints.map((conditions) => basename(conditions.default, '.js'));
  expect(Object.keys(SIZE_BUDGETS).sort()).toEqual(names.sort());
});

test('importing an entry point loads no library, and the zip library comes only on demand', async () => {
  // kinevox/three imports its peer, and has a test of its own.
  const paths = entryPoints.map((conditions) => conditions.default).filter((path) => path !== './dist/three.js');
  const { metafile } = await bundleBuilt(paths);
  const imports = Object.values(metafile.inputs).flatMap((input) => input.imports);
  const libraries = imports.filter(({ path, external }) => external && !/^(\.|node:)/.test(path));
  expect([...new Set(libraries.map(({ kind, path }) => `${kind} ${path}`))]).toEqual([
    'dynamic-import @zip.js/zip.js/lib/zip-core-native.js',
  ]);
});
