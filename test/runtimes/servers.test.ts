import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { describe, expect, inject, test } from 'vitest';
import { findSwiftShader } from '../../bindings/cli/webgpu/chromium.js';
import { ROOT, scratchFolder } from '../support/cli.js';
import { skipWithout } from '../support/gpu.js';
import { condaProgram } from './conda.js';
import { run, SUCCESS } from './project.js';

const consumer = inject('consumer');
const runtime = (name) => join(ROOT, 'test/runtimes/node_modules/.bin', name);
const NEWER_NODES = [24, 26];

function expectNodeWorks(node) {
  for (const script of ['import.js', 'require.cjs', 'thread.js']) expect(run(node, [script], consumer)).toBe(SUCCESS);
}

describe('Node runs it by import, by require and in a worker thread', () => {
  test(`this one, ${process.version}`, () => expectNodeWorks(process.execPath));

  test.for(NEWER_NODES)('version %i', (major, context) => {
    const node = condaProgram(`nodejs=${major}`, 'node', context);
    expect(run(node, ['--version'])).toContain(`v${major}.`);
    expectNodeWorks(node);
  });
});

test('Deno runs it with no permissions', () => {
  expect(run(runtime('deno'), ['run', '--quiet', '--no-prompt', '--cached-only', 'import.js'], consumer)).toBe(SUCCESS);
});

test('Deno runs every shader, which puts the WGSL through naga, as Firefox does', (context) => {
  const driver = findSwiftShader();
  if (driver === undefined) return skipWithout(context, 'no Chromium, whose SwiftShader is the adapter here');
  const flags = ['run', '--quiet', '--no-prompt', '--cached-only', '--unstable-webgpu'];
  const settings = { VK_ICD_FILENAMES: driver, DENO_WEBGPU_BACKEND: 'vulkan' };
  expect(run(runtime('deno'), [...flags, 'gpu.js'], consumer, settings)).toBe('all shaders work\n');
});

test('Bun runs it', () => {
  expect(run(runtime('bun'), ['--no-install', 'import.js'], consumer)).toBe(SUCCESS);
});

test('workerd runs it from the .wasm files', async () => {
  const outdir = scratchFolder();
  await build({
    entryPoints: [join(consumer, 'workerd.js')],
    bundle: true,
    format: 'esm',
    conditions: ['workerd', 'worker', 'browser'],
    loader: { '.wasm': 'copy' },
    outdir,
  });
  const wasmFiles = readdirSync(outdir).filter((name) => name.endsWith('.wasm'));
  const modules = wasmFiles.map((name) => `(name = "${name}", wasm = embed "${name}")`);
  writeFileSync(
    join(outdir, 'config.capnp'),
    `using Workerd = import "/workerd/workerd.capnp";
    const config :Workerd.Config = (services = [(name = "smoke", worker = (
      modules = [(name = "workerd.js", esModule = embed "workerd.js"), ${modules}],
      compatibilityDate = "2026-01-01"))]);`,
  );
  expect(run(runtime('workerd'), ['test', 'config.capnp'], outdir)).toContain(SUCCESS);
});
