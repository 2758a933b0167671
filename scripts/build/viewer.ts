import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { build } from 'esbuild';
import { ASSET_LOADERS } from './bundle.js';
import { bundleBenchmark, FOR_BROWSER } from './for-browser.js';
import { licensesOf } from './licenses.js';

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
  const others = await licensesOf([...Object.keys(metafile.inputs), ...benchmark.inputs]);
  const [license, notices] = await Promise.all(['LICENSE', 'dist/NOTICES.txt'].map((path) => readFile(path, 'utf8')));
  await writeFile('dist/viewer/licenses.txt', `kinevox\n\n${license}\n${notices}${others}`);
}
