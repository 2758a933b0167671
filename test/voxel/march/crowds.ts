// Scenes that fill nodes of every kind, and crowds of instances that keep changing.
import { VoxelScene } from 'kinevox/voxel';
import { integerIn, pick, voxelsIn } from '../generate.js';
import { World } from './brute-force.js';
import { randomPose, ray } from './worlds.js';

const triple = (make) => [0, 1, 2].map(make);

/** Solids, holes and specks from -64 to 63, over ground whose buried voxels borrow their colours. */
export function quarry(random, storage, vsid) {
  const scene = new VoxelScene();
  const side = Math.max(128 / vsid, 2);
  const grid = scene.addGrid({ vsid, poolDims: [side, side, 2], storage });
  const column = [0, 0, 0, 0, 0, 0, 0xffff0000, 0xffffffff];
  const words = (bits) => new Uint32Array(8 * vsid * vsid).map((_, at) => bits[at & 7]);
  const colors = new Uint32Array(2 * vsid * vsid).map(() => integerIn(random, 2 ** 30, 2 ** 32 - 1));
  grid.refreshChunk([0, 0, -1], {
    solid: words(column),
    textured: words([0, 0, 0, 0, 0, 0, 1 << 20, 1 << 25]),
    colors,
  });
  const color = () => integerIn(random, 0, 0xffffff);
  const point = () => triple(() => integerIn(random, -44, 43));
  grid.fillBox([-64, -64, -64], [-1, -1, -1], color());
  for (let shape = 0; shape < 12; shape++) {
    const corner = point();
    const opposite = corner.map((value) => value + pick(random, [0, 3, 20]));
    grid.fillBox(corner, opposite, color());
    grid.fillSphere(point(), 12 * random(), color());
    grid.clearSphere(point(), 16 * random());
  }
  const specks = [...Array.from({ length: 600 }, point), ...voxelsIn([16, -32, 16], [25, -23, 19])];
  grid.setVoxels(Int32Array.from(specks.flat()), Uint32Array.from(specks, color));
  return scene;
}

/** From inside the quarry and around it: any ray, short ones, and those that tie or graze at every step. */
export function quarryRays(random, count) {
  const rays = Array.from({ length: count }, () => {
    const isRound = random() < 0.5;
    const origin = triple(() => (isRound ? integerIn(random, -150, 150) / 2 : 180 * random() - 90));
    const direction = triple(() => (isRound ? pick(random, [0, 1, -1, 2, -3, 1e-3]) : 2 * random() - 1));
    return ray(origin, direction, pick(random, [Infinity, Infinity, integerIn(random, 0, 40)]));
  });
  return Float32Array.from(rays.flat());
}

/** Instances of a few small grids of both stores. Each `change` alters a few of them, or at times very many. */
export class Crowd {
  world = new World('mixed');

  constructor(random, count) {
    this.random = random;
    for (let grid = 0; grid < 3; grid++) this.#addGrid();
    for (let instance = 0; instance < count; instance++) this.#place();
  }

  change() {
    const { random, world } = this;
    const { scene } = world;
    for (let left = pick(random, [1, 2, 3, 3, 30]); left > 0; left--) {
      const choice = random();
      const instance = pick(random, scene.instances);
      const grid = pick(random, scene.grids);
      if (choice < 0.3 || instance === undefined) this.#place();
      else if (choice < 0.45) scene.removeInstance(instance);
      else if (choice < 0.6) instance.setPose(randomPose(random));
      else if (choice < 0.75) instance.setPose({ position: instance.pose.position.map((value) => value + random()) });
      else if (choice < 0.9) pick(random, [grid, instance]).layers = pick(random, [0, 1, 2, 3, 1 << 31]);
      else if (choice < 0.98)
        grid.fillSphere(
          triple(() => integerIn(random, -5, 5)),
          1.5,
          integerIn(random, 0, 255),
        );
      else this.#replace(grid);
    }
    for (const grid of scene.grids) world.track(grid);
    const entries = world.grids.filter(({ grid }) => scene.getGrid(grid.id) === grid);
    const placed = scene.instances.map((each) => ({ ...entries.find(({ grid }) => grid === each.grid), grid: each }));
    world.grids = [...entries, ...placed].sort((a, b) => a.grid.id - b.grid.id);
  }

  #addGrid() {
    const voxels = voxelsIn([0, 0, 0], [3, 3, 3]).map((voxel) => [...voxel, integerIn(this.random, 0, 0xffffff)]);
    this.world.add({ vsid: 8, poolDims: [2, 2, 2] }, voxels, randomPose(this.random));
  }

  #place() {
    this.world.scene.addInstance(pick(this.random, this.world.scene.grids), randomPose(this.random));
  }

  #replace(grid) {
    this.world.scene.removeGrid(grid);
    this.#addGrid();
  }
}

/** `side` x `side` instances of one hidden grid, 16 apart. */
export function parade(side) {
  const scene = new VoxelScene();
  const figure = scene.addGrid({ vsid: 16, poolDims: [1, 1, 1], storage: 'sparse' });
  figure.fillSphere([6, 6, 6], 4, 0xc08040);
  figure.layers = 0;
  for (let index = 0; index < side * side; index++) {
    scene.addInstance(figure, { position: [16 * (index % side), 16 * Math.floor(index / side), 0] });
  }
  return scene;
}
