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

async function restoreConstants(code: string): Promise<string> {
  const restored = code.replace(/^\/\/! const (\w+)\n(?:var (\1\d*) =)?/gm, (_, __, name?: string) =>
    name ? `const ${name} =` : '',
  );
  return (await transform(restored, { format: 'esm', target: FLOOR, minify: true })).code;
}

/** Bundles and minifies scripts, which may run the benchmark's suites. `inputs` are the files that went into them. */
export async function bundleScripts(options: BuildOptions) {
  const { outputFiles, metafile } = await build({
    ...options,
    ...FOR_BROWSER,
    plugins: [markConstants],
    legalComments: 'inline',
    write: false,
  });
  const files = await Promise.all(
    outputFiles.map(async ({ path, text }) => ({ path, code: await restoreConstants(text) })),
  );
  return { files, inputs: Object.keys(metafile.inputs) };
}
