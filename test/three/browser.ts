import { basename, relative } from 'node:path';
import { build } from 'esbuild';
import { afterAll, onTestFinished } from 'vitest';
import { findChromium } from '../../bindings/cli/webgpu/chromium.js';
import { launchChromium, NO_CHROMIUM_ADVICE, servePage } from '../../scripts/browser.js';
import { FOR_BROWSER } from '../../scripts/build/for-browser.js';
import { skipWithout } from '../support/gpu.js';

/** SwiftShader says this of every read-back. */
const HARMLESS = /GPU stall due to ReadPixels|KHR_parallel_shader_compile/;

/** KINEVOX_THREE may name the folder of another version of three.js. */
const otherThree = {
  name: 'other-three',
  setup(bundler) {
    const folder = process.env.KINEVOX_THREE;
    if (!folder) return;
    // A package can import itself by its name.
    bundler.onResolve({ filter: /^three($|\/)/ }, ({ path, kind, resolveDir }) =>
      resolveDir.startsWith(folder) ? undefined : bundler.resolve(path, { kind, resolveDir: folder }),
    );
  },
};

let browser: ReturnType<typeof launchChromium> | undefined;
afterAll(async () => (await browser)?.close());

/** Opens a page that runs `entryPoint`, split into chunks as in an application. Its exports are `globalThis.loaded`. */
export async function openPage(context, entryPoint, { viewport, markup }) {
  if (findChromium() === undefined) return skipWithout(context, NO_CHROMIUM_ADVICE);
  const { outputFiles } = await build({
    ...FOR_BROWSER,
    entryPoints: [entryPoint],
    plugins: [otherThree],
    splitting: true,
    outdir: 'out',
    write: false,
  });
  const scripts = Object.fromEntries(outputFiles.map(({ path, text }) => [`/out/${relative('out', path)}`, text]));
  const main = `/out/${basename(entryPoint).replace(/\.ts$/, '.js')}`;
  const server = await servePage(scripts, {}, markup ?? `<body><script>loaded = import('${main}')</script>`);
  onTestFinished(() => void server.close());
  browser ??= launchChromium();
  const page = await (await browser).newPage({ viewport });
  onTestFinished(() => page.close());
  page.setDefaultTimeout(100_000);
  const [complaints, requested] = [[], []];
  page.on('pageerror', (error) => complaints.push(error.message));
  page.on('console', (message) => {
    if (['error', 'warning'].includes(message.type()) && !HARMLESS.test(message.text()))
      complaints.push(message.text());
  });
  page.on('request', (request) => requested.push(new URL(request.url()).pathname));
  await page.goto(server.url);
  const downloaded = () => requested.map((path) => scripts[path] ?? '').join('');
  return { page, complaints, downloaded };
}
