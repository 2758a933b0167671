import { ChunkStreamer, VoxelScene } from 'kinevox/voxel';
import { describe, expect, test } from 'vitest';
import { terrainChunk } from '../../../bench/inputs/voxel-chunks.js';
import { integerIn, Mirror, seededRandom } from '../generate.js';

function setUp(vsid, poolDims) {
  const scene = new VoxelScene();
  const bytes = () => Object.values(scene.buffers).reduce((sum, words) => sum + words.byteLength, 0);
  return { scene, grid: scene.addGrid({ vsid, poolDims, storage: 'sparse' }), bytes };
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

describe('the memory of a sparse grid', () => {
  test('is almost nothing for a solid region of one colour, and comes back when that is cleared', () => {
    const { grid, bytes } = setUp(128, [4, 4, 1]);
    const empty = bytes();
    grid.fillBox([0, 0, 128], [511, 511, 255], 0x40a040);
    expect(bytes()).toBeLessThan(10_000);
    grid.clearBox([0, 0, 0], [511, 511, 255]);
    expect(bytes()).toBe(empty);
    grid.fillBox([1, 1, 129], [510, 510, 254], 0x40a040);
    expect(bytes()).toBeLessThan(1_000_000);
    expect([grid.getVoxel(510, 1, 254), grid.getVoxel(511, 1, 254)]).toEqual([0x40a040, undefined]);
  });

  test.each([
    [2, 1],
    [16, 4],
    [2 ** 24, 24],
  ])('is for %i colours little more than %i bits a voxel', (count, bits) => {
    const { grid, bytes } = setUp(32, [1, 1, 1]);
    const random = seededRandom(count);
    const colors = new Uint32Array(32 * 32 * 256).map(() => 0x80000000 + Math.floor(random() * count));
    grid.refreshChunk([0, 0, 0], { solid: new Uint32Array(32 * 32 * 8).fill(2 ** 32 - 1), colors });
    expect((8 * bytes()) / colors.length).toBeLessThan(bits + 0.5);
  });

  test('is flat over 100,000 edits', () => {
    const { grid, bytes } = setUp(32, [4, 4, 1]);
    const random = seededRandom(1);
    for (let at = 0; at < 16; at++) grid.refreshChunk([at & 3, at >> 2, 0], terrainChunk(32, at));
    // Each edit replaces the one that was made 2,000 before, so the content stays as large.
    const placed = Array.from({ length: 2000 }, () => new Int32Array(3));
    const color = new Uint32Array(1);
    const sums = [0, 0];
    let peak = 0;
    for (let pair = 0; pair < 50_000; pair++) {
      const voxel = placed[pair % placed.length];
      grid.clearVoxels(voxel);
      voxel.set([integerIn(random, 0, 127), integerIn(random, 0, 127), integerIn(random, 0, 110)]);
      color[0] = integerIn(random, 0, 0xffffff);
      grid.setVoxels(voxel, color);
      if (pair < 4000 || pair % 20 > 0) continue;
      sums[Number(pair >= 27_000)] += bytes();
      peak = Math.max(peak, bytes());
    }
    const fresh = setUp(32, [4, 4, 1]);
    for (const index of grid.chunkIndices()) fresh.grid.refreshChunk(index, grid.getChunk(index));
    expect(sums[1]).toBeLessThan(1.05 * sums[0]);
    expect(peak).toBeLessThan(2 * fresh.bytes());
  });

  test('is reused on a long journey, whose uploads keep to the budget', () => {
    const { scene, grid, bytes } = setUp(32, [8, 4, 1]);
    const chunks = Array.from({ length: 11 }, (_, seed) => terrainChunk(32, seed));
    const source = ([x, y]) => chunks[(7 * x + 3 * y + 110) % 11];
    const streamer = new ChunkStreamer(grid, { source, radius: [3, 1, 0], bytesPerUpdate: 30_000 });
    const mirror = new Mirror(scene);
    const sizes = [];
    mirror.sync();
    for (let step = 0; step < 400; step++) {
      const report = streamer.update([16 * step, 0, 0]);
      expect(report.bytes).toBeLessThanOrEqual(30_000);
      expect(mirror.sync()).toBeLessThanOrEqual(report.bytes + 100 * report.evicted.length);
      sizes.push(bytes());
    }
    mirror.expectEqual();
    expect(Math.max(...sizes.slice(200))).toBeLessThan(1.3 * sizes[40]);
  });
});

test('adding or removing a voxel of sparse terrain uploads under 4 kB at the median', () => {
  const { scene, grid } = setUp(128, [1, 1, 1]);
  grid.refreshChunk([0, 0, 0], terrainChunk(128, 1));
  const random = seededRandom(2);
  const mirror = new Mirror(scene);
  mirror.sync();
  const uploads = [[], []];
  for (let edit = 0; edit < 200; edit++) {
    const [x, y] = [integerIn(random, 0, 127), integerIn(random, 0, 127)];
    let z = 100;
    while (grid.getVoxel(x, y, z) === undefined) z++;
    if (edit % 2) grid.clearVoxels(Int32Array.of(x, y, z));
    else grid.setVoxels(Int32Array.of(x, y, z - 1), Uint32Array.of(edit));
    uploads[edit % 2].push(mirror.sync());
  }
  mirror.expectEqual();
  for (const bytes of uploads) expect(median(bytes)).toBeLessThan(4000);
});
