// Seeded voxels for tests, and a copy of a scene's buffers that is kept as a GPU's would be.
import { stateOf } from '../../bindings/voxel/storage/scene-state.js';
import { airCells, BARE, expectWords } from './reference.js';

export { seededRandom } from '../../bench/harness/random.js';

export const STORAGES = ['dense', 'sparse'];

export const integerIn = (random, min, max) => min + Math.floor(random() * (max - min + 1));
export const pick = (random, choices) => choices[integerIn(random, 0, choices.length - 1)];

/** Columns of random runs. Colours use all 32 bits, and the top of each run has one unless `bareTops` is set. */
export function randomCells(random, vsid, { bareTops = false } = {}) {
  const cells = airCells(vsid);
  const [filledShare, coloredShare] = [pick(random, [0.1, 0.7, 1]), pick(random, [0, 0.05, 0.5, 1])];
  const [longestRun, longestGap] = [pick(random, [1, 6, 256]), pick(random, [2, 40, 256])];
  for (let top = 0; top < cells.length; top += 256) {
    if (random() > filledShare) continue;
    for (let z = integerIn(random, 0, longestGap - 1); z < 256; z += integerIn(random, 1, longestGap)) {
      const end = Math.min(256, z + integerIn(random, 1, longestRun));
      for (let isTop = !bareTops; z < end; z++, isTop = false) {
        cells[top + z] = isTop || random() < coloredShare ? Math.floor(random() * 2 ** 32) : BARE;
      }
    }
  }
  return cells;
}

/** Solid from `surface` down, with one colour on top of each column. */
export function groundCells(vsid, surface, color) {
  const cells = airCells(vsid);
  for (let top = 0; top < cells.length; top += 256) cells.fill(BARE, top + surface, top + 256)[top + surface] = color;
  return cells;
}

export function voxelsIn(min, max, isInside = (_voxel) => true) {
  const voxels = [];
  for (let x = min[0]; x <= max[0]; x++) {
    for (let y = min[1]; y <= max[1]; y++) for (let z = min[2]; z <= max[2]; z++) voxels.push([x, y, z]);
  }
  return voxels.filter(isInside);
}

export function voxelsInSphere(center, radius) {
  const corner = (sign) => center.map((value) => Math.round(value + sign * (radius + 1)) + 0);
  const squaredDistance = (voxel) => voxel.reduce((sum, value, axis) => sum + (value - center[axis]) ** 2, 0);
  return voxelsIn(corner(-1), corner(1), (voxel) => squaredDistance(voxel) <= radius ** 2);
}

export const flat = (voxels) => Int32Array.from(voxels.flat());

export const snapshot = (scene) => Object.entries(scene.buffers).map(([name, words]) => [name, words.slice()]);

export function expectUnchanged(scene, before) {
  for (const [name, words] of before) expectWords(scene.buffers[name], words, name);
}

/** Receives only what a watcher reports. Its buffers keep stale words when the scene's shrink, as a GPU's may. */
export class Mirror {
  copies = {};

  constructor(scene) {
    this.scene = scene;
    this.watcher = stateOf(scene).watch();
  }

  /** Returns the bytes copied. */
  sync() {
    let bytes = 0;
    for (const [name, words] of Object.entries(this.scene.buffers)) {
      if (!(this.copies[name]?.length >= words.length)) {
        const larger = new words.constructor(words.length);
        larger.set(this.copies[name] ?? []);
        this.copies[name] = larger;
      }
      let previousEnd = -1;
      this.watcher.drain(name, (start, end) => {
        if (!(start > previousEnd && start < end && end <= words.length)) throw new Error(`Bad range ${start}..${end}`);
        this.copies[name].set(words.subarray(start, end), start);
        bytes += 4 * (end - start);
        previousEnd = end;
      });
    }
    return bytes;
  }

  expectEqual() {
    for (const [name, words] of Object.entries(this.scene.buffers)) {
      expectWords(this.copies[name].subarray(0, words.length), words, `the copy of ${name}`);
    }
  }
}
