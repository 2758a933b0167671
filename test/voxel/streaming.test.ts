import { ChunkStreamer, VoxelScene } from 'kinevox/voxel';
import { describe, expect, test } from 'vitest';
import { groundCells, integerIn, Mirror, randomCells, STORAGES, seededRandom } from './generate.js';
import { chunkOf, NEUTRAL, slotWords } from './reference.js';

const VSID = 4;
const FLAT = { min: [-Infinity, -Infinity, 0], max: [Infinity, Infinity, 0] };
const colorOf = ([x, y]) => ((x & 255) << 8) | (y & 255);
const ground = (index) => chunkOf(groundCells(VSID, 100, NEUTRAL + colorOf(index)));
const middleOf = (x, y) => [(x + 0.5) * VSID, (y + 0.5) * VSID, 128];
const names = (indices) => indices.map(String).sort();

function setUpIn(storage, options, poolDims = [8, 8, 1]) {
  const scene = new VoxelScene();
  const grid = scene.addGrid({ vsid: VSID, poolDims, storage });
  return { scene, grid, streamer: new ChunkStreamer(grid, { source: ground, bounds: FLAT, ...options }) };
}

describe.each(STORAGES)('in a %s grid', (storage) => {
  const setUp = (...options) => setUpIn(storage, ...options);

  describe('what is resident', () => {
    test('is the box around the point, loaded nearest first', () => {
      const { grid, streamer } = setUp({ radius: 2 });
      const { loaded, missing } = streamer.update(middleOf(-7, 3));
      const distances = loaded.map(([x, y]) => Math.hypot(x + 7, y - 3));
      expect(distances).toEqual(distances.toSorted((a, b) => a - b));
      expect([loaded.length, missing, distances.at(-1)]).toEqual([25, 0, Math.hypot(2, 2)]);
      expect(grid.getVoxel(-9 * VSID, 5 * VSID, 200)).toBe(colorOf([-9, 5]));
      expect(streamer.update(middleOf(-7, 3))).toEqual({ loaded: [], evicted: [], failed: [], bytes: 0, missing: 0 });
    });

    test('follows from the reports alone, on a walk with jumps', () => {
      const { grid, streamer } = setUp({}, [4, 8, 1]);
      const random = seededRandom(3);
      const resident = new Set();
      for (let step = 0, x = 0, y = 0; step < 200; step++) {
        const reach = step % 40 === 0 ? 250_000 : 1;
        [x, y] = [x + integerIn(random, -reach, reach), y + integerIn(random, -reach, reach)];
        const { loaded, evicted, missing } = streamer.update(middleOf(x, y));
        for (const index of evicted) expect(resident.delete(String(index))).toBe(true);
        for (const index of loaded) resident.add(String(index));
        expect(names(grid.chunkIndices())).toEqual([...resident].sort());
        expect([missing, grid.hasChunk([x + 1, y - 3, 0])]).toEqual([0, true]);
        expect(grid.chunkIndices().filter((index) => Math.abs(index[0] - x) > 2)).toEqual([]);
      }
    });

    test('does not change while the point wavers on a border', () => {
      const { streamer } = setUp({});
      for (const x of [-0.1, 0.1]) streamer.update([x, 0, 0]);
      for (const x of [-0.1, 0.1]) expect(streamer.update([x, 0, 0])).toMatchObject({ loaded: [], evicted: [] });
    });

    test('goes by the pose of the grid, and by the nearest chunk of the world', () => {
      const { grid, streamer } = setUp({ radius: 0 });
      grid.setPose({ position: [1000, 0, 0], rotation: [0, 0, 1, 1], voxelSize: 0.5 });
      expect(streamer.update([1001, 21, -1e300]).loaded).toEqual([[10, -1, 0]]);
    });

    test('is the whole world where that fits the pool', () => {
      const { streamer } = setUp({ bounds: { min: [3, 0, 0], max: [10, 1, 0] } });
      expect(streamer.update([0, 0, 0]).loaded).toHaveLength(16);
    });

    test('leaves air out, and asks for it once', () => {
      const asked = [];
      const { grid, streamer } = setUp({ radius: 1, source: (index) => void asked.push(index) });
      for (const x of [0, 0, 1]) expect(streamer.update(middleOf(x, 0)).missing).toBe(0);
      expect([asked.length, grid.chunkCount]).toEqual([12, 0]);
    });

    test('takes back a chunk that was evicted by hand', () => {
      const { grid, streamer } = setUp({ radius: 1 });
      for (let turn = 0; turn < 2; turn++) streamer.update([0, 0, 0]);
      grid.evictChunk([1, 1, 0]);
      expect(streamer.update([0, 0, 0]).loaded).toEqual([[1, 1, 0]]);
    });
  });

  describe('the budget', () => {
    test('bounds what a sync uploads, also from a source that reuses its arrays', () => {
      const reused = ground([0, 0]);
      const source = (index) => ({ ...reused, colors: reused.colors.fill(NEUTRAL + colorOf(index)) });
      const bytesPerUpdate = 3.5 * setUp({ radius: 0 }).streamer.update([0, 0, 0]).bytes;
      // A tree is counted before its solid bricks collapse into one.
      const chunksPerUpdate = storage === 'dense' ? 3 : 2;
      const { scene, grid, streamer } = setUp({ source, bytesPerUpdate });
      const mirror = new Mirror(scene);
      mirror.sync();
      for (let step = 0, missing = 1; missing > 0; step++) {
        const update = streamer.update(middleOf(step === 0 ? 0 : 1, 0));
        expect(update.bytes).toBeLessThanOrEqual(bytesPerUpdate);
        expect(mirror.sync()).toBeLessThanOrEqual(update.bytes);
        expect(update.loaded.length).toBe(update.missing > 0 ? chunksPerUpdate : missing);
        missing = update.missing;
      }
      for (const index of grid.chunkIndices())
        expect(grid.getVoxel(index[0] * VSID, index[1] * VSID, 100)).toBe(colorOf(index));
    });

    test('lets one chunk through however small it is', () => {
      const { streamer } = setUp({ bytesPerUpdate: 1 });
      expect(streamer.update(middleOf(0, 0))).toMatchObject({ loaded: [[0, 0, 0]], missing: 48 });
    });
  });

  test('a long journey through chunks of all sizes reuses their space', () => {
    const random = seededRandom(5);
    const kinds = Array.from({ length: 61 }, () => randomCells(random, VSID));
    const chunks = kinds.map((cells) => chunkOf(cells));
    const buffer = storage === 'dense' ? 'colors' : 'occupancy';
    const treeWords = (chunk) => setUp({ source: () => chunk, radius: 0 }).streamer.update([0, 0, 0]).bytes / 4;
    const sizes =
      storage === 'dense' ? kinds.map((cells) => slotWords(cells, VSID).colors.length) : chunks.map(treeWords);
    const kindOf = ([x, y]) => Math.floor(seededRandom(x * 64 + y)() * kinds.length);
    const colorsOf = (indices) => indices.reduce((sum, index) => sum + sizes[kindOf(index)], 0);
    const { scene, streamer } = setUp({ source: (index) => chunks[kindOf(index)] });
    const memory = scene.buffers.colors.buffer;
    let [live, mostLive, streamed] = [0, 0, 0];
    for (let x = 0; x < 2000; x++) {
      const { loaded, evicted } = streamer.update(middleOf(x, x >> 1));
      streamed += colorsOf(loaded);
      live += colorsOf(loaded) - colorsOf(evicted);
      mostLive = Math.max(mostLive, live);
    }
    expect(streamed).toBeGreaterThan(100 * mostLive);
    expect(scene.buffers[buffer].length).toBeLessThan(2 * mostLive);
    expect(scene.buffers.colors.buffer === memory).toBe(true);
  });

  test('wrong options are refused', () => {
    expect(() => setUp({ radius: 4 })).toThrow('takes poolDims [16, 16, 1] or narrower bounds');
    expect(() => setUp({ radius: 1, bounds: undefined })).toThrow('takes poolDims [8, 8, 4]');
    expect(() => setUp({ source: [] })).toThrow(TypeError);
    expect(() => setUp({ save: 1 })).toThrow(TypeError);
    expect(() => new ChunkStreamer({}, { source: ground })).toThrow('grid must be a Grid');
    const backwards = { min: [1, 0, 0], max: [0, 0, 0] };
    for (const options of [
      { radius: -1 },
      { radius: [1, 1] },
      { bytesPerUpdate: NaN },
      { maxPending: 0 },
      { bounds: backwards },
    ]) {
      expect(() => setUp(options)).toThrow(RangeError);
    }
    expect(() => setUp({}).streamer.update([0, NaN, 0])).toThrow('point[1] must be finite');
  });
});
