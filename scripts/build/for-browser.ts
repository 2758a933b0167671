import { readFile } from 'node:fs/promises';
import { type BuildOptions, build, type Plugin, transform } from 'esbuild';
import { ASSET_LOADERS } from './bundle.js';
import { FLOOR } from './floor.js';

// `kinevox/NAME` resolves to the sources through tsconfig.json.
export const FOR_BROWSER = {
  bundle: true,
  format: 'esm',
  target: FLOOR,
  loader: ASSET_LOADERS,
  metafile: true,
} satisfies BuildOptions;

/** Bundling turns a top-level `const` into `var`, which would slow the JS baselines. This marks each for restoring. */
const markConstants: Plugin = {
  name: 'mark-constants',
  setup(bundler) {
    bundler.onLoad({ filter: /[\\/]bench[\\/]baselines[\\/].*\.ts$/ }, async ({ path }) => ({
      contents: (await readFile(path, 'utf8')).replace(/^(?:export )?const (\w+)/gm, '//! const $1\n$&'),
      loader: 'ts',
    }));
  },
};

/** Bundles a script that runs the benchmark's suites. `inputs` are the files that went into it. */
export async function bundleBenchmark(entryPoint: string): Promise<{ code: string; inputs: string[] }> {
  const { outputFiles, metafile } = await build({
    ...FOR_BROWSER,
    entryPoints: [entryPoint],
    plugins: [markConstants],
    legalComments: 'inline',
    write: false,
  });
  const restored = outputFiles[0].text.replace(/^\/\/! const (\w+)\n(?:var (\1\d*) =)?/gm, (_, __, name?: string) =>
    name ? `const ${name} =` : '',
  );
  const { code } = await transform(restored, { format: 'esm', minify: true });
  return { code, inputs: Object.keys(metafile.inputs) };
}
