// Each file is stripped of its types by itself. Bundling would turn `const` into `var` and slow the JS baselines.
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { transform } from 'esbuild';

/** @type {Record<string, import('esbuild').Loader>} */
const LOADERS = { ts: 'ts', wasm: 'base64', wgsl: 'text' };

/** @type {import('node:module').ResolveHook} */
export function resolve(specifier, context, nextResolve) {
  // The built package, also from bench/, whose own package.json hides the self-reference.
  if (/^kinevox(\/|$)/.test(specifier)) return nextResolve(specifier, { ...context, parentURL: import.meta.url });
  if (specifier.startsWith('.') && specifier.endsWith('.js') && context.parentURL?.endsWith('.ts')) {
    const source = new URL(specifier.replace(/\.js$/, '.ts'), context.parentURL);
    if (existsSync(source)) return { url: source.href, shortCircuit: true };
  }
  return nextResolve(specifier, context);
}

/** @type {import('node:module').LoadHook} */
export async function load(url, context, nextLoad) {
  const loader = url.startsWith('file:') && LOADERS[url.slice(url.lastIndexOf('.') + 1)];
  if (!loader) return nextLoad(url, context);
  const sourcefile = fileURLToPath(url);
  const options = /** @type {const} */ ({ format: 'esm', target: 'node20.19', sourcemap: 'inline' });
  const { code } = await transform(await readFile(sourcefile), { ...options, loader, sourcefile });
  return { format: 'module', source: code, shortCircuit: true };
}
