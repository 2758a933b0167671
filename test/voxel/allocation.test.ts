import { expect, test } from 'vitest';
import { BlockAllocator } from '../../bindings/voxel/storage/block-allocator.js';
import { RangeSet } from '../../bindings/voxel/storage/range-set.js';
import { integerIn, seededRandom } from './generate.js';

test('blocks never overlap, waste little, and merge back into nothing', () => {
  const random = seededRandom(1);
  const allocator = new BlockAllocator();
  const randomSize = () => Math.ceil(2 ** (12 * random()));
  const blocks = Array.from({ length: 200 }, () => allocator.allocate(randomSize()));
  let [mostUsed, highestTop] = [0, 0];
  for (let step = 0; step < 20_000; step++) {
    const [at, size] = [integerIn(random, 0, blocks.length - 1), randomSize()];
    if (size <= blocks[at].size || !allocator.grow(blocks[at], size)) {
      allocator.release(blocks[at]);
      const top = allocator.topAfter(size);
      blocks[at] = allocator.allocate(size);
      if (allocator.top !== top) expect.fail('topAfter was wrong');
    }
    if (blocks[at].size !== size) expect.fail('The block has another size');
    mostUsed = Math.max(
      mostUsed,
      blocks.reduce((sum, block) => sum + block.size, 0),
    );
    highestTop = Math.max(highestTop, allocator.top);
    if (step % 100 !== 0) continue;
    const sorted = blocks.toSorted((a, b) => a.start - b.start);
    expect(sorted.every(({ start, size }, index) => start + size <= (sorted[index + 1]?.start ?? allocator.top))).toBe(
      true,
    );
  }
  expect(highestTop).toBeLessThan(1.3 * mostUsed);
  for (const block of blocks) allocator.release(block);
  expect(allocator.top).toBe(0);
});

test.each([
  [3000, true],
  [100_000, false],
])('a range set covers all of %i ranges, and no more while they are few', (count, isExact) => {
  const random = seededRandom(count);
  const [added, drained] = [new Uint8Array(2_000_000), new Uint8Array(2_000_000)];
  const set = new RangeSet();
  for (let range = 0; range < count; range++) {
    const start = integerIn(random, 0, added.length - 10);
    const end = start + integerIn(random, 1, 9);
    set.add(start, end);
    added.fill(1, start, end);
  }
  let ranges = 0;
  set.drain(added.length, (start, end) => {
    drained.fill(1, start, end);
    ranges++;
  });
  expect(added.findIndex((flag, at) => (isExact ? flag !== drained[at] : flag > drained[at]))).toBe(-1);
  expect(ranges).toBeLessThanOrEqual(8192);
});
