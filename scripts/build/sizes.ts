import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';

/** Bytes that an entry point may add to an application, bundled, minified and gzipped. */
export const SIZE_BUDGETS: Record<string, number> = {
  index: 330_000,
  lpvec3: 9000,
  packets: 60_000,
  points: 25_000,
  animation: 40_000,
  beatmap: 90_000,
  voxel: 140_000,
  minecraft: 190_000,
  gpu: 135_000,
  'minecraft-protocol': 55_000,
  three: 55_000,
};

export async function gzippedSize(entryPoint: string): Promise<number> {
  const { outputFiles } = await build({
    entryPoints: [`dist/${entryPoint}.js`],
    bundle: true,
    minify: true,
    format: 'esm',
    write: false,
    // The first is loaded only for a zip, and the second only for a VoxelLayer.
    external: ['@zip.js/*', './chunks/voxel-picture-*', 'node:*', 'three'],
    // Chunks import each other for order alone, which `sideEffects: false` rightly drops.
    logOverride: { 'ignored-bare-import': 'silent' },
  });
  return gzipSync(outputFiles[0].contents).length;
}

export async function enforceSizeBudgets(): Promise<void> {
  // A build for profiling keeps function names, and is never published.
  if (process.env.KINEVOX_PROFILE) return;
  for (const [entryPoint, budget] of Object.entries(SIZE_BUDGETS)) {
    const size = await gzippedSize(entryPoint);
    if (size >= budget) throw new Error(`kinevox/${entryPoint} is ${size} bytes gzipped; it must stay under ${budget}`);
  }
}
