// Two scenes that go through the same random changes. One has only dense grids, and the other sparse ones and a dense.
import { ChunkStreamer, VoxelScene } from 'kinevox/voxel';
import { expect } from 'vitest';
import { flat, groundCells, integerIn, pick, randomCells } from '../generate.js';
import { randomPose, roundPose } from '../march/worlds.js';
import { chunkOf, expectWords } from '../reference.js';
import { boxCells, expectSameChunk } from './chunks.js';

function outcomeOf(act) {
  try {
    return { result: act() };
  } catch ({ message, code, poolDims, index }) {
    return { message, code, poolDims, index };
  }
}

/** Does one thing to both, which must answer alike. Only a slot collision may refuse it. */
function both(pair, act) {
  const [dense, sparse] = pair.map((each) => outcomeOf(() => act(each)));
  expect(sparse).toEqual(dense);
  if (!('result' in dense)) expect(dense.code, dense.message).toBe('slot-collision');
}

/** The same grid in both scenes, with chunks around the origin, and a streamer on each that saves to a map. */
class GridTwins {
  constructor(scenes, random, storage) {
    const vsid = pick(random, [1, 4, 8, 16, 16, 32]);
    const poolDims = pick(random, [
      [2, 2, 2],
      [4, 2, 2],
      [4, 4, 1],
    ]);
    const grids = scenes.map((scene, side) => scene.addGrid({ vsid, poolDims, storage: side ? storage : 'dense' }));
    const chunks = [
      groundCells(vsid, integerIn(random, 0, 60), 0x80306090),
      vsid <= 8 ? randomCells(random, vsid, { bareTops: true }) : boxCells(random, vsid),
      boxCells(random, vsid),
    ].map((cells) => chunkOf(cells));
    const streamers = grids.map((grid) => {
      const saved = new Map();
      const source = ([x, y, z]) => saved.get(String([x, y, z])) ?? chunks[(x + 2 * y + 3 * z) & 3];
      const save = (index, chunk) => saved.set(String(index), chunk);
      return new ChunkStreamer(grid, { source, save, bytesPerUpdate: Infinity });
    });
    Object.assign(this, { random, vsid, grids, chunks, streamers });
  }

  /** Now and then beyond what the pool holds. */
  voxel() {
    const { random, vsid } = this;
    const reach = random() < 0.05 ? 3 * vsid : vsid;
    const z = pick(random, [0, 15, 16, 63, 64, 255, -1, integerIn(random, 0, 70), integerIn(random, -256, 255)]);
    return [integerIn(random, -reach, reach - 1), integerIn(random, -reach, reach - 1), z];
  }

  change() {
    const { random, vsid, grids } = this;
    const voxel = this.voxel();
    const index = [Math.floor(voxel[0] / vsid), Math.floor(voxel[1] / vsid), voxel[2] >> 8];
    const xyz = flat(Array.from({ length: pick(random, [1, 1, 4, 200]) }, () => this.voxel()));
    const color = () => pick(random, [0, 0xff8000, integerIn(random, 0, 0xffffff)]);
    const colors = Uint32Array.from({ length: xyz.length / 3 }, color);
    const far = voxel.map(
      (value, axis) => value + integerIn(random, 0, axis === 2 ? 90 : pick(random, [vsid - 1, 3 * vsid])),
    );
    const center = voxel.map((value) => value + pick(random, [0, 0.3, 0.5]));
    const [radius, chunk] = [random() * Math.min(vsid, 12), pick(random, this.chunks)];
    const point = grids[0].gridToWorld(voxel);
    const stream = (grid) => {
      const { bytes: _, ...report } = this.streamers[grids.indexOf(grid)].update(point);
      return report;
    };
    const act = pick(random, [
      (grid) => grid.setVoxels(xyz, colors),
      (grid) => grid.clearVoxels(xyz),
      (grid) => grid.fillBox(voxel, far, colors[0]),
      (grid) => grid.clearBox(voxel, far),
      (grid) => grid.fillSphere(center, radius, colors[0]),
      (grid) => grid.clearSphere(center, radius),
      (grid) => grid.refreshChunk(index, chunk),
      (grid) => grid.evictChunk(index),
      stream,
    ]);
    both(grids, act);
    both(grids, (grid) => [grid.getVoxels(xyz).join(), grid.getVoxel(...far), grid.isEdited(index), grid.chunkCount]);
  }

