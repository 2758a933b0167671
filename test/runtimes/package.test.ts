import { cpSync, existsSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, inject, onTestFinished, test } from 'vitest';
import { ROOT, scratchFolder } from '../support/cli.js';
import { sampleFiles } from '../voxel/files/sample-files.js';
import { installFrom, run, SUCCESS } from './project.js';

const consumer = inject('consumer');
const packedFiles = inject('packedFiles');
const readPacked = (path) => readFileSync(join(consumer, 'node_modules/kinevox', path), 'utf8');

function expectMainJob(folder) {
  expect(run(process.execPath, ['import.js'], folder)).toBe(SUCCESS);
  for (const peer of ['node_modules/three', 'bench/node_modules/minecraft-protocol']) {
    symlinkSync(join(ROOT, peer), join(folder, 'node_modules', posix.basename(peer)), 'junction');
  }
  expect(run(process.execPath, ['adapters.js'], folder)).toBe(SUCCESS);
  const bin = join(folder, 'node_modules/.bin/kinevox');
  expect(run(bin, ['lpvec3', 'encode', '1', '0', '-1'], folder)).toContain('f1ff0000ffff');
  writeFileSync(join(folder, 'model.vox'), sampleFiles()['model.vox']);
  expect(run(bin, ['render', 'model.vox', '-o', 'model.png', '--size', '64x48'], folder)).toContain('WASM');
  expect(readFileSync(join(folder, 'model.png'), 'latin1').slice(1, 4)).toBe('PNG');
}

test('the library and the command work from the tarball', () => {
  expectMainJob(consumer);
});

test('they work from a git URL', { timeout: 300_000 }, () => {
  const folder = installFrom(`git+${pathToFileURL(ROOT).href.replace(/\/$/, '')}`);
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  expectMainJob(folder);
});

test('publint and are-the-types-wrong find nothing', () => {
  const tool = (name) => join(ROOT, 'node_modules/.bin', name);
  expect(run(tool('publint'), ['--strict', inject('tarball')])).toContain('All good');
  expect(run(tool('attw'), ['--profile', 'esm-only', '--no-definitely-typed', inject('tarball')])).toContain(
    'kinevox/voxel',
  );
});

test('the package has sources for its maps, doc comments, and no test data', () => {
  const maps = packedFiles.filter((path) => path.endsWith('.map') && !path.startsWith('dist/viewer/'));
  const sources = maps.flatMap((path) =>
    JSON.parse(readPacked(path)).sources.map((source) => posix.join(posix.dirname(path), source)),
  );
  const ours = sources.filter((path) => !path.startsWith('node_modules/') && !path.endsWith('.wasm'));
  expect(ours).toContain('bindings/core/arena.ts');
  expect(ours.filter((path) => !packedFiles.includes(path))).toEqual([]);
  expect(readPacked('dist/types/bindings/core/arena.d.ts')).toContain('@example');
  expect(packedFiles.filter((path) => /^(test|bench)\/|\.(vox|vxl|dat|mcpr)$/.test(path))).toEqual([]);
});

test('dist stays within 5.5 MB, and has the notices of what is linked into it', () => {
  const sizes = packedFiles
    .filter((path) => path.startsWith('dist/'))
    .map((path) => statSync(join(consumer, 'node_modules/kinevox', path)).size);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThanOrEqual(5_500_000);
  for (const holder of ['Sun Microsystems', 'musl', 'AssemblyScript', 'ViaVersion'])
    expect(readPacked('dist/NOTICES.txt')).toContain(holder);
});

const COMPILERS = [
  ['5.9', 'test/runtimes/node_modules/typescript-5/bin/tsc'],
  ['7', 'node_modules/typescript/bin/tsc'],
];

test.each(COMPILERS)('TypeScript %s compiles a consumer, with WebGPU types only for kinevox/gpu', (_, compiler) => {
  const folder = scratchFolder();
  cpSync(consumer, folder, { recursive: true });
  const compile = (file, compilerOptions) => {
    const shared = { strict: true, noEmit: true, target: 'es2022', module: 'nodenext', types: [] };
    const config = { compilerOptions: { ...shared, ...compilerOptions }, files: [file] };
    writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify(config));
    return run(process.execPath, [join(ROOT, compiler)], folder);
  };
  expect(existsSync(join(folder, 'node_modules/@webgpu'))).toBe(false);
  expect(compile('types.ts', {})).toBe('');
  expect(compile('types.ts', { module: 'preserve', moduleResolution: 'bundler' })).toBe('');
  expect(
    compile('types.ts', { lib: ['es2022'], types: ['node'], typeRoots: [join(ROOT, 'node_modules/@types')] }),
  ).toBe('');
  cpSync(join(ROOT, 'node_modules/@webgpu'), join(folder, 'node_modules/@webgpu'), { recursive: true });
  // @webgpu/types itself clashes with the WebGPU types that TypeScript 7 has built in.
  expect(compile('gpu-types.ts', { types: ['@webgpu/types'], skipLibCheck: true })).toBe('');
});
