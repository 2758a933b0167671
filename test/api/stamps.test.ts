import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { MODULE_NAMES } from '../../bindings/core/kernel.js';
import { ROOT } from '../support/cli.js';

test.each(MODULE_NAMES)('a copy of the checkout judges %s.wasm by its own sources', (name) => {
  const { sources } = JSON.parse(readFileSync(join(ROOT, `build/${name}.json`), 'utf8'));
  expect(sources).toContain(join('assembly', name, 'index.ts'));
});
