import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { build } from 'esbuild';
import { ASSET_LOADERS } from './bundle.js';
import { bundleBenchmark, FOR_BROWSER } from './for-browser.js';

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
    ...FOR_BROWSER,
    entryPoints: ['index.html', 'icon.svg', 'style.css', 'main.ts'].map((name) => `examples/viewer/${name}`),
    loader: { ...ASSET_LOADERS, '.html': 'copy', '.svg': 'copy' },
    outdir: 'dist/viewer',
    splitting: true,
    chunkNames: 'chunks/[name]-[hash]',
    minify: true,
  });
  const benchmark = await bundleBenchmark('examples/viewer/benchmark/worker.ts');
  await mkdir('dist/viewer/benchmark', { recursive: true });
  await writeFile('dist/viewer/benchmark/worker.js', benchmark.code);
  await writeLicenses([...Object.keys(metafile.inputs), ...benchmark.inputs]);
}
