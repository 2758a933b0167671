import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { expect, inject, onTestFinished, test } from 'vitest';
import { findChromium } from '../../bindings/cli/webgpu/chromium.js';
import { launchChromium, NO_CHROMIUM_ADVICE, servePage } from '../../scripts/browser.js';
import { ROOT, scratchFolder } from '../support/cli.js';
import { skipWithout } from '../support/gpu.js';
import { run, SUCCESS } from './project.js';

const consumer = inject('consumer');

/** Loads /page.js in Chromium under a content security policy, and returns what the smoke test said. */
async function outcomeOf(scripts, scriptPolicy, context) {
  if (findChromium() === undefined) skipWithout(context, NO_CHROMIUM_ADVICE);
  const site = await servePage(scripts, { 'content-security-policy': `script-src ${scriptPolicy}` });
  const browser = await launchChromium();
  onTestFinished(async () => {
    await browser.close();
    site.close();
  });
  const page = await browser.newPage();
  await page.goto(site.url);
  await page.addScriptTag({ url: '/page.js', type: 'module' });
  return `${await page.evaluate(() => globalThis.outcome)}\n`;
}

async function bundledByEsbuild() {
  const options = { entryPoints: [join(consumer, 'page.js')], bundle: true, minify: true, format: 'esm', write: false };
  return { '/page.js': (await build(options)).outputFiles[0].text };
}

test('Chromium runs it under a strict policy that allows WASM', async (context) => {
  expect(await outcomeOf(await bundledByEsbuild(), "'self' 'wasm-unsafe-eval'", context)).toBe(SUCCESS);
});

test('a policy that forbids WASM is explained', async (context) => {
  expect(await outcomeOf(await bundledByEsbuild(), "'self'", context)).toMatch(/^wasm-blocked: .*'wasm-unsafe-eval'/);
});

test('a Vite build runs', async (context) => {
  const outDir = scratchFolder();
  const output = { entryFileNames: '[name].js', chunkFileNames: '[name]-[hash].js' };
  const config = { build: { outDir, rolldownOptions: { input: 'page.js', output } } };
  writeFileSync(join(consumer, 'vite.config.js'), `export default ${JSON.stringify(config)};`);
  run(join(ROOT, 'test/runtimes/node_modules/.bin/vite'), ['build'], consumer);
  const scripts = readdirSync(outDir).map((name) => [`/${name}`, readFileSync(join(outDir, name), 'utf8')]);
  expect(await outcomeOf(Object.fromEntries(scripts), "'self' 'wasm-unsafe-eval'", context)).toBe(SUCCESS);
});
