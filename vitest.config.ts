import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const bindings = fileURLToPath(new URL('bindings', import.meta.url));

const assets = {
  name: 'kinevox-assets',
  enforce: 'pre' as const,
  load(id: string) {
    if (id.endsWith('.wasm')) return `export default ${JSON.stringify(readFileSync(id, 'base64'))}`;
    if (id.endsWith('.wgsl')) return `export default ${JSON.stringify(readFileSync(id, 'utf8'))}`;
    return undefined;
  },
};

export default defineConfig({
  plugins: [assets],
  resolve: {
    alias: [
      { find: /^kinevox$/, replacement: `${bindings}/index.ts` },
      { find: /^kinevox\/([\w-]+)$/, replacement: `${bindings}/$1/index.ts` },
    ],
  },
  test: {
    setupFiles: ['test/support/setup.ts'],
    testTimeout: 120_000,
    hookTimeout: 300_000,
    maxWorkers: 2,
    projects: [
      {
        extends: true,
        test: { name: 'unit', include: ['test/**/*.test.ts'], exclude: ['test/interop/**', 'test/runtimes/**'] },
      },
      { extends: true, test: { name: 'interop', include: ['test/interop/*.test.ts'] } },
      {
        extends: true,
        test: { name: 'runtimes', include: ['test/runtimes/*.test.ts'], globalSetup: 'test/runtimes/pack.ts' },
      },
    ],
  },
});
