import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';

test('encoders, decoders and writers have exact result types', () => {
  const args = ['node_modules/typescript/bin/tsc', '-p', 'test/packets/types'];
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8' });
  expect({ status, output: stdout + stderr }).toEqual({ status: 0, output: '' });
});
