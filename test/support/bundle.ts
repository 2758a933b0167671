import { build } from 'esbuild';
import { ROOT } from './cli.js';

/** Bundles files of the built package in memory, as an application would, and leaves other packages as imports. */
export function bundleBuilt(entryPoints, options = {}) {
  return build({
    absWorkingDir: ROOT,
    entryPoints,
    bundle: true,
    format: 'esm',
    packages: 'external',
    metafile: true,
    outdir: 'out',
    write: false,
    logLevel: 'error',
    ...options,
  });
}
