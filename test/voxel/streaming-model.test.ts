// A streamed grid against a plain map of voxels, through all that can happen to it, in random order.
import fc from 'fast-check';
import { ChunkStreamer, decodeChunk, encodeChunk, VoxelScene } from 'kinevox/voxel';
import { expect, test } from 'vitest';
import { poolOf } from '../../bindings/voxel/grid.js';
import { flat, integerIn, pick, randomCells, STORAGES, seededRandom, voxelsIn, voxelsInSphere } from './generate.js';
import { chunkOf, expectWords, ReferenceGrid } from './reference.js';

const VSID = 2;
const BOUNDS = { min: [-5, 0, -1], max: [5, 1, 0] };
const CHUNKS = voxelsIn(BOUNDS.min, BOUNDS.max);
const settle = () => new Promise(setImmediate);
const indexOf = ([x, y, z]) => [x >> 1, y >> 1, z >> 8];
const isInWorld = (voxel) => indexOf(voxel).every((at, axis) => at >= BOUNDS.min[axis] && at <= BOUNDS.max[axis]);
const cellOf = ([x, y, z]) => ((x & 1) + (y & 1) * VSID) * 256 + (z & 255);
const VOXELS = new Map(
  CHUNKS.map(([x, y, z]) => {
    const voxels = voxelsIn([x * VSID, y * VSID, z * 256], [x * VSID + 1, y * VSID + 1, z * 256 + 255]);
    return [String([x, y, z]), flat(voxels.sort((a, b) => cellOf(a) - cellOf(b)))];
  }),
);

/** A chunk, and the colour that each of its voxels shows, or -1. */
function randomChunk(random) {
  const cells = randomCells(random, VSID, { bareTops: true });
  const model = new ReferenceGrid({ vsid: VSID, poolDims: [1, 1, 1] });
  model.refresh([0, 0, 0], cells);
  const words = Array.from(cells, (_, at) => model.wordAt([(at >> 8) & 1, at >> 9, at & 255]));
  return {
    chunk: chunkOf(cells),
    colors: Int32Array.from(words, (word) => (word === undefined ? -1 : word & 0xffffff)),
  };
}

class Game {
  /** By chunk: the colour of each voxel. */
  model = new Map();
  /** By chunk: what the source answers. */
  disk = new Map();
  players = [];
  /** Loads and saves that finish when the test says so. */
  inFlight = [];
  saving = new Set();
  /** What went wrong inside a callback, where the streamer would catch an assertion. */
  faults = [];
  isReliable = false;

  constructor(random, storage, hasSave) {
    Object.assign(this, { random, hasSave });
    const kinds = [...[0, 1, 2].map(() => randomChunk(random)), { colors: new Int32Array(VSID * VSID * 256).fill(-1) }];
    for (const index of CHUNKS) {
      const { chunk, colors } = pick(random, kinds);
      this.disk.set(String(index), chunk && encodeChunk(chunk));
      this.model.set(String(index), colors.slice());
    }
    this.scene = new VoxelScene();
    this.grid = this.scene.addGrid({ vsid: VSID, poolDims: [4, 2, 2], storage });
    // Built before there is a streamer.
    this.set(voxelsIn([1, 1, -2], [2, 2, 3]), 5, () => this.grid.fillBox([1, 1, -2], [2, 2, 3], 5));
    this.startStreamer();
  }

  read(index) {
    const bytes = this.disk.get(String(index));
    return bytes && decodeChunk(bytes);
  }

  /** Does the work at once or later, or fails at once or later. */
  unreliably(work, end = () => {}) {
    const attempt = () => {
      end();
      if (!this.isReliable && this.random() < 0.2) throw new Error('offline');
      return work();
    };
    if (this.isReliable || this.random() < 0.2) return attempt();
    return new Promise((resolve) => this.inFlight.push(resolve)).then(attempt);
  }

  startStreamer() {
    const source = (index) => {
      // Read at the start, so that a late answer may be stale.
      const chunk = this.read(index);
      return this.unreliably(() => chunk);
    };
    const save = (index, chunk) => {
      const key = String(index);
      if (this.saving.has(key)) this.faults.push(`two saves of ${key} overlap`);
      this.saving.add(key);
      return this.unreliably(
        () => this.disk.set(key, encodeChunk(chunk)),
        () => this.saving.delete(key),
      );
    };
    this.streamer = new ChunkStreamer(this.grid, {
      source,
      save: this.hasSave ? save : undefined,
      bounds: BOUNDS,
      radius: [pick(this.random, [0, 1]), 1, 1],
      maxPending: pick(this.random, [2, 8]),
      bytesPerUpdate: pick(this.random, [1, 8000, Infinity]),
    });
  }

  /** Now and then outside the world. */
  voxel() {
    const { random } = this;
    const z = pick(random, [-256, -1, 0, 255, integerIn(random, -256, 255), integerIn(random, -20, 20)]);
    const near = pick(random, this.players)?.[0] ?? 0;
    return [random() < 0.5 ? integerIn(random, -10, 11) : near + integerIn(random, -2, 2), integerIn(random, 0, 3), z];
  }

