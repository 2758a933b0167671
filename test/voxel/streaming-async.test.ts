import fc from 'fast-check';
import { ChunkStreamer, VoxelScene } from 'kinevox/voxel';
import { describe, expect, test } from 'vitest';
import { groundCells, integerIn, STORAGES, seededRandom } from './generate.js';
import { chunkOf, NEUTRAL } from './reference.js';

const VSID = 2;
const GREEN = 0x00ff00;
const ROW = { min: [-Infinity, 0, 0], max: [Infinity, 0, 0] };
const ground = chunkOf(groundCells(VSID, 100, NEUTRAL + GREEN));
const at = (x) => [(x + 0.5) * VSID, 1, 128];
const settle = () => new Promise(setImmediate);
const paint = (grid, x, z, color) => grid.setVoxels(Int32Array.of(x * VSID, 0, z), Uint32Array.of(color));

/** A function whose promises the test settles, in any order. */
function deferred() {
  const calls = [];
  const call = (index, second) => new Promise((resolve, reject) => calls.push({ index, second, resolve, reject }));
  return Object.assign(call, { calls });
}

describe.each(STORAGES)('in a %s grid', (storage) => {
  function setUp(options) {
    const grid = new VoxelScene().addGrid({ vsid: VSID, poolDims: [4, 1, 1], storage });
    return { grid, streamer: new ChunkStreamer(grid, { source: () => ground, bounds: ROW, ...options }) };
  }

  describe('an asynchronous source', () => {
    test('has at most maxPending requests, and its answers wait for an update', async () => {
      const source = deferred();
      const { grid, streamer } = setUp({ source, maxPending: 2 });
      for (let turn = 0; turn < 2; turn++) expect(streamer.update(at(0)).missing).toBe(3);
      expect(source.calls.map(({ index }) => index[0])).toEqual([0, -1]);
      source.calls[1].resolve(ground);
      await settle();
      expect(grid.chunkCount).toBe(0);
      expect(streamer.update(at(0))).toMatchObject({ loaded: [[-1, 0, 0]], missing: 2 });
      expect(source.calls).toHaveLength(3);
    });

    test('is aborted when the point moves on or the streamer is cancelled, and late answers are ignored', async () => {
      const source = deferred();
      const { grid, streamer } = setUp({ source, radius: 0 });
      for (const x of [0, 4]) streamer.update(at(x));
      expect(source.calls.map(({ second }) => second.aborted)).toEqual([true, false]);
      source.calls[0].resolve(ground);
      streamer.cancel();
      expect(source.calls[1].second.aborted).toBe(true);
      source.calls[1].reject(new Error('aborted'));
      await settle();
      expect(streamer.update(at(4))).toMatchObject({ loaded: [], failed: [], missing: 1 });
      expect([grid.chunkCount, source.calls.length]).toEqual([0, 3]);
    });
  });

  test.each([
    ['throws', () => JSON.parse('{'), SyntaxError],
    ['rejects', () => Promise.reject(new URIError('offline')), URIError],
    ['gives a bad chunk', () => ({ ...ground, colors: new Uint32Array(1) }), Error],
    ['gives no chunk at all', () => 7, TypeError],
  ])('a source that %s is reported, and tried less and less often', async (_, fail, Type) => {
    let isBroken = true;
    const { grid, streamer } = setUp({ source: ([x]) => (isBroken && x === 0 ? fail() : ground) });
    const failures = [];
    for (let turn = 0; turn < 40; turn++, await settle()) failures.push(...streamer.update(at(0)).failed);
    expect(failures[0]).toEqual({ index: [0, 0, 0], during: 'load', error: expect.any(Type) });
    expect([failures.length, grid.chunkCount]).toEqual([6, 2]);
    isBroken = false;
    for (let turn = 0; turn < 40; turn++) streamer.update(at(0));
    expect(grid.chunkCount).toBe(3);
  });

  describe('an edited chunk', () => {
    test('goes to save while it is still resident, and an unedited one does not', () => {
      const saved = [];
      const { grid, streamer } = setUp({ save: (index, chunk) => saved.push([index, chunk, grid.getChunk(index)]) });
      streamer.update(at(0));
      paint(grid, 1, 5, 0);
      const edited = grid.getChunk([1, 0, 0]);
      expect(streamer.update(at(50)).evicted).toHaveLength(3);
      expect(saved).toEqual([[[1, 0, 0], edited, edited]]);
      expect(streamer.unsavedChunks()).toEqual([]);
    });

    test('is kept by a streamer without save', () => {
      const { grid, streamer } = setUp({});
      streamer.update(at(0));
      paint(grid, 0, 5, 7);
      for (const x of [50, 0, 50, 0]) streamer.update(at(x));
      expect(grid.getVoxel(0, 0, 5)).toBe(7);
      expect(streamer.unsavedChunks()).toEqual([{ index: [0, 0, 0], chunk: grid.getChunk([0, 0, 0]) }]);
    });

    test('outlasts a failed save, which flush tries again', async () => {
      const save = deferred();
      const { grid, streamer } = setUp({ save });
      streamer.update(at(0));
      paint(grid, 0, 5, 7);
      streamer.update(at(50));
      save.calls[0].reject('disk full');
      await settle();
      expect(streamer.update(at(0)).failed).toEqual([{ index: [0, 0, 0], during: 'save', error: 'disk full' }]);
      expect(grid.getVoxel(0, 0, 5)).toBe(7);

      const failing = streamer.flush();
      save.calls[1].reject('still full');
      // An update that reports the failure first does not hide it from flush.
      await Promise.resolve();
      expect(streamer.update(at(0)).failed).toHaveLength(1);
      await expect(failing).rejects.toMatchObject({ code: 'save-failed', cause: 'still full' });
      const flushed = streamer.flush();
      save.calls[2].resolve();
      await flushed;
      expect(streamer.unsavedChunks()).toEqual([]);
    });

    test('that had not arrived is laid over the answer, even if the point has left', async () => {
      const [source, saved] = [deferred(), []];
      const { grid, streamer } = setUp({ source, radius: 0, save: (index, chunk) => saved.push([index, chunk]) });
      streamer.update(at(0));
      paint(grid, 0, 5, 7);
      paint(grid, 0, 100, 8);
      expect(streamer.update(at(4)).missing).toBe(2);
      source.calls[0].resolve(ground);
      await settle();
      for (let turn = 0; turn < 2; turn++) streamer.update(at(4));
      const cells = groundCells(VSID, 100, NEUTRAL + GREEN);
      [cells[5], cells[100], cells[101]] = [NEUTRAL + 7, NEUTRAL + 8, NEUTRAL + GREEN];
      expect(saved).toEqual([[[0, 0, 0], chunkOf(cells)]]);
    });

    test('is not undone by an answer that was asked for before it was saved', async () => {
      const [source, saved] = [deferred(), []];
      const { grid, streamer } = setUp({ source, radius: 0, save: (_, chunk) => saved.push(chunk) });
      streamer.update(at(0));
      grid.clearVoxels(Int32Array.of(0, 0, 100));
      const flushed = streamer.flush();
      for (const { resolve } of source.calls) resolve(ground);
      await flushed;
      expect([streamer.update(at(0)).loaded, source.calls.length]).toEqual([[], 3]);
      source.calls[2].resolve(saved[0]);
      await settle();
      streamer.update(at(0));
      expect([100, 101].map((z) => grid.getVoxel(0, 0, z))).toEqual([undefined, GREEN]);
    });

    test('that flush completes in the pool is reported by the next update', async () => {
      const { grid, streamer } = setUp({ radius: 0 });
      paint(grid, 0, 5, 7);
      await streamer.flush();
      expect([streamer.update(at(0)).loaded, streamer.update(at(0)).loaded]).toEqual([[[0, 0, 0]], []]);
    });

    test('that cannot be completed makes flush fail, after the others are saved', async () => {
      const saved = [];
      const source = ([x]) => (x === 1 ? Promise.reject('offline') : ground);
      const { grid, streamer } = setUp({ source, save: (index) => saved.push(index) });
      streamer.update(at(0));
      for (const x of [0, 1]) paint(grid, x, 5, 7);
      await expect(streamer.flush()).rejects.toMatchObject({ code: 'save-failed', cause: 'offline' });
      expect([saved, grid.isEdited([1, 0, 0])]).toEqual([[[0, 0, 0]], true]);
    });
  });

  /** Reads and writes of a store finish at random times and fail at random. Every third chunk starts as air. */
  async function expectNoEditLost(seed) {
    const random = seededRandom(seed);
    const [store, painted, inFlight] = [new Map(), new Map(), []];
    const read = (x) => store.get(x) ?? (x % 3 === 0 ? undefined : ground);
    let isReliable = false;
    const later = (work) =>
      isReliable
        ? work()
        : new Promise((resolve, reject) => inFlight.push(() => (random() < 0.2 ? reject() : resolve(work()))));
    const { grid, streamer } = setUp({
      source: ([x]) => {
        const early = read(x);
        return later(() => early);
      },
      save: ([x], chunk) => later(() => store.set(x, chunk)),
      maxPending: 3,
    });
    for (let step = 1, x = 0; step < 200; step++, await settle()) {
      if (random() < 0.3) x = Math.max(-5, Math.min(5, x + integerIn(random, -2, 2)));
      streamer.update(at(x));
      if (random() < 0.05) streamer.flush().catch((error) => expect(error.code).toBe('save-failed'));
      const [target, z] = [x + integerIn(random, -2, 2), integerIn(random, 0, 99)];
      if (random() < 0.4) {
        paint(grid, target, z, step);
        painted.set(`${target},${z}`, step);
      }
      while (inFlight.length > 0 && random() < 0.6) inFlight.splice(integerIn(random, 0, inFlight.length - 1), 1)[0]();
    }
    isReliable = true;
    for (const finish of inFlight) finish();
    await settle();
    await streamer.flush();

    const reader = new VoxelScene().addGrid({ vsid: VSID, poolDims: [1, 1, 1] });
    expect(painted.size).toBeGreaterThan(10);
    for (const [key, color] of painted) {
      const [x, z] = key.split(',').map(Number);
      reader.refreshChunk([x, 0, 0], read(x));
      expect([reader.getVoxel(x * VSID, 0, z), reader.getVoxel(x * VSID, 0, 200)]).toEqual([
        color,
        x % 3 === 0 ? undefined : GREEN,
      ]);
    }
  }

  test('no edit and no terrain is lost, whatever order loads and saves finish or fail in', async () => {
    await fc.assert(fc.asyncProperty(fc.noShrink(fc.integer()), expectNoEditLost), { seed: 2, numRuns: 12 });
  });
});