  expectEqual() {
    const [dense, sparse] = this.grids;
    expect(sparse.chunkIndices()).toEqual(dense.chunkIndices());
    for (const index of dense.chunkIndices())
      expectSameChunk(sparse.getChunk(index), dense.getChunk(index), `chunk ${index}`);
  }
}

export class Twins {
  scenes = [new VoxelScene(), new VoxelScene()];
  /** Pairs of instances. */
  instances = [];

  constructor(random) {
    this.random = random;
    this.grids = ['sparse', 'dense', 'sparse'].map((storage) => new GridTwins(this.scenes, random, storage));
  }

  step() {
    const { random } = this;
    const roll = random();
    const twins = pick(random, this.grids);
    if (roll < 0.02) this.#replace(twins);
    else if (roll < 0.2) this.#place(twins);
    else twins.change();
  }

  #replace(twins) {
    for (const [side, scene] of this.scenes.entries()) scene.removeGrid(twins.grids[side]);
    this.instances = this.instances.filter(([{ grid }]) => grid !== twins.grids[0]);
    this.grids[this.grids.indexOf(twins)] = new GridTwins(this.scenes, this.random, 'sparse');
  }

  /** Adds, removes, moves or hides an instance, or moves or hides a grid. */
  #place({ grids }) {
    const { random, scenes, instances } = this;
    const pose = pick(random, [randomPose, roundPose])(random);
    const layers = pick(random, [0, 1, 2, 3]);
    const pair = pick(random, [grids, ...instances]);
    const roll = random();
    if (roll < 0.4) {
      instances.push(scenes.map((scene, side) => scene.addInstance(grids[side], pose)));
    } else if (roll < 0.55 && pair !== grids) {
      for (const [side, scene] of scenes.entries()) scene.removeInstance(pair[side]);
      instances.splice(instances.indexOf(pair), 1);
    } else {
      for (const placed of pair) roll < 0.85 ? placed.setPose(pose) : Object.assign(placed, { layers });
    }
  }

  /** Rays towards voxels of grids and instances, from near them and from afar. */
  rays(count) {
    const { random } = this;
    const placed = [...this.grids.map(({ grids }) => grids[0]), ...this.instances.map(([instance]) => instance)];
    const rays = Array.from({ length: count }, () => {
      const target = pick(random, placed);
      const twins = this.grids.find(({ grids }) => grids[0] === (target.grid ?? target));
      const aim = target.gridToWorld(twins.voxel().map((value) => value + random()));
      const distance = pick(random, [3, 40, 600]);
      const away = aim.map(() => (random() < 0.1 ? 0 : distance * (random() - 0.5)));
      return [...aim.map((value, axis) => value + away[axis]), Infinity, ...away.map((value) => -value), 0];
    });
    return Float64Array.from(rays.flat());
  }

  /** Takes rounds of steps, and compares the hits that `cast` finds in the two scenes after each. Returns their number. */
  async run(cast) {
    let hitCount = 0;
    for (let round = 0; round < 8; round++) {
      for (let step = 0; step < 15; step++) this.step();
      const [rays, options] = [this.rays(300), { layers: 1 + (round % 3) }];
      const [dense, sparse] = [await cast(0, rays, options), await cast(1, rays, options)];
      for (const field of ['grid', 't', 'cell', 'normal', 'color']) expectWords(sparse[field], dense[field], field);
      hitCount += dense.grid.filter((id) => id >= 0).length;
    }
    for (const twins of this.grids) twins.expectEqual();
    return hitCount;
  }
}
