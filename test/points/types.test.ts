import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';

test('the point types accept what is valid and reject what is not', () => {
  const args = ['node_modules/typescript/bin/tsc', '-p', 'test/points/types'];
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8' });
  expect({ status, output: stdout + stderr }).toEqual({ status: 0, output: '' });
});
