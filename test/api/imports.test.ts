import { readdirSync, readFileSync } from 'node:fs';
import { join, posix, sep } from 'node:path';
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

// Read from the text, since a bundler drops the imports of types.
const RELATIVE_IMPORT = /(?:\bfrom|\bimport)\s*\(?'(\.[^']*)'/g;

/** For each source file, the others that it imports. */
function importGraph() {
  const files = ['bindings', 'assembly', 'bench', 'examples', 'scripts']
    .flatMap((top) => readdirSync(join(ROOT, top), { recursive: true }).map((name) => `${top}/${name}`))
    .map((file) => file.replaceAll(sep, '/'))
    .filter((file) => /\.[jt]s$/.test(file) && !file.includes('node_modules'));
  const byStem = new Map(files.map((file) => [file.slice(0, -3), file]));
  const importsOf = (file) =>
    [...readFileSync(join(ROOT, file), 'utf8').matchAll(RELATIVE_IMPORT)].flatMap(([, path]) => {
      const stem = posix.join(posix.dirname(file), path).replace(/\.[jt]s$/, '');
      return byStem.get(stem) ?? byStem.get(`${stem}/index`) ?? [];
    });
  return new Map(files.map((file) => [file, importsOf(file)]));
}

function cyclesOf(graph) {
  const [cycles, done] = [[], new Set()];
  function visit(file, chain) {
    if (chain.includes(file)) cycles.push([...chain.slice(chain.indexOf(file)), file].join(' > '));
    else if (!done.has(file)) {
      for (const next of graph.get(file)) visit(next, [...chain, file]);
      done.add(file);
    }
  }
  for (const file of graph.keys()) visit(file, []);
  return cycles;
}

const graph = importGraph();

test('the command line imports only entry points and core', () => {
  const imported = [...graph].flatMap(([file, imports]) => (file.startsWith('bindings/cli/') ? imports : []));
  const entryPoints = [...Object.keys(MAY_IMPORT), 'minecraft'].map((name) => `bindings/${name}/index.ts`);
  expect(imported).toContain('bindings/voxel/index.ts');
  expect(imported.filter((file) => !/^bindings\/(cli|core)\//.test(file) && !entryPoints.includes(file))).toEqual([]);
});

test('kinevox/minecraft-protocol imports only the entry point of packets, and core', () => {
  const folder = 'bindings/minecraft-protocol/';
  const imported = [...graph].flatMap(([file, imports]) => (file.startsWith(folder) ? imports : []));
  const others = imported.filter((file) => !/^\w+\/(minecraft-protocol|core)\//.test(file));
  expect(others.filter((file) => file !== 'bindings/packets/index.ts')).toEqual([]);
});

test('kinevox/minecraft imports only the entry points of packets and voxel, and core', () => {
  const imported = [...graph].flatMap(([file, imports]) => (file.startsWith('bindings/minecraft/') ? imports : []));
  const others = imported.filter((file) => !/^\w+\/(minecraft|core)\//.test(file));
  expect(others.filter((file) => !/^bindings\/(packets|voxel)\/index\.ts$/.test(file))).toEqual([]);
});

test('kinevox/three imports only the entry points of animation, voxel and gpu, and core', () => {
  const imported = [...graph].flatMap(([file, imports]) => (file.startsWith('bindings/three/') ? imports : []));
  const others = new Set(imported.filter((file) => !/^bindings\/(three|core)\//.test(file)));
  expect([...others].sort()).toEqual(['animation', 'gpu', 'voxel'].map((name) => `bindings/${name}/index.ts`));
});

test('the benchmark may import the scripts, and they never import it', () => {
  const imported = [...graph].flatMap(([file, imports]) => (file.startsWith('scripts/') ? imports : []));
  expect(imported).toContain('scripts/build/bundle.ts');
  expect(imported.filter((file) => file.startsWith('bench/'))).toEqual([]);
});

test('no file imports itself through others, not even for a type', () => {
  expect(cyclesOf(new Map(Object.entries({ a: ['b'], b: ['a'] })))).toEqual(['a > b > a']);
  expect(cyclesOf(graph)).toEqual([]);
});
