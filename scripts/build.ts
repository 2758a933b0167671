import { existsSync, readdirSync, rmSync } from 'node:fs';
import { bundlePackage } from './build/bundle.js';
import { writeDeclarations } from './build/declarations.js';
import { writeNotices } from './build/notices.js';
import { enforceSizeBudgets } from './build/sizes.js';
import { isFresh, writeStamp } from './build/stamps.js';
import { bundleViewer } from './build/viewer.js';
import { buildWasm } from './build/wasm.js';

const SOURCE_FOLDERS = ['assembly', 'bindings', 'bench', 'examples', 'scripts'];
const SOURCE_FILES = [
  'package.json',
  'package-lock.json',
  'asconfig.json',
  'tsconfig.json',
  'tsconfig.build.json',
  'LICENSE',
];

function filesIn(folder: string): string[] {
  const entries = readdirSync(folder, { withFileTypes: true }).filter(({ name }) => name !== 'node_modules');
  return entries.flatMap((entry) =>
    entry.isDirectory() ? filesIn(`${folder}/${entry.name}`) : `${folder}/${entry.name}`,
  );
}

await buildWasm();
// Every script builds first. Leaving a fresh dist/ alone lets several of them run side by side.
const sources = [...SOURCE_FILES, ...SOURCE_FOLDERS.flatMap(filesIn)];
if (!isFresh('dist', sources) || !existsSync('dist/types')) {
  for (const path of ['build/dist.json', 'dist']) rmSync(path, { recursive: true, force: true });
  await bundlePackage();
  await writeNotices();
  await bundleViewer();
  writeDeclarations();
  await enforceSizeBudgets();
  writeStamp('dist', sources);
}
