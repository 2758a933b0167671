import fc from 'fast-check';
import { VoxelScene } from 'kinevox/voxel';
import { expect, test } from 'vitest';
import { thrownBy } from '../support/errors.js';
import {
  flat,
  integerIn,
  Mirror,
  pick,
  randomCells,
  STORAGES,
  seededRandom,
  voxelsIn,
  voxelsInSphere,
} from './generate.js';
import { chunkOf, expectGrid, expectSameSlot, ReferenceGrid, residentWords, slotOf } from './reference.js';

/** A grid and its model, with random changes around the origin, where the eight octants' chunks meet. */
class Pair {
  constructor(scene, random, storage) {
    const options = {
      storage,
      vsid: pick(random, [1, 2, 4, 4, 8, 8, 16]),
      poolDims: pick(random, [
        [2, 2, 2],
        [4, 2, 2],
        [4, 4, 1],
        [8, 8, 2],
      ]),
    };
    Object.assign(this, { random, grid: scene.addGrid(options), model: new ReferenceGrid(options), ...options });
  }

  /** Now and then one step beyond what the pool holds. */
  chunkIndex() {
    const beyond = this.random() < 0.1 ? 1 : 0;
    return this.poolDims.map((side) =>
      integerIn(this.random, 0 - Math.min(side >> 1, 2), Math.min((side - 1) >> 1, 1) + beyond),
    );
  }

  voxel() {
    const [x, y, z] = this.chunkIndex();
    const across = (chunk) => chunk * this.vsid + integerIn(this.random, 0, this.vsid - 1);
    return [
      across(x),
      across(y),
      z * 256 + pick(this.random, [0, 1, 31, 32, 254, 255, integerIn(this.random, 0, 255)]),
    ];
  }

  voxels() {
    const voxels = Array.from({ length: pick(this.random, [1, 1, 3, 40]) }, () => this.voxel());
    return [...voxels, ...voxels.slice(0, integerIn(this.random, 0, 2))];
  }

  box() {
    const min = this.voxel();
    return [min, min.map((value, axis) => value + integerIn(this.random, 0, axis === 2 ? 70 : Math.min(this.vsid, 5)))];
  }

  sphere() {
    return [
      this.voxel().map((value) => value + pick(this.random, [0, 0.25, 0.5])),
      pick(this.random, [0, 0.5, 1, 2.5, 4]),
    ];
  }

  color() {
    return pick(this.random, [0, 0xffffff, integerIn(this.random, 0, 0xffffff)]);
  }

  set(voxels, colors, edit) {
    if (this.model.set(voxels, colors)) edit();
    else expect(thrownBy(edit).code).toBe('slot-collision');
  }

  fill(voxels, edit) {
    const color = this.color();
    this.set(
      voxels,
      voxels.map(() => color),
      () => edit(color),
    );
  }

  change() {
    const { grid, model, random } = this;
    const [index, voxels, box, sphere] = [this.chunkIndex(), this.voxels(), this.box(), this.sphere()];
    const refresh = () => {
      const cells = randomCells(random, this.vsid);
      const displaced = model.cellsOf(index) ? undefined : model.slots.get(slotOf(this.poolDims, index))?.index;
      const displacedChunk = displaced && grid.isEdited(displaced) ? chunkOf(model.cellsOf(displaced)) : undefined;
      expect(grid.refreshChunk(index, chunkOf(cells))).toEqual({ displaced, displacedChunk });
      model.refresh(index, cells);
    };
    const clear = (cleared, edit) => {
      model.clear(cleared);
      edit();
    };
    const colors = voxels.map(() => this.color());
    pick(random, [
      refresh,
      refresh,
      () => expect(grid.evictChunk(index)).toBe(model.evict(index)),
      () => this.set(voxels, colors, () => grid.setVoxels(flat(voxels), Uint32Array.from(colors))),
      () => this.fill(voxelsIn(...box), (color) => grid.fillBox(...box, color)),
      () => this.fill(voxelsInSphere(...sphere), (color) => grid.fillSphere(...sphere, color)),
      () => clear(voxels, () => grid.clearVoxels(flat(voxels))),
      () => clear(voxelsIn(...box), () => grid.clearBox(...box)),
      () => clear(voxelsInSphere(...sphere), () => grid.clearSphere(...sphere)),
    ])();
    for (const voxel of voxels) {
      const word = model.wordAt(voxel);
      expect(grid.getVoxel(...voxel)).toBe(word === undefined ? undefined : word & 0xffffff);
    }
  }
}

function runSequence(seed, storage) {
  const random = seededRandom(seed);
  const scene = new VoxelScene();
  const pairs = [new Pair(scene, random, storage), new Pair(scene, random, storage)];
  const mirrors = [new Mirror(scene), new Mirror(scene)];
  for (let step = 0; step < 100; step++) {
    const roll = random();
    if (roll < 0.02 && pairs.length > 0)
      scene.removeGrid(pairs.splice(integerIn(random, 0, pairs.length - 1), 1)[0].grid);
    else if (roll < 0.04 || pairs.length === 0) pairs.push(new Pair(scene, random, storage));
    else pick(random, pairs).change();
    if (random() < 0.3) mirrors[0].sync();
  }

  for (const mirror of [...mirrors, new Mirror(scene)]) {
    mirror.sync();
    mirror.expectEqual();
    expect(mirror.sync()).toBe(0);
  }
  const fresh = new VoxelScene();
  for (const { grid, model, vsid, poolDims } of pairs) {
    expectGrid(scene, grid, model);
    if (storage === 'sparse') continue;
    const twin = fresh.addGrid({ vsid, poolDims });
    for (const { index, cells } of model.slots.values()) {
      twin.refreshChunk(index, chunkOf(cells));
      expectSameSlot(residentWords(scene, grid, index), residentWords(fresh, twin, index));
    }
  }
}

test.each(STORAGES)(
  'after random changes, the live words of %s grids equal the model, a scene built from scratch, and every synced copy',
  (storage) => {
    const property = fc.property(fc.noShrink(fc.integer()), (seed) => runSequence(seed, storage));
    fc.assert(property, { seed: 1, numRuns: storage === 'dense' ? 25 : 12 });
  },
  120_000,
);
