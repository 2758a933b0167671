import { expect, test } from 'vitest';
import { kinevox } from '../support/cli.js';

const DECODED = '10 0.20020753219801124 -4.999694805591162\n';

test.each([
  [['encode', '10', '0.2', '-5'], 'f6ff4001051f02\n'],
  [['encode', '10, .2, -5E0'], 'f6ff4001051f02\n'],
  [['encode', '-Infinity', 'NaN', '-1e-9', '--rules', 'game'], '07007ffefffcffffffff0f\n'],
  [['encode', '--json', '1', '0', '-1'], '{"hex":"f1ff0000ffff","size":6,"x":1,"y":0,"z":-1}\n'],
  [['decode', '0xF6FF4001051F02'], DECODED],
  [['decode', 'f6', 'FF', '40 01 05', '1f02'], DECODED],
  [['decode', '[0xf6, 0xff, 0x40, 0x1, 0x5, 0x1f, 0x2]'], DECODED],
])('lpvec3 %j', (args, stdout) => {
  expect(kinevox(['lpvec3', ...args])).toMatchObject({ status: 0, stdout, stderr: '' });
});

test.each([
  [['encode', '1', '2'], 2, 'Expected three numbers, got 2'],
  [['encode', '0,5', '1', '2'], 2, 'Expected a number, got "0,5"'],
  [['encode', '1e11', '0', '0'], 1, 'exceeds 17179869183'],
  [['decode', 'f6f'], 2, 'Expected two hex digits for each byte, got "f6f"'],
  [['decode', 'f6ff'], 1, 'cut off: the input ends at byte 2'],
  [['decode', '0000'], 1, 'ends at byte 1, but 2 bytes were given'],
])('lpvec3 %j fails in one line', (args, status, message) => {
  const result = kinevox(['lpvec3', ...args]);
  expect(result).toMatchObject({ status, stdout: '', stderr: expect.stringMatching(/^kinevox: .*\n$/) });
  expect(result.stderr).toContain(message);
});
