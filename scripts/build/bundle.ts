import { chmodSync, copyFileSync, mkdirSync } from 'node:fs';
import { basename } from 'node:path';
import { type BuildOptions, build, type Plugin } from 'esbuild';
import { MODULE_NAMES } from '../../bindings/core/kernel.js';
import { deferLibraries } from './deferred.js';
import { FLOOR } from './floor.js';

const ENTRY_POINTS = {
  index: 'bindings/index.ts',
  ...Object.fromEntries([...MODULE_NAMES, 'gpu'].map((name) => [name, `bindings/${name}/index.ts`])),
};

export const ASSET_LOADERS = { '.wasm': 'base64', '.wgsl': 'text' } as const;

// A few files load faster than a file per module, and shared chunks keep one Arena class for all entry points.
const COMMON = {
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'neutral',
  target: FLOOR,
  packages: 'external',
  // Inlines the named constants, which bundling would leave as variables.
  minifySyntax: true,
  // Whitespace is not minified, which would drop the marks that let a user's bundler leave a kernel or a shader out.
  plugins: [deferLibraries],
  sourcemap: true,
  sourcesContent: false,
  chunkNames: 'chunks/[name]-[hash]',
  loader: ASSET_LOADERS,
} satisfies BuildOptions;

/** workerd compiles WebAssembly only from imported files. */
const importWasmFiles: Plugin = {
  name: 'import-wasm-files',
  setup(bundler) {
    bundler.onResolve({ filter: /\.wasm$/ }, ({ path }) => ({ path: `../wasm/${basename(path)}`, external: true }));
  },
};

/** Writes the JavaScript and the raw modules of the package into dist/. */
export async function bundlePackage(): Promise<void> {
  await build({ ...COMMON, entryPoints: ENTRY_POINTS, outdir: 'dist' });
  // Built apart, since sharing with the commands would cut the library into many more files to import.
  await build({
    ...COMMON,
    entryPoints: { cli: 'bindings/cli/main.ts' },
    outdir: 'dist',
    chunkNames: 'cli/[name]-[hash]',
  });
  chmodSync('dist/cli.js', 0o755);
  await build({
    ...COMMON,
    entryPoints: ENTRY_POINTS,
    outdir: 'dist/workerd',
    chunkNames: '[name]-[hash]',
    plugins: [deferLibraries, importWasmFiles],
  });
  mkdirSync('dist/wasm', { recursive: true });
  for (const name of MODULE_NAMES) copyFileSync(`build/${name}.wasm`, `dist/wasm/${name}.wasm`);
}
