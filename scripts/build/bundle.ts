import { chmodSync, copyFileSync, mkdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { type BuildOptions, build, type Plugin } from 'esbuild';
import { MODULE_NAMES } from '../../bindings/core/kernel.js';
import { deferLibraries } from './deferred.js';
import { ENTRY_POINTS } from './entry-points.js';
import { FLOOR } from './floor.js';
import { writeWorkerdEntries } from './workerd.js';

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

/** The commands import the built entry points. One build of both would cut the library into many more files. */
const importLibrary: Plugin = {
  name: 'import-library',
  setup(bundler) {
    const names = new Map(Object.entries(ENTRY_POINTS).map(([name, source]) => [resolve(source), name]));
    bundler.onResolve({ filter: /^\..*\/index\.js$/ }, ({ path, resolveDir }) => {
      const name = names.get(resolve(resolveDir, path).replace(/js$/, 'ts'));
      return name === undefined ? undefined : { path: `kinevox/${name}`, external: true };
    });
    // The commands share this file with the library's maps, and a second KinevoxError would fail `instanceof`.
    bundler.onResolve({ filter: /^\.\/errors\.js$/ }, ({ importer }) =>
      importer === resolve('bindings/core/zip.ts') ? { path: 'kinevox/beatmap', external: true } : undefined,
    );
  },
};

/** Writes the JavaScript and the raw modules of the package into dist/. */
export async function bundlePackage(): Promise<void> {
  const { metafile } = await build({ ...COMMON, entryPoints: ENTRY_POINTS, outdir: 'dist', metafile: true });
  await build({
    ...COMMON,
    entryPoints: { cli: 'bindings/cli/main.ts' },
    outdir: 'dist',
    chunkNames: 'cli/[name]-[hash]',
    plugins: [importLibrary],
  });
  chmodSync('dist/cli.js', 0o755);
  mkdirSync('dist/wasm', { recursive: true });
  for (const name of MODULE_NAMES) copyFileSync(`build/${name}.wasm`, `dist/wasm/${name}.wasm`);
  writeWorkerdEntries(metafile);
}
