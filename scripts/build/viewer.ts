import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { type BuildOptions, build, type Plugin, transform } from 'esbuild';
import { ASSET_LOADERS } from './bundle.js';

// `kinevox/NAME` resolves to the sources through tsconfig.json.
const COMMON = {
  bundle: true,
  format: 'esm',
  target: 'es2022',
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

/** Returns the files that went into it. */
async function bundleBenchmark(): Promise<string[]> {
  const { outputFiles, metafile } = await build({
    ...COMMON,
    entryPoints: ['examples/viewer/benchmark/worker.ts'],
    plugins: [markConstants],
    legalComments: 'inline',
    write: false,
  });
  const restored = outputFiles[0].text.replace(/^\/\/! const (\w+)\n(?:var (\1\d*) =)?/gm, (_, __, name?: string) =>
    name ? `const ${name} =` : '',
  );
  await mkdir('dist/viewer/benchmark', { recursive: true });
  await writeFile('dist/viewer/benchmark/worker.js', (await transform(restored, { format: 'esm', minify: true })).code);
  return Object.keys(metafile.inputs);
}

/** The bundles contain other packages, whose licences ask that their text goes along. */
async function writeLicenses(inputs: string[]): Promise<void> {
  const matches = inputs.map((path) => path.match(/^.*node_modules\/((?:@[^/]+\/)?[^/]+)/));
  const folders = new Map(matches.flatMap((match) => (match ? [[match[1], match[0]]] : [])));
  let text = `kinevox\n\n${await readFile('LICENSE', 'utf8')}`;
  for (const [name, folder] of [...folders].sort()) {
    const file = (await readdir(folder)).find((entry) => /^licen[sc]e/i.test(entry));
    if (file === undefined) throw new Error(`${folder} has no licence file`);
    text += `\n\n${name}\n\n${await readFile(`${folder}/${file}`, 'utf8')}`;
  }
  await writeFile('dist/viewer/licenses.txt', text);
}

/** Writes dist/viewer/, a folder that any web server can serve. */
export async function bundleViewer(): Promise<void> {
  const { metafile } = await build({
    ...COMMON,
    entryPoints: ['index.html', 'icon.svg', 'style.css', 'main.ts'].map((name) => `examples/viewer/${name}`),
    loader: { ...ASSET_LOADERS, '.html': 'copy', '.svg': 'copy' },
    outdir: 'dist/viewer',
    splitting: true,
    chunkNames: 'chunks/[name]-[hash]',
    minify: true,
  });
  await writeLicenses([...Object.keys(metafile.inputs), ...(await bundleBenchmark())]);
}
