import { Arena } from 'kinevox';
import { expect, test } from 'vitest';
import { Image } from '../../bindings/core/image.js';
import { thrownBy } from '../support/errors.js';

const MEBIBYTE = 2 ** 20;
const bytesOf = (image, length) => [...image.heap.u8.subarray(image.address(), image.address() + length)];

test('small images share one memory, and come back whole after eviction', () => {
  const image = new Image(Uint8Array.of(1, 2, 3, 4, 5, 6, 7, 8));
  image.write(4, Uint32Array.of(0x0c0b0a09));
  // Only the copy in WASM memory is spoiled, so the bytes are right again only if they were loaded anew.
  image.heap.u8[image.address()] = 0;
  for (let count = 0; count < 8; count++) {
    const other = new Image(new Uint8Array(64).fill(0xff), 10 * MEBIBYTE);
    other.address();
    expect(other.heap).toBe(image.heap);
  }
  expect(bytesOf(image, 8)).toEqual([1, 2, 3, 4, 9, 10, 11, 12]);
});

test.each([
  [3, 9],
  [60, 1],
])('%i images of %i MiB that are used in turn stop being loaded again', (count, mebibytes) => {
  const images = Array.from({ length: count }, (_, i) => new Image(Uint8Array.of(i, 0), mebibytes * MEBIBYTE));
  // A mark in WASM memory lasts only as long as the image is not loaded anew.
  const frame = () => images.filter((image) => image.heap.u8[image.address() + 1]++ === 0).length;
  expect(frame()).toBe(count);
  frame();
  frame();
  expect([frame(), frame()]).toEqual([0, 0]);
  expect(images.map((image) => bytesOf(image, 1)[0])).toEqual([...images.keys()]);
  expect(new Set(images.map(({ heap }) => heap)).size).toBeLessThanOrEqual(4);
});

test('images that come and go beside one that stays take no further memory', () => {
  const kept = new Image(Uint8Array.of(1), MEBIBYTE);
  const heaps = new Set();
  for (let count = 0; count < 60; count++) heaps.add(new Image(Uint8Array.of(2), 2 * MEBIBYTE).heap).add(kept.heap);
  // The first may be one that the tests above have filled.
  expect(heaps.size).toBeLessThanOrEqual(2);
});

test('a large image has a memory of its own', () => {
  const large = new Image(Uint8Array.of(7), 100 * MEBIBYTE);
  expect(large.heap).not.toBe(new Image(Uint8Array.of(1)).heap);
  expect(bytesOf(large, 2)).toEqual([7, 0]);
  expect(thrownBy(() => new Image(Uint8Array.of(7), 2 ** 31)).code).toBe('too-large');
});

test('an image in an arena ends with its reset', () => {
  const arena = new Arena(1024);
  const image = new Image(Uint8Array.of(5), 16, arena);
  expect([arena.used, image.heap.holds(arena.u8(4))]).toEqual([32, true]);
  arena.reset();
  expect(thrownBy(() => image.address()).code).toBe('arena-reset');
  expect(() => new Image(Uint8Array.of(5), 0, {})).toThrow(new TypeError('arena must be an Arena, got Object'));
});