  /** A colour of -1 clears. */
  set(voxels, colors, edit) {
    if (colors !== -1 && !voxels.every(isInWorld)) {
      expect(edit).toThrow("outside the streamer's bounds");
      return;
    }
    edit();
    for (const [at, voxel] of voxels.entries()) {
      if (isInWorld(voxel)) this.model.get(String(indexOf(voxel)))[cellOf(voxel)] = colors[at] ?? colors;
    }
  }

  edit() {
    const { random, grid } = this;
    const voxels = Array.from({ length: pick(random, [1, 1, 12]) }, () => this.voxel());
    const colors = voxels.map(() => integerIn(random, 0, 0xffffff));
    const [min] = voxels;
    const box = [min, [min[0] + pick(random, [0, 1, 9]), pick(random, [min[1], 3]), min[2] + integerIn(random, 0, 30)]];
    const sphere = [min.map((value) => value + pick(random, [0, 0.5])), pick(random, [0.5, 1, 2.5])];
    pick(random, [
      () => this.set(voxels, colors, () => grid.setVoxels(flat(voxels), Uint32Array.from(colors))),
      () => this.set(voxels, -1, () => grid.clearVoxels(flat(voxels))),
      () => this.set(voxelsIn(...box), colors[0], () => grid.fillBox(...box, colors[0])),
      () => this.set(voxelsIn(...box), -1, () => grid.clearBox(...box)),
      () => this.set(voxelsInSphere(...sphere), colors[0], () => grid.fillSphere(...sphere, colors[0])),
      () => this.set(voxelsInSphere(...sphere), -1, () => grid.clearSphere(...sphere)),
    ])();
  }

  move() {
    const { random } = this;
    if (random() < 0.2)
      this.players = Array.from({ length: integerIn(random, 0, 3) }, () => [integerIn(random, -10, 11), 1, 0]);
    for (const player of this.players) player[0] += integerIn(random, -2, 2);
  }

  /** Loads a chunk by hand, which may displace an edited one. */
  refresh() {
    const index = pick(this.random, CHUNKS);
    const chunk = this.read(index);
    if (chunk && !this.grid.isEdited(index)) this.grid.refreshChunk(index, chunk);
  }

  /** As a new process would: nothing that the old one began ever ends. */
  reopen() {
    this.scene = VoxelScene.load(this.scene.save());
    [this.grid] = this.scene.grids;
    this.inFlight = [];
    this.saving = new Set();
    if (this.random() < 0.5) this.edit();
    this.startStreamer();
  }

  async step() {
    const { random, inFlight, streamer } = this;
    const roll = random();
    if (roll < 0.35) this.edit();
    else if (roll < 0.5) this.move();
    else if (roll < 0.57) this.refresh();
    else if (roll < 0.62) this.grid.evictChunk(pick(random, CHUNKS));
    else if (roll < 0.67) streamer.flush().catch(({ code }) => code === 'save-failed' || this.faults.push(code));
    else if (roll < 0.69) streamer.cancel();
    else if (roll < 0.71) [streamer.cancel(), this.startStreamer()];
    else if (roll < 0.74) this.reopen();
    if (random() < 0.7) this.update(this.players);
    while (inFlight === this.inFlight && inFlight.length > 0 && random() < 0.7) {
      inFlight.splice(integerIn(random, 0, inFlight.length - 1), 1)[0]();
    }
    await settle();
  }

  update(points) {
    const { loaded, failed, missing } = this.streamer.update(points);
    expect(failed.filter(({ error }) => error.message !== 'offline' && error.code !== 'slot-collision')).toEqual([]);
    for (const index of loaded) if (poolOf('grid', this.grid).hasArrived(index)) this.expectChunk(this.grid, index);
    return missing;
  }

  expectChunk(grid, index) {
    expectWords(grid.getVoxels(VOXELS.get(String(index))), this.model.get(String(index)), `chunk ${index}`);
  }

  /** All is on the disk after a flush, and there when it is visited. */
  async finish() {
    this.isReliable = true;
    for (const finish of this.inFlight.splice(0)) finish();
    await this.streamer.flush();
    const reader = new VoxelScene().addGrid({ vsid: VSID, poolDims: [16, 2, 2] });
    const unsaved = this.streamer.unsavedChunks();
    expect(unsaved.length > 0).toBe(!this.hasSave);
    for (const index of CHUNKS) if (this.read(index)) reader.refreshChunk(index, this.read(index));
    for (const { index, chunk } of unsaved) reader.refreshChunk(index, chunk);
    for (const index of CHUNKS) {
      this.expectChunk(reader, index);
      for (let turn = 0; this.update([index[0] * VSID, 0, 0]) > 0; turn++) expect(turn).toBeLessThan(300);
      this.expectChunk(this.grid, index);
    }
    expect(this.faults).toEqual([]);
  }
}

test.each(STORAGES.flatMap((storage) => [true, false].map((hasSave) => [storage, hasSave])))(
  'a streamed %s grid, with save: %s, keeps every edit and changes no other voxel',
  async (storage, hasSave) => {
    const play = async (seed) => {
      const game = new Game(seededRandom(seed), storage, hasSave);
      for (let step = 0; step < 200; step++) await game.step();
      await game.finish();
    };
    await fc.assert(fc.asyncProperty(fc.noShrink(fc.integer()), play), { numRuns: hasSave ? 8 : 3 });
  },
  120_000,
);
