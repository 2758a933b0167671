import { deepStrictEqual } from 'node:assert';
import { createCipheriv, createDecipheriv } from 'node:crypto';
import { deflateSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createBulkDecipher } from '../../bindings/minecraft-protocol/decryption.js';
import { varInt } from '../lpvec3/reference.js';
import { cut, cutSizes, noise } from '../packets/arbitraries.js';
import { frame } from '../packets/reference.js';
import { reframeAll, splitAll } from './drivers.js';
import { referenceSplit, strictPackets, TAIL_BYTES } from './reference.js';

const bytesOf = (length) => fc.uint8Array({ minLength: length, maxLength: length });
const streamOf = (packets, threshold) => Buffer.concat(packets.map((packet) => frame([...packet], threshold)));

describe('bulk decryption', () => {
  test("equals Node's aes-128-cfb8, wherever the stream is cut", () => {
    fc.assert(
      fc.property(bytesOf(16), fc.nat(13_000), fc.nat(), cutSizes, (secret, length, seed, sizes) => {
        const clear = Buffer.from(noise(length, 256, seed));
        const pieces = cut(createCipheriv('aes-128-cfb8', secret, secret).update(clear), sizes);
        expect(Buffer.concat(pieces.map(createBulkDecipher(secret))).equals(clear)).toBe(true);
      }),
    );
  });

  test('takes every length around a group and a piece, on two connections in turn', () => {
    const connections = [1, 2].map((seed) => {
      const secret = Buffer.from(noise(16, 256, seed));
      return [createBulkDecipher(secret), createDecipheriv('aes-128-cfb8', secret, secret)];
    });
    for (const length of Array.from({ length: 70 }, (_, i) => [i, 4060 + i]).flat()) {
      const bytes = Buffer.from(noise(length, 256, length));
      for (const [ours, theirs] of connections) expect(ours(bytes).equals(theirs.update(bytes))).toBe(true);
    }
  });
});

/** A hot packet, or one that is a byte too short or too long to be one. */
const nearlyHot = fc
  .tuple(
    fc.nat(8),
    fc.oneof(fc.nat(127), fc.nat(20_000), fc.integer()),
    fc.constantFrom(0, 0, 0, 0, -1, 1),
    bytesOf(58),
  )
  .map(([id, entity, extra, tail]) => [id, ...varInt(entity), ...tail.subarray(0, (TAIL_BYTES[id] ?? 4) + extra)]);
const others = fc
  .tuple(fc.oneof(fc.nat(300), fc.nat(40_000)), fc.nat())
  .map(([length, seed]) => [0x85, ...noise(length, 9, seed)]);
const packetLists = fc.array(
  fc.oneof(
    { weight: 30, arbitrary: nearlyHot },
    others,
    fc.constantFrom([6, 9, 0], [4, 128, 128, 128, 128, 128, 1, 7]),
  ),
  { maxLength: 60, size: 'max' },
);

describe('splitting', () => {
  test('gives what a plain reader gives', () => {
    fc.assert(
      fc.property(packetLists, fc.constantFrom(-1, 256, 12), cutSizes, (packets, threshold, sizes) => {
        const bytes = streamOf(packets, threshold);
        deepStrictEqual(splitAll(cut(bytes, sizes), threshold >= 0), referenceSplit(bytes, threshold >= 0));
      }),
    );
  });

  test('goes on past the rows and the bytes of one call', () => {
    const bytes = streamOf(
      Array.from({ length: 9000 }, (_, i) => (i < 5000 ? [4, i & 127, i] : [7, 1, ...noise(57, 256, i)])),
      -1,
    );
    const { frames } = splitAll([bytes], false);
    expect(frames.filter(({ data }) => data).length).toBe(9000);
    deepStrictEqual(frames, referenceSplit(bytes, false).frames);
  });

  test('passes over empty frames, and refuses a frame of over 8 MiB from its length alone', () => {
    expect(splitAll([Buffer.of(0, 1, 99, 0x80, 0, 1, 98)], false).frames).toEqual([Buffer.of(99), Buffer.of(98)]);
    const isRefused = (...head) => splitAll([Buffer.of(...head)], false).isTooLong;
    expect([isRefused(...varInt(2 ** 23)), isRefused(...varInt(2 ** 23 + 1)), isRefused(128, 128, 128, 128)]).toEqual([
      false,
      true,
      true,
    ]);
  });
});

describe('reframing', () => {
  const thresholds = fc.constantFrom(-1, 0, 6, 64, 128, 256, 2000);

  test('keeps every packet, on the right side of the new threshold', () => {
    fc.assert(
      fc.property(packetLists, thresholds, thresholds, cutSizes, (packets, from, to, sizes) => {
        const { bytes, error } = reframeAll(cut(streamOf(packets, from), sizes), from, to);
        expect(error).toBeUndefined();
        deepStrictEqual(
          strictPackets(bytes, to),
          packets.map((packet) => Buffer.from(packet)),
        );
      }),
    );
  });

  test('takes every length around a longer header and the margin, in a stream of many pieces', () => {
    const packets = Array.from({ length: 1100 }, (_, i) => Buffer.from(noise(i + 1, 256, i)));
    for (const [from, to] of [
      [-1, 1050],
      [1050, -1],
    ]) {
      deepStrictEqual(strictPackets(reframeAll([streamOf(packets, from)], from, to).bytes, to), packets);
    }
  });

  test('leaves a zlib stream alone if it is over both thresholds', () => {
    const notZlib = Buffer.of(5, ...varInt(300), 1, 2, 3);
    expect(reframeAll([notZlib], 256, 64)).toEqual({ bytes: notZlib });
  });

  const deflated = (size, packet) => frame([...varInt(size), ...deflateSync(packet)]);
  test.each([
    ['invalid-compression', Buffer.of(4, 100, 1, 2, 3)],
    ['invalid-compression', deflated(100, Buffer.alloc(99))],
    ['invalid-compression', deflated(100, Buffer.alloc(1_000_000))],
    ['packet-too-long', deflated(2 ** 23 + 1, Buffer.alloc(9))],
    ['frame-too-long', deflated(2 ** 21, Buffer.alloc(2 ** 21))],
    ['empty-frame', Buffer.of(1, 0)],
  ])('throws %s at a bad frame, after the frames before it', (code, bad) => {
    const { bytes, error } = reframeAll([Buffer.concat([Buffer.of(2, 0, 9), bad])], 64, -1);
    expect([[...bytes], error.code, error.offset]).toEqual([[1, 9], code, 3]);
  });
});
