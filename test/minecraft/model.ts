// A world as plain arrays, and random packets that change it.
import { randomSection, WIDTHS } from './arbitraries.js';
import * as write from './writer.js';

/** States of protocol 770. */
export const BLOCKS = {
  air: 0,
  stone: 1,
  grass: 9,
  dirt: 10,
  water: 86,
  lava: 102,
  sand: 118,
  log: 137,
  glass: 562,
  poppy: 2123,
};

export const DIMENSIONS = [
  ['test:low', -32, 48],
  ['test:high', 240, 32],
];

/** Side by side, across the borders of voxel chunks, a whole pool apart, and at the edge of the world. */
const PLACES = [
  [0, 0],
  [-1, 0],
  [0, -1],
  [15, 16],
  [128, 0],
  [0, -128],
  [-1_874_999, 1_874_999],
];

export class Model {
  /** By "x,z": `{ x, z, states }`. */
  chunks = new Map();
  type = 0;

  constructor(
    readonly protocol,
    readonly below,
  ) {}

  get minY() {
    return DIMENSIONS[this.type][1];
  }

  get height() {
    return DIMENSIONS[this.type][2];
  }

  opening() {
    return [write.registryPacket(DIMENSIONS), write.loginPacket(this.protocol, 0, DIMENSIONS[0][0])];
  }

  randomState = () => (this.below(4) === 0 ? this.below(65536) : Object.values(BLOCKS)[this.below(10)]);

  load([x, z]) {
    const { below } = this;
    const sections = Array.from({ length: this.height / 16 }, () =>
      randomSection(below, below(2) ? 0 : WIDTHS[below(below(4) ? 6 : 14)], this.randomState),
    );
    this.chunks.set(`${x},${z}`, { x, z, states: Uint16Array.from(sections.flatMap(write.statesOf)) });
    return write.chunkPacket(this.protocol, { x, z, sections });
  }

  set(x, y, z, state) {
    const states = this.chunks.get(`${x >> 4},${z >> 4}`)?.states;
    if (states && y >= this.minY && y < this.minY + this.height)
      states[(y - this.minY) * 256 + (z & 15) * 16 + (x & 15)] = state;
  }

  /** Makes a random change, and returns its packet. */
  step() {
    const { below, protocol } = this;
    const [x, z] = PLACES[below(PLACES.length)];
    const y = this.minY - 16 + below(this.height + 32);
    const choice = below(100);
    if (choice < 25) return this.load([x, z]);
    if (choice < 33) {
      this.chunks.delete(`${x},${z}`);
      return write.unloadPacket(protocol, x, z);
    }
    if (choice < 65) {
      const [block, state] = [[16 * x + below(16), y, 16 * z + below(16)], this.randomState()];
      this.set(...block, state);
      return write.blockPacket(protocol, block, state);
    }
    if (choice < 96) {
      const changes = Array.from({ length: below(below(2) ? 10 : 1500) }, () => [
        below(16),
        below(16),
        below(16),
        this.randomState(),
      ]);
      for (const [dx, dy, dz, state] of changes) this.set(16 * x + dx, (y & ~15) + dy, 16 * z + dz, state);
      return write.sectionPacket(protocol, [x, y >> 4, z], changes);
    }
    const type = below(2);
    if (type !== this.type) this.chunks.clear();
    this.type = type;
    return write.respawnPacket(protocol, type, DIMENSIONS[type][0]);
  }

  /** Every block of the chunks, one in each other place, and the states that they should have. */
  probe() {
    const others = PLACES.filter((place) => !this.chunks.has(String(place)));
    const states = new Int32Array(this.chunks.size * 256 * this.height + others.length).fill(-1);
    const xyz = new Int32Array(3 * states.length);
    let at = 0;
    for (const chunk of this.chunks.values()) {
      states.set(chunk.states, at);
      for (let cell = 0; cell < chunk.states.length; cell++, at++) {
        xyz[3 * at] = 16 * chunk.x + (cell & 15);
        xyz[3 * at + 1] = this.minY + (cell >> 8);
        xyz[3 * at + 2] = 16 * chunk.z + ((cell >> 4) & 15);
      }
    }
    for (const [x, z] of others) xyz.set([16 * x, this.minY, 16 * z], 3 * at++);
    return { xyz, states };
  }
}

/** The colour that a layer of a scene has at each block, or -1. Two grids that both have one give -2. */
export function colorsAt(scene, layer, xyz) {
  const colors = new Int32Array(xyz.length / 3).fill(-1);
  for (const grid of scene.grids.filter(({ layers }) => layers === layer)) {
    grid.getVoxels(xyz).forEach((color, at) => {
      if (color >= 0) colors[at] = colors[at] === -1 ? color : -2;
    });
  }
  return colors;
}

export const firstDifference = (actual, expected) =>
  actual.length === expected.length ? expected.findIndex((value, at) => actual[at] !== value) : 'lengths';
