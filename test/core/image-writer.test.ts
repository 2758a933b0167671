import { expect, test } from 'vitest';
import { ImageWriter } from '../../bindings/core/image-writer.js';

test('blocks are aligned and zeroed, and keep their numbers as the image grows', () => {
  const writer = new ImageWriter('test');
  const first = writer.allocate(20);
  writer.i32(first, -7);
  writer.f64(first + 8, Math.PI);
  const reserved = writer.reserve(12);
  writer.record(reserved, { 0: 5, 8: -1 });
  const last = writer.append(new Uint8Array(1001).fill(9));
  writer.later(() => writer.vector(first + 16, [0.5]));
  expect([first, reserved, last]).toEqual([0, 32, 48]);

  const expected = Buffer.alloc(1056).fill(9, 48, 1049);
  expected.writeInt32LE(-7, 0);
  expected.writeDoubleLE(Math.PI, 8);
  expected.writeFloatLE(0.5, 16);
  expected.writeInt32LE(5, 32);
  expected.writeInt32LE(-1, 40);
  expect(Buffer.from(writer.finish())).toEqual(expected);
});

test('reserved blocks take no memory until the end, and then no more than they need', () => {
  const writer = new ImageWriter('test');
  for (let i = 0; i < 10; i++) writer.record(writer.reserve(1600), { 0: i });
  expect(writer.words.length).toBe(0);
  expect(writer.finish().buffer.byteLength).toBe(16000);
  expect(writer.words[9 * 400]).toBe(9);
});

test.each(['reserve', 'allocate'] as const)('%s refuses the first byte past the limit', (method) => {
  const writer = new ImageWriter('rig', { maxBytes: 64 });
  writer[method](64);
  expect(writer.finish().buffer.byteLength).toBe(64);
  expect(() => writer[method](1)).toThrow('The compiled rig takes more than the limit of 64 bytes');
});
