import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { ROOT } from '../../support/cli.js';

/** Text that only one part of the package holds. */
const MARKS = { curves: 'fn kinevoxSample(', marcher: 'fn kinevoxTrace(', heck: 'splineCatmullRom', wasm: 'AGFzbQ' };

test.each([
  ['GpuCurves', ['curves']],
  ['CURVES_WGSL', ['curves']],
  ['GpuScene', ['marcher', 'wasm']],
])('an application that imports %s gets only %j', async (name, parts) => {
  const { outputFiles } = await build({
    stdin: { contents: `export { ${name} } from './dist/gpu.js';`, resolveDir: ROOT },
    bundle: true,
    format: 'esm',
    write: false,
    logOverride: { 'ignored-bare-import': 'silent' },
  });
  expect(Object.keys(MARKS).filter((part) => outputFiles[0].text.includes(MARKS[part]))).toEqual(parts);
});
