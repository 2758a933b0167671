import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { build } from 'esbuild';
import { bundleScripts, FOR_BROWSER } from './for-browser.js';
import { licensesOf } from './licenses.js';

const outdir = 'dist/viewer';
const inViewer = (...names: string[]) => names.map((name) => `examples/viewer/${name}`);

/** Writes dist/viewer/, a folder that any web server can serve. */
export async function bundleViewer(): Promise<void> {
  await build({
    ...FOR_BROWSER,
    entryPoints: inViewer('index.html', 'icon.svg', 'style.css'),
    loader: { '.html': 'copy', '.svg': 'copy' },
    outdir,
    minify: true,
  });
  // Built together, so that the page and its worker share one copy of the library.
  const entryPoints = inViewer('main.ts', 'benchmark/worker.ts');
  const { files, inputs } = await bundleScripts({
    entryPoints,
    outdir,
    splitting: true,
    chunkNames: 'chunks/[name]-[hash]',
  });
  for (const { path, code } of files) {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, code);
  }
  const [license, notices] = await Promise.all(['LICENSE', 'dist/NOTICES.txt'].map((path) => readFile(path, 'utf8')));
  await writeFile(`${outdir}/licenses.txt`, `kinevox\n\n${license}\n${notices}${await licensesOf(inputs)}`);
}
